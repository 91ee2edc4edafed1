{# The select list of scaled_zscore and its siblings: one step over each feature, as window functions. #}
{% macro _window_columns(panel, name) %}
    {% if not panel.features %}
        {{ return('*') }}
    {% endif %}
    {# The expression is written once, and each feature's column then takes the place of the mark. #}
    {% set mark = '\x01' %}
    {% set expression = panelscale._inline(panelscale._parse_step(name, name), mark, {'section': [panel.date]}) %}
    {% set columns = [panel.symbol, panel.date] %}
    {% for feature in panel.features %}
        {% set x = panelscale._in_universe(panelscale._quote(feature), panel.universe) %}
        {% do columns.append(expression.replace(mark, x) ~ ' as ' ~ panelscale._quote(feature ~ '_' ~ name)) %}
    {% endfor %}
    {{ return(panelscale._indent(columns | join(',\n'))) }}
{% endmacro %}
