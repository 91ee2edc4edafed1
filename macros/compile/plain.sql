{# The steps of the default recipes, which each have a model of their own, as they are spelled when checked. #}
{% macro _plain_steps() %}
    {{ return(['zscore(ddof=0)', 'robust', 'minmax']) }}
{% endmacro %}


{# The query of scaled_zscore and its siblings: one step over each column of `rows`, with no unpivot. #}
{% macro _plain_query(panel, name, rows) %}
    {% if not panel.features %}
        {{ return('') }}
    {% endif %}
    {# The step's SQL is spelled out once, and each feature then takes the place of the marks. #}
    {% set step, value_mark, name_mark = panelscale._parse_step(name, name), '\x01', '\x02' %}
    {% set names = {'x': panelscale._quote(name_mark)} %}
    {% set statistics = [value_mark ~ (' as ' ~ names.x if panel.universe)] %}
    {% for statistic, aggregate in step.statistics.items() %}
        {% do names.update({statistic: panelscale._quote(statistic.strip('_') ~ ' of ' ~ name_mark)}) %}
        {% do statistics.append(
            panelscale._spelled_out(aggregate, {'x': value_mark}) ~ ' over one_date as ' ~ names[statistic]
        ) %}
    {% endfor %}
    {% for statistic, sql in step.derived.items() %}
        {% do names.update({statistic: panelscale._spelled_out(sql, names)}) %}
    {% endfor %}
    {% set measures = statistics | join(',\n') %}
    {% set formula = panelscale._spelled_out(step.formula, names)
        ~ ' as ' ~ panelscale._quote(name_mark ~ '_' ~ name) %}

    {% set measured, scaled = [panel.symbol, panel.date], [panel.symbol, panel.date] %}
    {% for feature in panel.features %}
        {% set column = panelscale._quote(feature) %}
        {% set comment, _, unquoted = column.partition(column[-1]) %}
        {% set value = panelscale._in_universe(column, panel.universe) %}
        {% do measured.append(measures.replace(name_mark, unquoted[:-1]).replace(value_mark, value)) %}
        {% do scaled.append(comment ~ formula.replace(name_mark, unquoted[:-1])) %}
    {% endfor %}
    {{ return(panelscale._with(
        [('measured', panelscale._select(measured, rows) ~ '\nwindow one_date as (partition by ' ~ panel.date ~ ')')],
        panelscale._select(scaled, 'measured')
    )) }}
{% endmacro %}
