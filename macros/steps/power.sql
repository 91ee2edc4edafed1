{# Both transforms are sign * (exp(a * u) - 1) / a, where u is a logarithm of x.
   Box-Cox has a = λ; Yeo-Johnson has a = λ for x >= 0 and a = 2 - λ below. #}

{% macro _step__box_cox(step) %}
    {% set message = "concat('panelscale: ', {where}, ' needs positive values, but ', {feature}, ' holds ', {x}, '. Use yeo_johnson.')" %}
    {% set logged = 'case when {x} <= 0 then ' ~ panelscale._dialect().error.format(message) ~ ' else ln({x}) end' %}
    {{ return(dict(
        panelscale._power_step(step, logged, false),
        summary='(x^λ - 1) / λ',
        inverse='exp(' ~ panelscale._inverse_power('{y}', '{lambda}') ~ ')'
    )) }}
{% endmacro %}


{% macro _step__yeo_johnson(step) %}
    {% set logged = panelscale._inverse_power('abs({y})', 'case when {y} < 0 then 2 - {lambda} else {lambda} end') %}
    {{ return(dict(
        panelscale._power_step(step, panelscale._log1p('abs({x})'), true),
        summary='((1 + x)^λ - 1) / λ for x >= 0, and -((1 - x)^(2 - λ) - 1) / (2 - λ) below',
        inverse=panelscale._step__log1p(step).inverse.format(y='(sign({y}) * ' ~ logged ~ ')')
    )) }}
{% endmacro %}


{% macro _power_step(step, logged, is_signed) %}
    {% set options = panelscale._options(step, {'lambda': {'kind': 'number', 'between': [-3, 3]}}) %}
    {% set definition = {
        'terms': [{'u': logged, 's': 'case when {x} < 0 then -1e0 else 1e0 end' if is_signed else '1e0'}],
        'formula': panelscale._finite(panelscale._power('{lambda}', is_signed)),
    } %}
    {% if options['lambda'] is none %}
        {% do definition.update(
            prepare=panelscale._search_lambda(step, definition.terms, is_signed),
            statistics={'lambda': 'min({guess}){over}'},
            scopes=['by', 'fit']
        ) %}
    {% endif %}
    {{ return(definition) }}
{% endmacro %}


{# x^-3 of a market cap is lost beside the 1 in (x^λ - 1) / λ, and a z-score after it would see equal values.
   Where the next step is blind to shift and scale, the transform is taken of x over its typical size,
   which gives that step the same result in exact arithmetic, and keeps the digits. #}
{% macro _keep_power_digits(step, next) %}
    {% if step.statistics.get('lambda') and next.ignores_units and step.scope == next.scope == 'date'
        and step.options.by in [none, next.options.by] %}
        {% set terms = step.terms[0] %}
        {% set unshifted = 'exp(' ~ panelscale._inverse_power('{y}', '{lambda}') ~ ' + {size})'
            ~ (' - 1' if step.name == 'yeo_johnson') %}
        {% do step.update(
            statistics=dict(step.statistics, size='case when min({x}){over} > 0 then min({shift}){over} else 0e0 end'),
            terms=[dict(terms, u=terms.u ~ ' - {size}')],
            inverse='case when {size} <> 0 then ' ~ unshifted ~ ' else ' ~ step.inverse ~ ' end',
            variant='shifted'
        ) %}
    {% endif %}
{% endmacro %}


{# Where a * u is tiny, exp() - 1 has no digits left, and the series takes over. #}
{% macro _power(lambda, is_signed) %}
    {% set a = '(1 + {s} * (' ~ lambda ~ ' - 1))' if is_signed else '(' ~ lambda ~ ')' %}
    {{ return(
        ('{s} * ' if is_signed else '') ~ 'case when abs(' ~ a ~ ' * {u}) >= 1e-5 then (exp(' ~ a ~ ' * {u}) - 1) / '
            ~ a
        ~ ' else {u} * (1 + ' ~ a ~ ' * {u} / 2) end'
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
