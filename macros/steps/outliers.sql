{# least() and greatest() skip NULL, and would turn a missing value into a bound. #}
{% macro _clipped(low, high, unless=none) %}
    {{ return(
        'case'
        ~ ('\n    when ' ~ unless ~ ' then x' if unless)
        ~ ('\n    when x < ' ~ low ~ ' then ' ~ low if low)
        ~ ('\n    when x > ' ~ high ~ ' then ' ~ high if high)
        ~ '\n    else x\nend'
    ) }}
{% endmacro %}


{% macro _crossed_bounds(lower, upper) %}
    {% set is_crossed = lower is number and upper is number and lower >= upper %}
    {{ return('lower (' ~ lower ~ ') must be below upper (' ~ upper ~ ').' if is_crossed else none) }}
{% endmacro %}


{% macro _options__winsorize() %}
    {{ return({
        'lower': {'kind': 'number', 'default': 0.01, 'between': [0, 1]},
        'upper': {'kind': 'number', 'default': 0.99, 'between': [0, 1]},
    }) }}
{% endmacro %}


{% macro _step__winsorize(options) %}
    {% set bounds = {'low': panelscale._double(options['lower']), 'high': panelscale._double(options['upper'])} %}
    {{ return(dict(
        panelscale._quantiles(bounds, options.fit),
        summary='x clipped to two quantiles',
        formula=panelscale._clipped('low', 'high'),
        problem=panelscale._crossed_bounds(options['lower'], options['upper'])
    )) }}
{% endmacro %}


{% macro _clipped_around(centre, spread, k) %}
    {% set reach = panelscale._double(k) ~ ' * ' ~ spread %}
    {{ return(panelscale._clipped(
        centre ~ ' - ' ~ reach, centre ~ ' + ' ~ reach, unless=panelscale._is_zero(spread, centre)
    )) }}
{% endmacro %}


{% macro _options__winsorize_mad() %}
    {{ return({'k': {'kind': 'number', 'default': 3, 'between': [0.01, 1000]}}) }}
{% endmacro %}


{% macro _step__winsorize_mad(options) %}
    {{ return(dict(
        panelscale._scaled_mad(options),
        summary='x clipped to median ± k * 1.4826 * MAD',
        formula=panelscale._clipped_around('median', 'scaled_mad', options.k)
    )) }}
{% endmacro %}


{% macro _options__winsorize_sigma() %}
    {{ return(panelscale._options__winsorize_mad()) }}
{% endmacro %}


{% macro _step__winsorize_sigma(options) %}
    {{ return({
        'summary': 'x clipped to mean ± k * std',
        'statistics': {'mean': 'avg(x)', 'std': 'stddev_pop(x)'},
        'formula': panelscale._clipped_around('mean', 'std', options.k),
    }) }}
{% endmacro %}


{% macro _options__clip() %}
    {{ return({'lower': {'kind': 'number'}, 'upper': {'kind': 'number'}}) }}
{% endmacro %}


{% macro _step__clip(options) %}
    {% set low = options['lower'] is not none and panelscale._double(options['lower']) %}
    {% set high = options['upper'] is not none and panelscale._double(options['upper']) %}
    {{ return({
        'summary': 'x clipped to constants',
        'formula': panelscale._clipped(low, high),
        'problem': panelscale._crossed_bounds(options['lower'], options['upper']) if low or high
            else 'give lower, upper or both, as in {clip: {lower: -3, upper: 3}}.',
    }) }}
{% endmacro %}
