{# The profile of spark_rows, which are turned back into cells for it. #}
{% macro _spark_profile(panel, rows) %}
    {% set profiles = [] %}
    {% for recipes in panelscale._by_features(panel.recipes) %}
        {% set results, cells = panelscale._passes(recipes).results, [] %}
        {% for feature in recipes[0].features %}
            {% set cell = {'feature': panelscale._text(feature), 'number': panelscale._saved_number(panel, feature)} %}
            {% for name, node in results.items() %}
                {% set column = feature ~ '_' ~ name %}
                {% do cell.update({node.output: panelscale._quote(column)}) %}
                {% for extra in panelscale._profiled_extras(node) %}
                    {% do cell.update({node.output ~ '_' ~ extra: panelscale._quote(column ~ ':' ~ extra)}) %}
                {% endfor %}
            {% endfor %}
            {% do cells.append(cell) %}
        {% endfor %}
        {% set stacked = panelscale._select([panel.date ~ ' as trade_date', panelscale._spark_stack(cells)], rows) %}
        {% set given = panelscale._aliased({
            'x_given': panelscale._finite('number'),
            'is_non_finite': 'case when not ' ~ panelscale._dialect().finite.format('number') ~ ' then true end',
        }) %}
        {% do profiles.append(panelscale._profile(
            panelscale._bracketed(panelscale._select(['*'] + given, panelscale._bracketed(stacked))),
            {'trade_date': 'trade_date', 'feature': 'feature'},
            panelscale._profiled_cells(results)
        )) %}
    {% endfor %}
    {{ return(panelscale._union(profiles)) }}
{% endmacro %}
