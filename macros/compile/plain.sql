{# The steps of the default recipes, which each have a model of their own, as they are spelled when checked. #}
{% macro _plain_steps() %}
    {{ return(['zscore(ddof=0)', 'robust', 'minmax']) }}
{% endmacro %}


{# The query of scaled_zscore and its siblings: one step over each column of `rows`, with no unpivot. #}
{% macro _plain_query(panel, name, rows) %}
    {% set recipe = {'name': name, 'steps': [panelscale._parse_step(name, name)], 'features': panel.features} %}
    {% set keys = [panel.symbol, panel.date] %}
    {{ return(panelscale._side_by_side(panel, [recipe], rows, keys, keys) if panel.features else '') }}
{% endmacro %}


{# A query of recipes that are each one of _plain_steps. It gives the items `shown`, over the items `read` of `rows`,
   and then the scaled columns. `keep` is as for _chain, and names its columns <scaled column>:<name>. #}
{% macro _side_by_side(panel, recipes, rows, read, shown, keep=none) %}
    {% set value_mark, name_mark, measured, scaled = '\x01', '\x02', [], [] %}
    {% for recipe in recipes %}
        {# The step's SQL is spelled out once, and each feature then takes the place of the marks. #}
        {% set step, names = recipe.steps[0], {'x': panelscale._quote(name_mark)} %}
        {% set statistics, formulas = [], [] %}
        {% for statistic, aggregate in step.statistics.items() %}
            {% do names.update({statistic: panelscale._quote(statistic.strip('_') ~ ' of ' ~ name_mark)}) %}
            {% do statistics.append(
                panelscale._spelled_out(aggregate, {'x': value_mark}) ~ ' over one_date as ' ~ names[statistic]
            ) %}
        {% endfor %}
        {% for statistic, sql in step.derived.items() %}
            {% do names.update({statistic: panelscale._spelled_out(sql, names)}) %}
        {% endfor %}
        {% for extra, sql in dict({'': step.formula}, **keep(step) if keep else {}).items() %}
            {% set alias = panelscale._quote(name_mark ~ '_' ~ recipe.name ~ (':' ~ extra if extra)) %}
            {% do formulas.append(panelscale._spelled_out(sql, names) ~ ' as ' ~ alias) %}
        {% endfor %}

        {% set measures = [value_mark ~ (' as ' ~ names.x if panel.universe), statistics | join(',\n')] %}
        {% for feature in recipe.features %}
            {% set column = panelscale._quote(feature) %}
            {% set comment, _, unquoted = column.partition(column[-1]) %}
            {% set value = panelscale._in_universe(column, panel.universe) %}
            {% do measured.extend(
                measures | map('replace', name_mark, unquoted[:-1]) | map('replace', value_mark, value)
            ) %}
            {% do scaled.append(comment ~ formulas | join(',\n') | replace(name_mark, unquoted[:-1])) %}
        {% endfor %}
    {% endfor %}
    {% set windows = panelscale._select(read + measured | unique(case_sensitive=true) | list, rows)
        ~ '\nwindow one_date as (partition by ' ~ panel.date ~ ')' %}
    {{ return(panelscale._with([('measured', windows)], panelscale._select(shown + scaled, 'measured'))) }}
{% endmacro %}
