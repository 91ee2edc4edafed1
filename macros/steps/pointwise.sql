{# Steps that bend or flag each value, with few statistics or none. #}

{% macro _step__log(step) %}
    {{ return({'summary': 'ln x', 'formula': 'case when {x} > 0 then ln({x}) end', 'inverse': 'exp({y})'}) }}
{% endmacro %}


{# ln(1 + a) for a >= 0. The sum 1 + a drops the digits of a tiny a, where the series has them. #}
{% macro _log1p(a) %}
    {{ return('case when ' ~ a ~ ' < 1e-6 then ' ~ a ~ ' * (1 - ' ~ a ~ ' / 2) else ln(1 + ' ~ a ~ ') end') }}
{% endmacro %}


{% macro _step__log1p(step) %}
    {{ return({
        'summary': 'sign(x) * ln(1 + |x|)',
        'formula': 'sign({x}) * ' ~ panelscale._log1p('abs({x})'),
        'inverse': '2 * exp(abs({y}) / 2) * sinh({y} / 2)',
    }) }}
{% endmacro %}


{% macro _step__log_max(step) %}
    {% set logged = panelscale._step__log(step).formula %}
    {{ return({
        'summary': 'ln x / ln max',
        'statistics': {'log_max': 'max(' ~ logged ~ '){over}'},
        'spread': '{log_max}',
        'formula': panelscale._divide_by_spread(logged, '0', '{log_max}'),
        'inverse': 'exp({y} * {log_max})',
    }) }}
{% endmacro %}


{% macro _step__arctan(step) %}
    {{ return({'summary': '2 * arctan(x) / π', 'formula': '2 * atan({x}) / pi()', 'inverse': 'tan({y} * pi() / 2)'}) }}
{% endmacro %}


{% macro _step__binarize(step) %}
    {% set options = panelscale._options(step, {'threshold': {'kind': 'number'}, 'below': {'kind': 'boolean'}}) %}
    {# The mean of 0.1, 0.2 and 0.3 rounds to just above 0.2. #}
    {% set reaches = '{x} >= {threshold}' if options.threshold is not none
        else '{x} >= {mean} or ' ~ panelscale._is_zero('{x} - {mean}', '{mean}') %}
    {{ return({
        'summary': '1 where x ' ~ ('<' if options.below else '>=') ~ ' the threshold, else 0',
        'statistics': {'mean': panelscale._exact_mean()} if options.threshold is none else {},
        'formula': 'cast(' ~ ('not ' if options.below) ~ '(' ~ reaches ~ ') as double)',
    }) }}
{% endmacro %}


{% macro _step__l2(step) %}
    {{ return({
        'summary': "x / the norm of the row's valid features",
        'across_features': true,
        'shared_columns': panelscale._row_norm,
        'formula': panelscale._divide_by_spread('{x}', '0', '{norm}'),
    }) }}
{% endmacro %}


{% macro _row_norm(feature_count) %}
    {% set squares = [] %}
    {% for index in range(feature_count) %}
        {% do squares.append('coalesce({%d} * {%d}, 0)' % (index, index)) %}
    {% endfor %}
    {# Summed in brackets of 50, to stay within the engines' limit on the depth of an expression. #}
    {{ return({'norm': 'sqrt((' ~ squares | batch(50) | map('join', ' + ') | join(') + (') ~ '))'}) }}
{% endmacro %}
