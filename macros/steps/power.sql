{# Both transforms are s * (exp(a * u) - 1) / a, where s is the sign of x and u a logarithm of it.
   Box-Cox has a = λ; Yeo-Johnson has a = λ for x >= 0 and a = 2 - λ below. #}

{% macro _options__box_cox() %}
    {{ return({'lambda': {'kind': 'number', 'between': [-3, 3]}}) }}
{% endmacro %}


{% macro _step__box_cox(options) %}
    {% set message = 'concat(' ~ panelscale._text('panelscale: ' ~ options.where ~ ' needs positive values, but ')
        ~ ",\n        feature, ' holds ', x, '. Use yeo_johnson.')" %}
    {% set lambda = 'lambda_' if options['lambda'] is none else panelscale._double(options['lambda']) %}
    {{ return(panelscale._power_step({
        'summary': '(x^λ - 1) / λ',
        'logarithm': 'case\n    when x <= 0 then ' ~ panelscale._dialect().error.format(message)
            ~ '\n    else ln(x)\nend',
        'inverse': 'exp(' ~ panelscale._inverse_power('y', lambda) ~ ')',
    }, lambda, is_signed=false)) }}
{% endmacro %}


{% macro _options__yeo_johnson() %}
    {{ return(panelscale._options__box_cox()) }}
{% endmacro %}


{% macro _step__yeo_johnson(options) %}
    {% set lambda = 'lambda_' if options['lambda'] is none else panelscale._double(options['lambda']) %}
    {% set u = panelscale._inverse_power('abs(y)', 'case when y < 0 then 2 - ' ~ lambda ~ ' else ' ~ lambda ~ ' end') %}
    {{ return(panelscale._power_step({
        'summary': '((1 + x)^λ - 1) / λ for x >= 0, and -((1 - x)^(2 - λ) - 1) / (2 - λ) below',
        'logarithm': panelscale._log1p('abs(x)'),
        'inverse': panelscale._signed_expm1('(sign(y) * ' ~ u ~ ')'),
    }, lambda, is_signed=true)) }}
{% endmacro %}


{% macro _power_step(transform, lambda, is_signed) %}
    {% set terms = {'u': transform.logarithm, 's': 'case when x < 0 then -1e0 else 1e0 end' if is_signed else '1e0'} %}
    {% set given = {
        'summary': transform.summary,
        'terms': [terms],
        'formula': panelscale._finite(panelscale._power(lambda, is_signed)),
        'inverse': transform.inverse,
    } %}
    {% if lambda != 'lambda_' %}
        {{ return(given) }}
    {% endif %}

    {# x^-3 of a market cap is lost beside the 1 in (x^λ - 1) / λ, and a z-score after it would see equal values.
       Where the next step is blind to shift and scale, the transform is taken of x over its typical size,
       which gives that step the same result in exact arithmetic, and keeps the digits. #}
    {% set resized = {
        'statistics': {'lambda_': 'min(found)', '_least': 'min(x)', '_shift': 'min(shift)'},
        'derived': {'log_size': 'case when _least > 0 then _shift else 0e0 end'},
        'terms': [dict(terms, u=terms.u ~ ' - log_size')],
        'inverse': 'case when log_size <> 0 then exp(' ~ panelscale._inverse_power('y', lambda) ~ ' + log_size)'
            ~ (' - 1' if is_signed) ~ ' else ' ~ transform.inverse ~ ' end',
    } %}
    {{ return(dict(
        given,
        scopes=['by', 'fit'],
        replaces=terms | list,
        stages=panelscale._search_lambda(terms, is_signed),
        is_sensitive=true,
        statistics={'lambda_': 'min(found)'},
        if_units_are_ignored=resized
    )) }}
{% endmacro %}


{# Where a * u is tiny, exp() - 1 has no digits left, and the series takes over. #}
{% macro _power(lambda, is_signed) %}
    {% set a = '(1 + s * (' ~ lambda ~ ' - 1))' if is_signed else '(' ~ lambda ~ ')' %}
    {{ return(
        ('s * ' if is_signed else '') ~ 'case\n    when abs(' ~ a ~ ' * u) >= 1e-5'
        ~ '\n        then (exp(' ~ a ~ ' * u) - 1) / ' ~ a
        ~ '\n    else u * (1 + ' ~ a ~ ' * u / 2)\nend'
    ) }}
{% endmacro %}


{# u, given (exp(a * u) - 1) / a. NULL outside the transform's range. #}
{% macro _inverse_power(y, a) %}
    {% set z = '(' ~ a ~ ') * ' ~ y %}
    {{ return(
        '(case when abs(' ~ z ~ ') < 1e-6 then ' ~ y ~ ' * (1 - ' ~ z ~ ' / 2)'
        ~ ' when ' ~ z ~ ' > -1 then ln(1 + ' ~ z ~ ') / (' ~ a ~ ') end)'
    ) }}
{% endmacro %}
