{# The profile of spark_rows, which are turned back into cells for it. #}
{% macro _spark_profile(panel, rows) %}
    {% set profiles = [] %}
    {% for recipes in panelscale._by_features(panel.recipes) %}
        {% set results, cells = panelscale._passes(recipes).results, [] %}
        {% for feature in recipes[0].features %}
            {% set number = panelscale._saved_number(panel, feature) %}
            {% set cell = {
                'feature': panelscale._text(feature),
                'x_given': panelscale._finite(number),
                'is_non_finite': 'case when not ' ~ panelscale._dialect().finite.format(number) ~ ' then true end',
            } %}
            {% for name, node in results.items() %}
                {% set column = feature ~ '_' ~ name %}
                {% do cell.update({node.output: panelscale._quote(column)}) %}
                {% for extra in panelscale._profiled_extras(node) %}
                    {% do cell.update({node.output ~ '_' ~ extra: panelscale._quote(column ~ ':' ~ extra)}) %}
                {% endfor %}
            {% endfor %}
            {% do cells.append(cell) %}
        {% endfor %}
        {% set unpivoted = panelscale._select([panel.date ~ ' as trade_date'] + panelscale._unpivot(cells), rows) %}
        {% do profiles.append(panelscale._profile(
            panelscale._bracketed(unpivoted),
            {'trade_date': 'trade_date', 'feature': 'feature'},
            panelscale._profiled_cells(results)
        )) %}
    {% endfor %}
    {{ return(panelscale._union(profiles)) }}
{% endmacro %}
