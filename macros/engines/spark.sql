{% macro spark___dialect() %}
    {# Spark has no MAD and no rank within a frame, so those are made from lambdas. #}
    {% set let = 'transform(array({1}), {0} -> {2})[0]' %}
    {% set recent, distances = 'collect_list({x}){over}', 'transform(xs, v -> abs(v - m))' %}
    {% set middle = '(get(a, int((size(a) - 1) / 2)) + get(a, int(size(a) / 2))) / 2' %}
    {% set median = let.format('a', 'sort_array({0})', middle) %}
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
        'quantile': '(percentile({0}, array({1})){{over}})[{2}]',
        'rolling_mad': let.format('xs', recent, let.format('m', median.format('xs'), median.format(distances))),
        'rolling_rank': 'aggregate(' ~ recent ~ ', 0.5e0, (r, v) -> r + (1 + sign({x} - v)) / 2)',
        'folded_loop': panelscale._spark_folded_loop,
        'store_pass': panelscale._spark_store_pass,
        'pooled_quantiles': panelscale._spark_sorted_quantiles,
        'last_valid': 'last_value({x}, true){over}',
        'all_but': '{0} except ({1})',
        'row_number': 'monotonically_increasing_id()',
        'let': let,
        'struct': 'named_struct({0})',
        'field': "'{0}', {1}",
        'unnest': 'explode(array({0}))',
        'count_distinct_ids': 'size(collect_set({0}))',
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


{# percentile() holds its values in memory, which suits a date but not a training window. A sort spills to disk. #}
{% macro _spark_sorted_quantiles(probabilities, step, x) %}
    {% set place, last = 'place_' ~ step.prepare | length, 'last_' ~ step.prepare | length %}
    {% do step.prepare.append({'layers': [{
        place: 'row_number() over (partition by {partition} order by ' ~ x ~ ' nulls last) - 1',
        last: 'count(' ~ x ~ ') over (partition by {partition}) - 1e0',
    }]}) %}
    {% set templates = [] %}
    {% for probability in probabilities %}
        {% set at = '{' ~ last ~ '} * ' ~ probability %}
        {% set low = 'max(case when {' ~ place ~ '} <= ' ~ at ~ ' then ' ~ x ~ ' end)' %}
        {% set high = 'min(case when {' ~ place ~ '} >= ' ~ at ~ ' then ' ~ x ~ ' end)' %}
        {% do templates.append('(' ~ low ~ ' + min(' ~ at ~ ' % 1) * (' ~ high ~ ' - ' ~ low ~ '))') %}
    {% endfor %}
    {{ return(templates) }}
{% endmacro %}


{# A join on a range tries every row with equal keys, and there may be thousands.
   So this one first finds the block of 64 rows that holds the value, then the row in that block. #}
{% macro spark___asof_join(table, alias, keys, start, value) %}
    {% set over = ' over (partition by ' ~ keys | join(', ') ~ ' order by ' ~ start ~ ')' %}
    {% set numbered = '(select *, row_number()' ~ over ~ ' - 1 as _place, lead(' ~ start ~ ')' ~ over ~ ' as _row_end,'
        ~ ' lead(' ~ start ~ ', 64)' ~ over ~ ' as _block_end from ' ~ table ~ ')' %}
    {% set holds = '{0} >= {1}.{2} and ({0} < {1}.{3} or {1}.{3} is null)' %}
    {% set firsts = keys | list + ['_place', '_block_end', start ~ ' as _block_start'] %}
    {{ return(
        'left join (select ' ~ firsts | join(', ') ~ ' from ' ~ numbered ~ ' where _place % 64 = 0) as blocks'
        ~ '\n    on ' ~ panelscale._equal_keys('blocks', keys)
        ~ ' and ' ~ holds.format(value, 'blocks', '_block_start', '_block_end')
        ~ '\nleft join ' ~ numbered ~ ' as ' ~ alias
        ~ '\n    on ' ~ panelscale._equal_keys(alias, keys) ~ ' and blocks._place div 64 = ' ~ alias ~ '._place div 64'
        ~ ' and ' ~ holds.format(value, alias, start, '_row_end')
    ) }}
{% endmacro %}
