{# What residual_exposures reports on: size, industry, and all else that a recipe neutralises on.
   Each is {name, sql, is_group}, with the names of its columns in the report, `r2` and `correlation`. #}
{% macro _exposures(panel) %}
    {% set found = [
        ('size', panelscale._ln(panelscale._market_cap(panel)), false),
        ('industry', panelscale._quote(panel.industry) if panel.industry else panelscale._text(none), true),
    ] %}
    {% for options in panel.steps | selectattr('name', 'eq', 'neutralize') | map(attribute='options') %}
        {% do found.append((options.industry, panelscale._quote(options.industry), true)) if options.industry %}
        {% for column in options.log %}
            {% do found.append(('log_' ~ column, panelscale._ln(panelscale._quote(column)), false)) %}
        {% endfor %}
        {% for column in options.linear %}
            {% do found.append((column, panelscale._quote(column), false)) %}
        {% endfor %}
    {% endfor %}

    {% set exposures, titles = [], [] %}
    {% for title, sql, is_group in found if sql not in exposures | map(attribute='sql') %}
        {% do titles.append(title | lower) %}
        {% set title = title ~ ('_' ~ titles.count(title | lower) if title | lower in titles[:-1]) %}
        {% do exposures.append({
            'name': 'exposure_' ~ titles | length, 'sql': sql, 'is_group': is_group,
            'r2': panelscale._quote(title ~ '_r2'), 'correlation': panelscale._quote(title ~ '_correlation'),
        }) %}
    {% endfor %}
    {{ return(exposures) }}
{% endmacro %}
