{# A step is a macro named _step__<name>. docs/design.md explains what it returns. #}

{% macro _linear(summary, statistics, centre, spread) %}
    {{ return({
        'summary': summary,
        'statistics': statistics,
        'centre': centre,
        'spread': spread,
        'ignores_units': centre != '0',
        'formula': panelscale._divide_by_spread('{x}', centre, spread),
        'inverse': centre ~ ' + {y} * (' ~ spread ~ ')',
    }) }}
{% endmacro %}


{# A sum of equal values can round to a mean outside them. Where the difference x - mean is itself
   the result, a later step would blow that up, so the mean is held within the range. #}
{% macro _exact_mean() %}
    {{ return('least(greatest(avg({x}){over}, min({x}){over}), max({x}){over})') }}
{% endmacro %}


{# An engine with no aggregate for the MAD gets a pass before this one, to find the median. #}
{% macro _mad_statistics(step) %}
    {% set median = panelscale._quantiles([0.5], step)[0] %}
    {% set mad = panelscale._dialect().get('rolling_mad' if step.given.get('window') else 'mad') %}
    {% if not mad %}
        {% do step.prepare.append({'passes': [{'statistics': {'centre': median}}]}) %}
        {% set mad = panelscale._quantiles([0.5], step, 'abs({x} - {centre})')[0] %}
    {% endif %}
    {{ return({'median': median, 'scaled_mad': '1.4826e0 * ' ~ mad}) }}
{% endmacro %}


{% macro _step__zscore(step) %}
    {% set options = panelscale._options(step, {'ddof': {'one_of': [0, 1], 'default': 0}}) %}
    {% set std = 'coalesce(stddev_samp({x}){over}, 0)' if options.ddof else 'stddev_pop({x}){over}' %}
    {{ return(panelscale._linear('(x - mean) / std', {'mean': 'avg({x}){over}', 'std': std}, '{mean}', '{std}')) }}
{% endmacro %}


{% macro _step__robust(step) %}
    {% set q1, median, q3 = panelscale._quantiles([0.25, 0.5, 0.75], step) %}
    {{ return(panelscale._linear(
        '(x - median) / (Q3 - Q1)', {'q1': q1, 'median': median, 'q3': q3}, '{median}', '{q3} - {q1}'
    )) }}
{% endmacro %}


{% macro _step__minmax(step) %}
    {{ return(panelscale._linear(
        '(x - min) / (max - min)', {'min': 'min({x}){over}', 'max': 'max({x}){over}'}, '{min}', '{max} - {min}'
    )) }}
{% endmacro %}


{% macro _step__mad(step) %}
    {{ return(panelscale._linear(
        '(x - median) / (1.4826 * MAD)', panelscale._mad_statistics(step), '{median}', '{scaled_mad}'
    )) }}
{% endmacro %}


{% macro _step__mean_norm(step) %}
    {{ return(panelscale._linear(
        '(x - mean) / (max - min)',
        {'mean': 'avg({x}){over}', 'min': 'min({x}){over}', 'max': 'max({x}){over}'},
        '{mean}', '{max} - {min}'
    )) }}
{% endmacro %}


{% macro _step__demean(step) %}
    {{ return({
        'summary': 'x - mean',
        'statistics': {'mean': panelscale._exact_mean()},
        'centre': '{mean}',
        'formula': '{x} - {mean}',
        'inverse': '{y} + {mean}',
    }) }}
{% endmacro %}


{% macro _step__maxabs(step) %}
    {{ return(panelscale._linear('x / max|x|', {'max_abs': 'max(abs({x})){over}'}, '0', '{max_abs}')) }}
{% endmacro %}


{% macro _step__decimal(step) %}
    {% set largest = 'max(abs({x})){over}' %}
    {# log10 rounds 999.9999999999999 up to 3, so the power below is checked too. #}
    {% set digits = 'floor(log10(nullif(' ~ largest ~ ', 0)))' %}
    {% set divisor = 'coalesce(pow(10, ' ~ digits ~ ' + cast(pow(10, ' ~ digits ~ ') <= ' ~ largest ~ ' as int)), 1)' %}
    {{ return(panelscale._linear(
        'x / 10^k, with the smallest k that brings max|x| below 1', {'divisor': divisor}, '0', '{divisor}'
    )) }}
{% endmacro %}
