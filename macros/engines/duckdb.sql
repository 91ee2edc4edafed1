{% macro duckdb___dialect() %}
    {# The average rank is midway between a tie's first place and its last. #}
    {% set ordered = ' over (partition by {partition}, {x} is null order by {x})' %}
    {{ return({
        'rank': '(rank()' ~ ordered ~ ' + round(cume_dist()' ~ ordered ~ ' * {n})) / 2',
        'quote': '"',
        'escapes': [("'", "''")],
        'first_index': 1,
        'finite': 'isfinite({0})',
        'error': 'error({0})',
        'matches': 'regexp_matches({0}, {1})',
        'parse_time': 'try_strptime({0}, {1})',
        'time_formats': {6: '%Y%m', 8: '%Y%m%d', 12: '%Y%m%d%H%M', 14: '%Y%m%d%H%M%S'},
        'wall_clock': 'timezone({1}, try_cast({0} as timestamptz))',
        'quantile': '(quantile_cont({0}, [{1}]){{over}})[{2}]',
        'mad': 'mad({x}){over}',
        'rolling_mad': 'mad({x}){over}',
        'rolling_rank': '(rank(order by {x} nulls last){over} + count({x}){over}'
            ~ ' + 1 - rank(order by {x} desc nulls last){over}) / 2',
        'last_valid': 'last_value({x} ignore nulls){over}',
        'all_but': '{0} exclude ({1})',
        'row_number': 'row_number() over ()',
        'let': 'list_transform([{1}], lambda {0}: {2})[1]',
        'struct': '{{{0}}}',
        'field': "'{0}': {1}",
        'unnest': 'unnest([{0}])',
        'count_distinct_ids': 'bit_count(bitstring_agg({0}, 0, {1}))',
        'values_per_fit': 20000000,
        'profile_model': 'draft_dataset',
        'publish_model': 'published_files',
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


{% macro duckdb___asof_join(table, alias, keys, start, value) %}
    {{ return(
        'asof left join ' ~ table ~ ' as ' ~ alias
        ~ ' on ' ~ panelscale._equal_keys(alias, keys) ~ ' and ' ~ value ~ ' >= ' ~ alias ~ '.' ~ start
    ) }}
{% endmacro %}
