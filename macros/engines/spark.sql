{% macro spark___dialect() %}
    {% set values = 'collect_list({x}){over}' %}
    {% set median = 'transform(array(sort_array({0})), a -> (get(a, int((size(a) - 1) / 2)) + get(a, int(size(a) / 2))) / 2)[0]' %}
    {{ return({
        'quote': '`',
        'escapes': [('\\', '\\\\'), ("'", "\\'")],
        'first_index': 0,
        'finite': "(abs({0}) < double('inf'))",
        'error': 'raise_error({0})',
        'matches': 'regexp_like({0}, {1})',
        'parse_time': 'try_to_timestamp({0}, {1})',
        'time_formats': {6: 'yyyyMM', 8: 'yyyyMMdd', 12: 'yyyyMMddHHmm', 14: 'yyyyMMddHHmmss'},
        'wall_clock': 'from_utc_timestamp(try_cast({0} as timestamp), {1})',
        'quantile': '(percentile({{x}}, array({0})){{over}})[{1}]',
        'rolling_mad': 'transform(array(' ~ median.format(values) ~ '), m -> ' ~ median.format('transform(' ~ values ~ ', v -> abs(v - m))') ~ ')[0]',
        'rolling_rank': '(size(filter(' ~ values ~ ', v -> v < {x})) + size(filter(' ~ values ~ ', v -> v <= {x})) + 1) / 2',
        'last_valid': 'last_value({x}, true){over}',
        'all_but': '{0} except ({1})',
        'row_number': 'monotonically_increasing_id()',
        'let': 'transform(array({1}), {0} -> {2})[0]',
        'struct': 'named_struct({0})',
        'field': "'{0}', {1}",
        'unnest': 'explode(array({0}))',
        'asof_join': 'left join {table} on {keys} and {value} >= {start} and ({value} < {end} or {end} is null)',
        'count_distinct_ids': 'count(distinct {0})',
        'profile_model': 'spark_profile',
        'publish_model': 'spark_files',
        'kinds': {
            'text': 'string|(var)?char.*',
            'float': 'float|double|decimal.*',
            'integer': '(tiny|small|big)?int',
            'boolean': 'boolean',
            'date': 'date',
            'timestamp': 'timestamp_ntz.*',
            'zoned': 'timestamp.*',
            'empty': 'void',
        },
    }) }}
{% endmacro %}


{% macro spark___open_files(path, setting, symbol) %}
    {% if modules.re.search(panelscale._csv_ending(), path | string) %}
        {% do panelscale._refuse(setting ~ ' is a CSV, which only DuckDB reads. Save it as parquet.') %}
    {% endif %}
    {% set location = panelscale._absolute(path).rstrip('/') %}
    {% set relation = panelscale._parquet(location) %}
    {{ return({'pattern': location, 'files': [location], 'relation': relation, 'columns': panelscale._column_kinds(relation)}) }}
{% endmacro %}


{% macro spark___parquet(path) %}
    {{ return('parquet.' ~ panelscale._quote(path)) }}
{% endmacro %}


{% macro spark___absolute(path) %}
    {% if modules.re.match('/|\\w+:', path) %}
        {{ return(path) }}
    {% endif %}
    {# Spark evaluates a query over literal rows on the driver, which shares dbt's working folder. #}
    {% set folder = run_query("select reflect('java.lang.System', 'getProperty', 'user.dir') from values (1)")[0][0] %}
    {{ return(folder ~ '/' ~ path.removeprefix('./')) }}
{% endmacro %}


{# Writes each output as a folder, from tables that have passed the tests. #}
{% macro _spark_write(rows, report, parameters, folds) %}
    {% if not execute or flags.EMPTY %}
        {{ return('') }}
    {% endif %}
    {% set panel = panelscale._panel() %}
    {% set columns = panelscale._restored_columns() + panel.scaled | map(attribute='column') | list %}
    {% set one_file = 'select /*+ coalesce(1) */ * from ' %}
    {% set outputs = {
        'ml_dataset_scaled.parquet': ('parquet', panelscale._select(columns, rows)),
        'ml_dataset_folds.parquet': folds and ('parquet', panelscale._select(['_copy as fold', '_role as role'] + columns, folds)),
        'scaler_parameters.parquet': panelscale._learns_parameters() and ('parquet', one_file ~ parameters),
        'scaling_report.csv': (
            "csv options (header true, escape '\"', ignoreLeadingWhiteSpace false)",
            one_file ~ '(' ~ panelscale._report_for_spreadsheets(report) ~ ')'
        ),
    } %}
    {% for name, output in outputs.items() if output %}
        {% do run_query(
            'insert overwrite directory ' ~ panelscale._text(panel.output_dir ~ '/' ~ name) ~ ' using ' ~ output | join('\n')
        ) %}
    {% endfor %}
    {{ return('') }}
{% endmacro %}


{% macro _refuse_duckdb_only() %}
    {% for feature, is_used in {
        'The step fill_em': panelscale._has_em() and not panelscale._is_requested('imputation_error'),
        'panel_layout: monthly': panelscale._var('panel_layout') == 'monthly',
        'panel_label': panelscale._has_label(),
        'panel_reports': panelscale._var('panel_reports'),
    }.items() if is_used and target.type != 'duckdb' %}
        {% do panelscale._refuse(feature ~ ' works on DuckDB only. Remove it, or build without --target ' ~ target.name ~ '.') %}
    {% endfor %}
{% endmacro %}
