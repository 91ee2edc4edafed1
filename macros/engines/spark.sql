{% macro spark___dialect() %}
    {{ return({
        'first_index': 0,
        'finite': "(abs({0}) < double('inf'))",
        'error': 'raise_error({0})',
        'matches': 'regexp_like({0}, {1})',
        'delete_matches': "regexp_replace({0}, {1}, '')",
        'parse_number': "try_cast(regexp_replace({0}, '[0-9.][dDfF] *$', 'x') as double)",
        'one_spelling': '{0}',
        'parse_time': 'try_to_timestamp({0}, {1})',
        'time_formats': {6: 'yyyyMM', 8: 'yyyyMMdd', 12: 'yyyyMMddHHmm', 14: 'yyyyMMddHHmmss'},
        'named_months': ['d MMM yyyy', 'MMM d yyyy'],
        'wall_clock': 'from_utc_timestamp(try_cast({0} as timestamp), {1})',
        'quantiles': 'percentile({0}, array({1}))',
        'list': 'array({0})',
        'streamed': '',
        'last_valid': 'last_value(x, true)',
        'all_but': '* except ({0})',
        'row_number': 'monotonically_increasing_id()',
        'let': 'transform(array({1}), {0} -> {2})[0]',
        'whole_row': 'struct({0}.*)',
        'sorted_structs': 'sort_array(collect_list(struct({0}, {1})))',
        'is_large': '/*+ merge */ ',
        'count_distinct_ids': 'size(collect_set({0}))',
        'glob_characters': '[\\[\\]{}*?\\\\]',
        'glob_escape': '\\\\\\g<0>',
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
{% macro _spark_sorted_quantiles(probabilities, x) %}
    {% set place, last = '_place_for_' ~ probabilities | first, '_last_for_' ~ probabilities | first %}
    {% set statistics, derived = {}, {} %}
    {% for name, probability in probabilities.items() %}
        {% set at = last ~ ' * ' ~ probability %}
        {% do statistics.update({
            '_below_' ~ name: 'max(case when ' ~ place ~ ' <= ' ~ at ~ ' then ' ~ x ~ ' end)',
            '_above_' ~ name: 'min(case when ' ~ place ~ ' >= ' ~ at ~ ' then ' ~ x ~ ' end)',
            '_share_' ~ name: 'min(' ~ at ~ ' % 1)',
        }) %}
        {% do derived.update({name: '_below_{0} + _share_{0} * (_above_{0} - _below_{0})'.format(name)}) %}
    {% endfor %}
    {{ return({'sorts': {'by': x, 'place': place, 'last': last}, 'statistics': statistics, 'derived': derived}) }}
{% endmacro %}


{# Spark has no aggregate for the MAD. A stage finds the median first, or a moving frame is collected and sorted. #}
{% macro spark___median_and_mad(options) %}
    {% if not options.window %}
        {% set mad = panelscale._quantiles({'_mad': '0.5e0'}, options.fit, 'abs(x - _centre)') %}
        {{ return(dict(
            mad,
            stages=[dict(panelscale._quantiles({'middle': '0.5e0'}, options.fit), terms=[{'_centre': 'middle'}])],
            statistics=dict(mad.statistics, median='min(_centre)')
        )) }}
    {% endif %}
    {% set middle = '(get(a, int((size(a) - 1) / 2)) + get(a, int(size(a) / 2))) / 2' %}
    {{ return({
        'statistics': {'_recent': 'collect_list(x)'},
        'derived': {
            'median': panelscale._let([('a', 'sort_array(_recent)')], middle),
            '_mad': panelscale._let([('a', 'sort_array(transform(_recent, v -> abs(v - median)))')], middle),
        },
    }) }}
{% endmacro %}


{% macro spark___average_rank(x, partition, frame) %}
    {% if frame %}
        {{ return(
            'aggregate(\n    collect_list(' ~ x ~ ') over (' ~ partition ~ ' ' ~ frame ~ '),'
            ~ '\n    0.5e0, (_rank, _other) -> _rank + (1 + sign(' ~ x ~ ' - _other)) / 2\n)'
        ) }}
    {% endif %}
    {% set ordered = ' over (' ~ partition ~ ' order by ' ~ x ~ ' nulls last)' %}
    {{ return('(\n    rank()' ~ ordered ~ '\n    + count(' ~ x ~ ')' ~ ordered ~ '\n) / 2') }}
{% endmacro %}


{% macro spark___unpivot(rows) %}
    {% set structs = [] %}
    {% for row in rows %}
        {% set fields = [] %}
        {% for name, sql in row.items() %}
            {% do fields.append("'" ~ name ~ "', " ~ sql) %}
        {% endfor %}
        {% do structs.append('named_struct(' ~ fields | join(', ') ~ ')') %}
    {% endfor %}
    {{ return(['inline(array' ~ panelscale._bracketed(structs | join(',\n')) ~ ')']) }}
{% endmacro %}


{# As _unpivot, and twice as fast where each row has several columns. But their types must agree already. #}
{% macro _spark_stack(rows) %}
    {% set lines = [rows | length] %}
    {% for row in rows %}
        {% do lines.append(row.values() | join(', ')) %}
    {% endfor %}
    {{ return('stack' ~ panelscale._bracketed(lines | join(',\n')) ~ ' as (' ~ rows[0] | join(', ') ~ ')') }}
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
