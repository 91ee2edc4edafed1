{% macro _options__formula() %}
    {{ return({'sql': {'kind': 'sql'}, 'statistics': {'kind': 'named_sql', 'default': {}}}) }}
{% endmacro %}


{# The user's own step. _refuse_bad_formulas holds its SQL to one value and that value's scope. #}
{% macro _step__formula(options) %}
    {% set statistics, meanings = {}, [] %}
    {% for name, sql in options.statistics.items() %}
        {# count(*), or a `case` with an `else`, would take in the rows with no value. #}
        {% set filter = '' if 'filter' in sql | lower else ' filter (where x is not null)' %}
        {% do statistics.update({name: panelscale._embedded(sql) ~ filter}) %}
        {% do meanings.append(name ~ ' = ' ~ sql) %}
    {% endfor %}
    {% set result = 'cast((' ~ panelscale._embedded(options.sql) ~ ') as double)' %}
    {{ return({
        'summary': options.sql ~ (', where ' ~ meanings | join(' and ') if meanings),
        'statistics': statistics,
        'terms': [{'_result': 'case when x is not null then ' ~ result ~ ' end'}],
        'formula': 'case when abs(_result) <= 1e150 then _result end',
        'problem': panelscale._bad_statistic_name(options.statistics) if options.sql
            else 'give its sql, as in {formula: {sql: "x - m", statistics: {m: "median(x)"}}}.',
    }) }}
{% endmacro %}


{# A statistic becomes a column beside those of the cells. A window and a fit count their values as n. #}
{% macro _bad_statistic_name(statistics) %}
    {% set taken = [
        'x', 'n', 'symbol', 'trade_date', 'date_number', 'feature', 'position', 'fold', 'in_universe', 'unserved',
        'cell', 'section', 'series', 'part', 'row_id',
    ] %}
    {% for name, sql in statistics.items() %}
        {% if not name.isidentifier() or name != name.lower().strip('_') %}
            {{ return('name the statistic "' ~ name ~ '" with one word in lower case, such as m or mid_range.') }}
        {% elif (name in taken or name.startswith('x_')) and (name, sql | lower) != ('n', 'count(x)') %}
            {{ return('the name "' ~ name ~ '" is taken. Give that statistic another.') }}
        {% endif %}
    {% endfor %}
    {{ return(none) }}
{% endmacro %}
