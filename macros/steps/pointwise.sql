{# Steps that bend or flag each value, with few statistics or none. #}

{% macro _ln(a) %}
    {{ return('case when ' ~ a ~ ' > 0 then ln(' ~ a ~ ') end') }}
{% endmacro %}


{% macro _step__log(options) %}
    {{ return({'summary': 'ln x', 'formula': panelscale._ln('x'), 'inverse': 'exp(y)'}) }}
{% endmacro %}


{# ln(1 + a) for a >= 0. The sum 1 + a drops the digits of a tiny a, where the series has them. #}
{% macro _log1p(a) %}
    {{ return('case when ' ~ a ~ ' < 1e-6 then ' ~ a ~ ' * (1 - ' ~ a ~ ' / 2) else ln(1 + ' ~ a ~ ') end') }}
{% endmacro %}


{# sign(a) * (exp(|a|) - 1), in a form that keeps the digits of a tiny a. #}
{% macro _signed_expm1(a) %}
    {{ return('2 * exp(abs(' ~ a ~ ') / 2) * sinh(' ~ a ~ ' / 2)') }}
{% endmacro %}


{% macro _step__log1p(options) %}
    {{ return({
        'summary': 'sign(x) * ln(1 + |x|)',
        'formula': 'sign(x) * ' ~ panelscale._log1p('abs(x)'),
        'inverse': panelscale._signed_expm1('y'),
    }) }}
{% endmacro %}


{% macro _step__log_max(options) %}
    {{ return({
        'summary': 'ln x / ln max',
        'statistics': {'_greatest': 'max(x)'},
        'derived': {'log_max': panelscale._ln('_greatest')},
        'spread': 'log_max',
        'formula': panelscale._divide_by_spread(panelscale._ln('x'), '0', 'log_max'),
        'inverse': 'exp(y * log_max)',
    }) }}
{% endmacro %}


{% macro _step__arctan(options) %}
    {{ return({'summary': '2 * arctan(x) / π', 'formula': '2 * atan(x) / pi()', 'inverse': 'tan(y * pi() / 2)'}) }}
{% endmacro %}


{% macro _options__binarize() %}
    {{ return({'threshold': {'kind': 'number'}, 'below': {'kind': 'boolean'}}) }}
{% endmacro %}


{% macro _step__binarize(options) %}
    {% set at_mean, mean = options.threshold is none, panelscale._exact_mean() %}
    {# The mean of 0.1, 0.2 and 0.3 rounds to just above 0.2, and that of -0.3, 0, 0.1 and 0.2 to just above 0.
       A file of parameters may lack max_abs. #}
    {% set measured = dict(mean, derived=dict(mean.derived, max_abs='greatest(abs(_least), abs(_greatest))')) %}
    {% set reaches = 'x >= mean or ' ~ panelscale._is_zero('x - mean', 'coalesce(max_abs, mean)') if at_mean
        else 'x >= ' ~ panelscale._double(options.threshold) %}
    {{ return(dict(
        measured if at_mean else {},
        summary='1 where x ' ~ ('<' if options.below else '>=') ~ ' the threshold, else 0',
        formula='cast(' ~ ('not ' if options.below) ~ '(' ~ reaches ~ ') as double)'
    )) }}
{% endmacro %}


{% macro _step__l2(options) %}
    {{ return({
        'summary': "x / the norm of the row's valid features",
        'scope': 'features',
        'scopes': [],
        'statistics': {'_squares': 'sum(x * x)'},
        'derived': {'norm': 'sqrt(_squares)'},
        'formula': panelscale._divide_by_spread('x', '0', 'norm'),
    }) }}
{% endmacro %}
