{# Each feature as it came, under the recipe name "raw", and each scaled column: {feature, recipe, name, sql}. #}
{% macro _raw_and_scaled(raw=true) %}
    {% set panel = panelscale._panel() %}
    {% set columns = [] %}
    {% for feature in panel.features if raw %}
        {% set sql = panelscale._in_universe(panelscale._quote(feature), panel.universe) %}
        {% do columns.append({'feature': feature, 'recipe': 'raw', 'name': feature, 'sql': sql}) %}
    {% endfor %}
    {% for scaled in panel.scaled %}
        {% do columns.append({'feature': scaled.feature, 'recipe': scaled.recipe.name, 'name': scaled.name, 'sql': scaled.column}) %}
    {% endfor %}
    {{ return(columns) }}
{% endmacro %}


{# `rows` with one row per valid value of `columns`: (keep..., feature, recipe, scaled_feature, value).
   `keep` maps a name to SQL. #}
{% macro _long_format(rows, columns, keep={}) %}
    {% set kept, cells = [], [] %}
    {% for name, sql in keep.items() %}
        {% do kept.append(sql ~ ' as ' ~ name) %}
    {% endfor %}
    {% set names = [] %}
    {% for column in columns %}
        {% do cells.append(panelscale._dialect().struct.format([
            panelscale._dialect().field.format('position', loop.index),
            panelscale._dialect().field.format('value', column.sql),
        ] | join(', '))) %}
        {% do names.append({
            'position': loop.index, 'feature': panelscale._text(column.feature),
            'recipe': panelscale._text(column.recipe), 'scaled_feature': panelscale._text(column.name),
        }) %}
    {% endfor %}
    {{ return(panelscale._with(
        [('cells', panelscale._select(kept + [panelscale._unnest(cells) ~ ' as cell'], rows)), ('names', panelscale._values(names))],
        panelscale._select(
            keep | list + ['names.*', 'cell.value'],
            'cells\ninner join names on cell.position = names.position\nwhere cell.value is not null'
        )
    ) | indent(4)) }}
{% endmacro %}
