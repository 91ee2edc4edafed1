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
            'feature': scaled.feature, 'recipe': scaled.recipe, 'name': scaled.name, 'sql': scaled.column
        }) %}
    {% endfor %}
    {{ return(columns) }}
{% endmacro %}


{# A query of (position, feature, recipe, scaled_feature) for columns that are a `feature` under a `recipe`. #}
{% macro _column_names(columns) %}
    {# A macro call for every name would take seconds on a wide panel. #}
    {% set literals, names = {}, [] %}
    {% for name in (columns | map(attribute='feature') | list + columns | map(attribute='recipe') | list)
        if name not in literals %}
        {% do literals.update({name: panelscale._text(name)}) %}
    {% endfor %}
    {% for column in columns %}
        {% do names.append({
            'position': loop.index, 'feature': literals[column.feature], 'recipe': literals[column.recipe]
        }) %}
    {% endfor %}
    {{ return(panelscale._select(
        ['*', "case when recipe = 'raw' then feature else concat(feature, '_', recipe) end as scaled_feature"],
        panelscale._bracketed(panelscale._values(names)) ~ ' as named'
    )) }}
{% endmacro %}


{# A query of (keep..., position, value), with a row for each of `rows` and `columns`. #}
{% macro _unpivoted(rows, columns, keep={}) %}
    {% set cells = [] %}
    {% for column in columns %}
        {% do cells.append({'position': loop.index, 'value': column.sql}) %}
    {% endfor %}
    {{ return(panelscale._select(panelscale._aliased(keep) + panelscale._unpivot(cells), rows) if cells else '') }}
{% endmacro %}


{# `rows` with one row per value of `columns`: (keep..., position, feature, recipe, scaled_feature, value).
   `keep` maps a name to SQL. #}
{% macro _long_format(rows, columns, keep={}, keep_missing=false) %}
    {% if not panelscale._is_open() %}
        {{ return('') }}
    {% endif %}
    {{ return(panelscale._indent(panelscale._with(
        [('unpivoted', panelscale._unpivoted(rows, columns, keep)), ('names', panelscale._column_names(columns))],
        panelscale._select(
            keep | list + ['names.*', 'value'],
            'unpivoted\ninner join names on unpivoted.position = names.position'
                ~ ('' if keep_missing else '\nwhere value is not null')
        )
    ))) }}
{% endmacro %}


{# The column that reports weigh and group by, or NULL if the panel has none. #}
{% macro _market_cap(panel, prefix='') %}
    {{ return(prefix ~ panelscale._quote(panel.market_cap) if panel.market_cap else 'cast(null as double)') }}
{% endmacro %}
