{% macro duckdb___dialect() %}
    {{ return({
        'quote': '"',
        'escapes': [("'", "''")],
        'first_index': 1,
        'finite': 'isfinite({0})',
        'error': 'error({0})',
        'matches': 'regexp_matches({0}, {1})',
        'parse_time': 'try_strptime({0}, {1})',
        'time_formats': {6: '%Y%m', 8: '%Y%m%d', 12: '%Y%m%d%H%M', 14: '%Y%m%d%H%M%S'},
        'wall_clock': 'timezone({1}, cast({0} as timestamptz))',
        'quantile': '(quantile_cont({{x}}, [{0}]){{over}})[{1}]',
        'mad': 'mad({x}){over}',
        'rolling_rank': '(rank(order by {x} nulls last){over} + count({x}){over}'
            ~ ' + 1 - rank(order by {x} desc nulls last){over}) / 2',
        'let': 'list_transform([{1}], lambda {0}: {2})[1]',
        'struct': '{{{0}}}',
        'field': "'{0}': {1}",
        'unnest': 'unnest([{0}])',
        'read_output': 'read_parquet({0}, hive_partitioning = false)',
        'asof_join': 'asof left join {table} on {keys} and {value} >= {start}',
        'count_distinct_ids': 'bit_count(bitstring_agg({0}, 0, {1}))',
        'kinds': {
            'text': 'varchar|enum.*',
            'float': 'float|double|decimal.*',
            'integer': 'u?(tiny|small|big|huge)?int(eger)?',
            'boolean': 'boolean',
            'date': 'date',
            'zoned': 'timestamptz.*|timestamp with time zone',
            'timestamp': 'timestamp.*',
            'empty': '"null"',
        },
    }) }}
{% endmacro %}
