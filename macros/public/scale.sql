{% macro scale(relation, features, steps, date, symbol=none, suffix='scaled') %}
    {% if not execute %}
        {{ return('select * from ' ~ relation) }}
    {% endif %}
    {% set columns = panelscale._column_kinds(relation) %}
    {% set keys = {} %}
    {% for role, name in {'date': date, 'symbol': symbol}.items() %}
        {% do keys.update({role: name and panelscale._find_column(name, columns, 'scale: ' ~ role)}) %}
    {% endfor %}
    {% set recipe = panelscale._parse_recipes({suffix: {'features': features, 'steps': steps}}, columns, keys)[0] %}
    {% for step in recipe.steps %}
        {% if step.scope == 'fit' or step.name == 'fill_em' %}
            {% do panelscale._refuse(
                step.where ~ ' needs the whole pipeline. Set panel_relation, and make it a recipe.'
            ) %}
        {% elif step.scope == 'window' and not symbol %}
            {% do panelscale._refuse(step.where ~ ' follows each symbol through time. Give scale() symbol= too.') %}
        {% endif %}
    {% endfor %}

    {# The steps read typed columns under the saved names, so the saved values travel under others. #}
    {% set roles = {}.fromkeys(recipe.steps | sum(attribute='groups', start=[]), 'key') %}
    {% do roles.update({}.fromkeys(recipe.steps | sum(attribute='numbers', start=recipe.features), 'number')) %}
    {% set typed = panelscale._typed_columns({'columns': columns}, roles) %}
    {% set context = {'date': panelscale._quote(keys.date), 'series': [symbol and panelscale._quote(keys.symbol)]} %}
    {% set source = '(select * from ' ~ relation ~ ') as saved' %}
    {% if recipe.steps | selectattr('counts_dates') | list %}
        {% do typed.append('_date_number') %}
        {% set source = source ~ '\ninner join (select ' ~ context.date ~ ' as _date, row_number() over (order by '
            ~ context.date ~ ') as _date_number from ' ~ relation ~ ' group by 1) as dates'
            ~ '\n    on saved.' ~ context.date ~ ' is not distinct from _date' %}
    {% endif %}
    {% set plan = panelscale._plan([recipe]) %}
    {% do context.update(section=[context.date]) %}
    {% set queries = panelscale._render(plan.nodes, context, panelscale._select(typed, source)) %}

    {% set selected = [] %}
    {% for name in columns %}
        {% do selected.append((panelscale._saved(name) ~ ' as ' if name in roles) ~ panelscale._quote(name)) %}
    {% endfor %}
    {% for scaled in panelscale._scaled_columns([recipe], columns) %}
        {% do selected.append(plan.nodes[-1].outputs[scaled.feature] ~ ' as ' ~ scaled.column) %}
    {% endfor %}
    {{ return(panelscale._with(queries, panelscale._select(selected, queries[-1][0]))) }}
{% endmacro %}
