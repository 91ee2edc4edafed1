{% macro spark___dialect() %}
    {% set values = 'collect_list({x}){over}' %}
    {% set median = 'transform(array(sort_array({0})), a -> (get(a, int((size(a) - 1) / 2)) + get(a, int(size(a) / 2))) / 2)[0]' %}
    {% set ordered = ' over (partition by {partition} order by {x} nulls last)' %}
    {{ return({
        'rank': '(rank()' ~ ordered ~ ' + count({x})' ~ ordered ~ ') / 2',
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
        'rolling_mad': 'transform(array(' ~ median.format(values) ~ '), m -> '
            ~ median.format('transform(' ~ values ~ ', v -> abs(v - m))') ~ ')[0]',
        'rolling_rank': '(size(filter(' ~ values ~ ', v -> v < {x})) + size(filter(' ~ values
            ~ ', v -> v <= {x})) + 1) / 2',
        'loop_variance': 'transform(array(transform(_values, _value -> {0})), ys -> '
            ~ 'aggregate(array(aggregate(ys, 0e0, (total, y) -> total + y) / nullif(size(ys), 0)), 0e0, (_, mean) -> '
            ~ 'aggregate(ys, 0e0, (total, y) -> total + (y - mean) * (y - mean)) / nullif(size(ys), 0)))[0]',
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


{% macro _spark_setting(name) %}
    {{ return(run_query('set ' ~ name)[0][1]) }}
{% endmacro %}


{# Settings that would change the numbers or the columns. A user's own profile may lack them. #}
{% macro _refuse_spark_settings() %}
    {% set missing = [] %}
    {% for name, value in {
        'spark.sql.session.timeZone': 'UTC',
        'spark.sql.parquet.outputTimestampType': 'TIMESTAMP_MICROS',
        'spark.sql.sources.partitionColumnTypeInference.enabled': 'false',
        'spark.sql.variable.substitute': 'false',
    }.items() if panelscale._spark_setting(name) != value %}
        {% do missing.append(name ~ ': "' ~ value ~ '"') %}
    {% endfor %}
    {% if missing %}
        {% do panelscale._refuse('Add these to the server_side_parameters of your target: ' ~ missing | join(', ')) %}
    {% endif %}
{% endmacro %}
