{# Each feature as it came, under the recipe name "raw", and each scaled column: {feature, recipe, name, sql}. #}
{% macro _raw_and_scaled(raw=true) %}
    {% set panel = panelscale._panel() %}
    {% set columns = [] %}
    {% for feature in panel.features if raw %}
        {% set sql = panelscale._in_universe(panelscale._quote(feature), panel.universe) %}
        {% do columns.append({'feature': feature, 'recipe': 'raw', 'name': feature, 'sql': sql}) %}
    {% endfor %}
    {% for scaled in panel.scaled %}
        {% do columns.append({
            'feature': scaled.feature, 'recipe': scaled.recipe.name, 'name': scaled.name, 'sql': scaled.column
        }) %}
    {% endfor %}
    {{ return(columns) }}
{% endmacro %}


{% macro _column_names(columns) %}
    {% set names = [] %}
    {% for column in columns %}
        {% do names.append({
            'position': loop.index, 'feature': panelscale._text(column.feature),
            'recipe': panelscale._text(column.recipe), 'scaled_feature': panelscale._text(column.name),
        }) %}
    {% endfor %}
    {{ return(panelscale._values(names)) }}
{% endmacro %}


{# `rows` with one row per value of `columns`: (keep..., position, feature, recipe, scaled_feature, value).
   `keep` maps a name to SQL. #}
{% macro _long_format(rows, columns, keep={}, keep_missing=false) %}
    {% set dialect = panelscale._dialect() %}
    {% set kept, cells = [], [] %}
    {% for name, sql in keep.items() %}
        {% do kept.append(sql ~ ' as ' ~ name) %}
    {% endfor %}
    {% for column in columns %}
        {% do cells.append(dialect.struct.format(
            dialect.field.format('position', loop.index) ~ ', ' ~ dialect.field.format('value', column.sql)
        )) %}
    {% endfor %}
    {{ return(panelscale._indent(panelscale._with(
        [
            ('unpivoted', panelscale._select(kept + [panelscale._unnest(cells) ~ ' as cell'], rows)),
            ('names', panelscale._column_names(columns)),
        ],
        panelscale._select(
            keep | list + ['names.*', 'cell.value'],
            'unpivoted\ninner join names on cell.position = names.position'
                ~ ('' if keep_missing else '\nwhere cell.value is not null')
        )
    ))) }}
{% endmacro %}
