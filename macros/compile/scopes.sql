{# A `context` says how the cells are laid out, and how their statistics reach them.

   section, series, row   the columns that tell apart a feature's dates, a feature's symbols, and the panel's rows
   order                  the column that a symbol's rows follow
   has_universe           whether cells have in_universe
   parameters             the relation that fitted steps read
   is_grouped             statistics come by `group by` and a join, not by window functions #}
{% macro _window_context(panel, parameters=none, feature='feature') %}
    {{ return({
        'section': [feature, 'trade_date'], 'series': [feature, 'symbol'], 'row': ['trade_date', 'symbol'],
        'order': 'trade_date', 'has_universe': panel.universe, 'parameters': parameters,
    }) }}
{% endmacro %}


{# The rows that a step's statistics are taken over: {partition, frame}. `by` is a further group column. #}
{% macro _scope(step, context, by=none) %}
    {% if step.scope == 'window' %}
        {% set order = 'date_number range' if step.counts_dates else context.order ~ ' rows' %}
        {{ return({
            'partition': context.series,
            'frame': 'order by ' ~ order ~ ' between ' ~ step.reach ~ ' preceding and current row',
        }) }}
    {% endif %}
    {% set rows = context.row if step.scope == 'features' else context.section %}
    {{ return({'partition': rows + [panelscale._group_of(step), by] | select | list, 'frame': none}) }}
{% endmacro %}


{% macro _group_of(step) %}
    {{ return(step.options.by and panelscale._group_name(step.options.by)) }}
{% endmacro %}


{% macro _group_name(columns) %}
    {{ return(panelscale._named('group', columns | join(' | '))) }}
{% endmacro %}


{# The group that `columns`, as SQL, put a row in: "Banks | SH", or NULL if one is. Doubling a value's own bars keeps
   two groups from reading the same. #}
{% macro _group_value(columns) %}
    {% set parts = [] %}
    {% for column in columns %}
        {% set text = 'cast(' ~ column ~ ' as string)' %}
        {% do parts.append('replace(' ~ text ~ ", '|', '||')" if columns[1:] else text) %}
    {% endfor %}
    {{ return(parts | join(" || ' | ' || ")) }}
{% endmacro %}


{% macro _window_of(scope) %}
    {{ return('(partition by ' ~ scope.partition | join(', ') ~ (' ' ~ scope.frame if scope.frame) ~ ')') }}
{% endmacro %}


{# `formula` where the step's scope has statistics. Elsewhere a fill keeps x, and any other step gives NULL.
   `group` is the SQL of the row's group, if the step has one. #}
{% macro _where_scoped(step, formula, group, has_universe=false) %}
    {% set conditions = [
        'n > 0' if step.scope == 'fit',
        'n >= ' ~ step.options.min_periods if step.options.window,
        group ~ ' is not null' if group,
        'in_universe' if step.fills and has_universe,
    ] | select | list %}
    {% if not conditions %}
        {{ return(formula) }}
    {% endif %}
    {{ return(
        'case\n    when ' ~ conditions | join(' and ') ~ ' then\n        ' ~ panelscale._indent(formula, 8)
        ~ ('\n    else x' if step.fills else '') ~ '\nend'
    ) }}
{% endmacro %}
