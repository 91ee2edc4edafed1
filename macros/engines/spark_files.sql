{% macro spark___open_files(path, setting, symbol) %}
    {% if modules.re.search(panelscale._csv_ending(), path | string) %}
        {% do panelscale._refuse(setting ~ ' is a CSV, which only DuckDB reads. Save it as parquet.') %}
    {% endif %}
    {% set location = panelscale._absolute(path).rstrip('/') %}
    {% set relation = panelscale._parquet(location) %}
    {{ return({
        'pattern': location, 'files': [location], 'relation': relation, 'columns': panelscale._column_kinds(relation)
    }) }}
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
        'ml_dataset_folds.parquet': folds
            and ('parquet', panelscale._select(['_copy as fold', '_role as role'] + columns, folds)),
        'scaler_parameters.parquet': panelscale._learns_parameters() and ('parquet', one_file ~ parameters),
        'scaling_report.csv': (
            "csv options (header true, escape '\"', ignoreLeadingWhiteSpace false)",
            one_file ~ '(' ~ panelscale._report_for_spreadsheets(report) ~ ')'
        ),
    } %}
    {% for name, output in outputs.items() if output %}
        {% do run_query(
            'insert overwrite directory ' ~ panelscale._text(panel.output_dir ~ '/' ~ name) ~ ' using '
                ~ output | join('\n')
        ) %}
    {% endfor %}
    {{ return('') }}
{% endmacro %}
