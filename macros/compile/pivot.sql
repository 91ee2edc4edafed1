{# The query `panel_rows` with its scaled columns beside it: cells are scaled, gathered by row and joined back.

   Returns {queries, source, columns}: `source` is a FROM clause, and `columns` maps a scaled column's name to SQL.
   `ids` maps a name to the SQL of the columns that tell the rows apart. If it `is_profiled`, `columns` also has
   what the profile reads, as <scaled column>:<name>. #}
{% macro _scale_rows(panel, ids, parameters=none, fold=none, is_profiled=false) %}
    {% set keep = panelscale._rounding if is_profiled else none %}
    {% set context = dict(panelscale._window_context(panel, parameters, 'position'), row=ids | list) %}
    {% set dialect = panelscale._dialect() %}
    {% set queries, joins, columns = [], [], {} %}
    {% for recipes in panelscale._by_features(panel.recipes) %}
        {% set name = 'scaled_' ~ loop.index %}
        {% set keys = dict(panelscale._cell_keys(panel, recipes | sum(attribute='steps', start=[]), fold), **ids) %}
        {% set scaled = panelscale._scale_cells(panel, recipes, 'panel_rows', context, keys, keep) %}

        {% set fields = [] %}
        {% for recipe in recipes %}
            {% set node = scaled.results[recipe.name] %}
            {% for extra in [''] + (panelscale._profiled_extras(node) if is_profiled else []) %}
                {% set field = node.output ~ ('_' ~ extra if extra) %}
                {% do fields.append(field) %}
                {% for feature in recipe.features %}
                    {% do columns.update({
                        feature ~ '_' ~ recipe.name ~ (':' ~ extra if extra):
                            name ~ '._cells[' ~ (loop.index0 + dialect.first_index) ~ '].' ~ field
                    }) %}
                {% endfor %}
            {% endfor %}
        {% endfor %}

        {# Spark does not see that an unpivot multiplies the rows, and might broadcast them all. #}
        {% set matched, selected = {}, [] %}
        {% for id, sql in ids.items() %}
            {% do matched.update({'_id_' ~ loop.index: 'panel_rows.' ~ sql}) %}
            {% do selected.append((dialect.is_large if loop.first) ~ id ~ ' as _id_' ~ loop.index) %}
        {% endfor %}
        {% set gathered = dialect.sorted_structs.format('position', fields | unique | join(', ')) ~ ' as _cells' %}
        {% do queries.append((name, panelscale._with(
            scaled.queries, panelscale._select(selected + [gathered], scaled.last ~ '\ngroup by ' ~ ids | join(', '))
        ))) %}
        {% do joins.append('\ninner join ' ~ name ~ ' on ' ~ panelscale._equal_keys(name, matched)) %}
    {% endfor %}
    {{ return({'queries': queries, 'source': 'panel_rows' ~ joins | join, 'columns': columns}) }}
{% endmacro %}
