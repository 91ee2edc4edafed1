{# least() and greatest() skip NULL, and would turn a missing value into a bound. #}
{% macro _clipped(low, high) %}
    {{ return(
        'case'
        ~ ('\n    when {x} < ' ~ low ~ ' then ' ~ low if low)
        ~ ('\n    when {x} > ' ~ high ~ ' then ' ~ high if high)
        ~ '\n    else {x}\nend'
    ) }}
{% endmacro %}


{% macro _refuse_crossed_bounds(step) %}
    {% set lower, upper = step.options['lower'], step.options['upper'] %}
    {% if lower is not none and upper is not none and lower >= upper %}
        {% do panelscale._refuse(step.where ~ ': lower (' ~ lower ~ ') must be below upper (' ~ upper ~ ').') %}
    {% endif %}
{% endmacro %}


{% macro _step__winsorize(step) %}
    {% set options = panelscale._options(step, {
        'lower': {'kind': 'number', 'default': 0.01, 'between': [0, 1]},
        'upper': {'kind': 'number', 'default': 0.99, 'between': [0, 1]},
    }) %}
    {% do panelscale._refuse_crossed_bounds(step) %}
    {% set low, high = panelscale._quantiles(['{lower}', '{upper}'], step) %}
    {{ return({
        'summary': 'x clipped to two quantiles',
        'statistics': {'low': low, 'high': high},
        'formula': panelscale._clipped('{low}', '{high}'),
    }) }}
{% endmacro %}


{% macro _winsorize_around(step, summary, statistics, centre, spread) %}
    {% do panelscale._options(step, {'k': {'kind': 'number', 'default': 3, 'between': [0.01, 1000]}}) %}
    {% set clipped = panelscale._clipped(centre ~ ' - {k} * ' ~ spread, centre ~ ' + {k} * ' ~ spread) %}
    {{ return({
        'summary': summary,
        'statistics': statistics,
        'formula': clipped.replace('case', 'case\n    when ' ~ panelscale._is_zero(spread, centre) ~ ' then {x}', 1),
    }) }}
{% endmacro %}


{% macro _step__winsorize_mad(step) %}
    {{ return(panelscale._winsorize_around(
        step, 'x clipped to median ± k * 1.4826 * MAD', panelscale._mad_statistics(step), '{median}', '{scaled_mad}'
    )) }}
{% endmacro %}


{% macro _step__winsorize_sigma(step) %}
    {% set statistics = {'mean': 'avg({x}){over}', 'std': 'stddev_pop({x}){over}'} %}
    {{ return(panelscale._winsorize_around(step, 'x clipped to mean ± k * std', statistics, '{mean}', '{std}')) }}
{% endmacro %}


{% macro _step__clip(step) %}
    {% do panelscale._options(step, {'lower': {'kind': 'number'}, 'upper': {'kind': 'number'}}) %}
    {% do panelscale._refuse_crossed_bounds(step) %}
    {% if not step.placeholders %}
        {% do panelscale._refuse(step.where ~ ' needs lower, upper or both: {clip: {lower: -3, upper: 3}}.') %}
    {% endif %}
    {{ return({
        'summary': 'x clipped to constants',
        'formula': panelscale._clipped('{lower}' if 'lower' in step.placeholders,
            '{upper}' if 'upper' in step.placeholders),
    }) }}
{% endmacro %}
