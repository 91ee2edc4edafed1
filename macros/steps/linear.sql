{# A step is a macro named _step__<name>. docs/design.md explains what it returns. #}

{% macro _linear(summary, statistics, centre, spread) %}
    {{ return({
        'summary': summary,
        'statistics': statistics,
        'centre': centre,
        'spread': spread,
        'formula': panelscale._divide_by_spread('{x}', centre, spread),
        'inverse': centre ~ ' + {y} * (' ~ spread ~ ')',
    }) }}
{% endmacro %}


{% macro _step__zscore(step) %}
    {% set options = panelscale._options(step, {'ddof': {'one_of': [0, 1], 'default': 0}}) %}
    {% set std = 'coalesce(stddev_samp({x}){over}, 0)' if options.ddof else 'stddev_pop({x}){over}' %}
    {{ return(panelscale._linear('(x - mean) / std', {'mean': 'avg({x}){over}', 'std': std}, '{mean}', '{std}')) }}
{% endmacro %}


{% macro _step__robust(step) %}
    {% set q1, median, q3 = panelscale._quantiles([0.25, 0.5, 0.75]) %}
    {{ return(panelscale._linear(
        '(x - median) / (Q3 - Q1)', {'q1': q1, 'median': median, 'q3': q3}, '{median}', '{q3} - {q1}'
    )) }}
{% endmacro %}


{% macro _step__minmax(step) %}
    {{ return(panelscale._linear(
        '(x - min) / (max - min)', {'min': 'min({x}){over}', 'max': 'max({x}){over}'}, '{min}', '{max} - {min}'
    )) }}
{% endmacro %}
