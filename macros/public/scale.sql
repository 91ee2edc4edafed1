{% macro scale(relation, features, steps, date, symbol=none, suffix='scaled') %}
    {% if not execute %}
        {{ return('select * from ' ~ relation) }}
    {% endif %}
    {% set columns = panelscale._column_kinds(relation) %}
    {% set keys = {} %}
    {% for role, name in {'date': date, 'symbol': symbol}.items() %}
        {% do keys.update({role: name and panelscale._find_column(name, columns, 'scale: ' ~ role)}) %}
    {% endfor %}
    {% set recipes = panelscale._parse_recipes(
        {'recipes': {suffix: {'features': features, 'steps': steps}}}, columns, keys.values()
    ) %}
    {% set steps = recipes[0].steps %}
    {% do panelscale._refuse_bad_formulas(steps) %}
    {% for step in steps %}
        {% if step.scope == 'fit' or step.estimates %}
            {% do panelscale._refuse(
                step.where ~ ' needs the whole pipeline. Set panel_relation, and make it a recipe.'
            ) %}
        {% elif step.scope == 'window' and not symbol %}
            {% do panelscale._refuse(step.where ~ ' follows each symbol through time. Give scale() symbol= too.') %}
        {% endif %}
    {% endfor %}

    {# The steps read typed columns under the saved names, so the saved values travel under others. #}
    {% set roles = {}.fromkeys(steps | sum(attribute='groups', start=[]), 'key') %}
    {% do roles.update({}.fromkeys(steps | sum(attribute='numbers', start=recipes[0].features), 'number')) %}
    {% set source = {'columns': columns, 'relation': relation} %}
    {% set rows = panelscale._select(
        panelscale._typed_columns(source, roles) + [panelscale._dialect().row_number ~ ' as _row'],
        '(select * from ' ~ relation ~ ') as saved'
    ) %}
    {% do panelscale._refuse_ambiguous_columns(source, roles) %}
    {% do panelscale._refuse_unreadable(source, roles, '(' ~ rows ~ ') as typed') %}
    {% set scaled = panelscale._scale_rows({
        'recipes': recipes,
        'date': panelscale._quote(keys.date),
        'symbol': panelscale._quote(keys.symbol) if symbol else '_row',
    }, {'row_id': '_row'}) %}

    {% set selected = [] %}
    {% for name in columns %}
        {% do selected.append((panelscale._saved(name) ~ ' as ' if name in roles) ~ panelscale._quote(name)) %}
    {% endfor %}
    {% for column in panelscale._scaled_columns(recipes, columns) %}
        {% do selected.append(scaled.columns[column.name] ~ ' as ' ~ column.column) %}
    {% endfor %}
    {{ return(panelscale._with([('panel_rows', rows)] + scaled.queries, panelscale._select(selected, scaled.source))) }}
{% endmacro %}
