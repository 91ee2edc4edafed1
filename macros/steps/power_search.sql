{# Stages that leave the maximum-likelihood λ in `found`.

   Up to a constant, minus the log-likelihood is f(λ) = ln(variance of y) / 2 - λ * mean(s * u), which is convex.
   Each pass measures f at three nearby points and takes a Newton step. Where that would leave the
   bracket, or is not closing in, it halves the bracket. Most samples need three passes. #}
{% macro _search_lambda(terms, is_signed) %}
    {# Where all values have one sign, shifting u leaves λ alone and keeps exp() near 1. #}
    {% set centred = {
        'statistics': {'lowest': 'min(x)', 'highest': 'max(x)', 'mean_u': 'avg(u)'},
        'derived': {'middle': 'case when (lowest < 0) = (highest < 0) then mean_u else 0e0 end'},
        'terms': [{'u': 'u - middle', 'shift': 'middle'}],
        'replaces': ['u'],
    } %}
    {% set search = {
        'statistics': {'drift': 'avg(s * u)', 'width': 'stddev_pop(s * u)', 'least_x': 'min(x)', 'most_x': 'max(x)'},
        'derived': {
            'h': 'least(1e-3 / nullif(width, 0), 0.5e0)',
            'is_done': 'coalesce(width <= 1e-13, true)',
            'guess': 'case when is_done then 1e0 when least_x >= 0 then 0e0 when most_x < 0 then 2e0 else 1e0 end',
            'low': '-4e0', 'high': '4e0', 'stride': '99e0',
        },
        'repeat': panelscale._newton_pass(is_signed),
        'terms': [{'found': 'guess'}],
    } %}
    {{ return([{'terms': [terms]}, centred, search]) }}
{% endmacro %}


{# A pass takes the `variances` of SQL over the state and the columns that it `reads`, then the values `derived`
   from those in turn, then the `next` state. It is repeated until is_done, at most `times` times. #}
{% macro _newton_pass(is_signed) %}
    {% set variances, f = {}, {} %}
    {% for name, lambda in {'before': 'guess - h', 'at': 'guess', 'after': 'guess + h'}.items() %}
        {% do variances.update({'variance_' ~ name: panelscale._power(lambda, is_signed)}) %}
        {% do f.update({'f_' ~ name: 'ln(nullif(variance_' ~ name ~ ', 0)) / 2'}) %}
    {% endfor %}
    {{ return({
        'times': 15,
        'state': ['guess', 'low', 'high', 'stride', 'is_done', 'h', 'drift'],
        'reads': ['s', 'u'],
        'variances': variances,
        'derived': dict(
            f,
            slope='(f_after - f_before) / (2 * h) - drift',
            curve='greatest((f_after - 2 * f_at + f_before) / (h * h), 1e-30)',
            newton='least(greatest(guess - slope / curve, -3), 3)',
            new_low='case when slope < 0 then guess else low end',
            new_high='case when slope > 0 then guess else high end',
            new_guess='case\n    when slope is null then guess\n    when abs(newton - guess) < 2e-4 then newton'
                ~ '\n    when newton > new_low and newton < new_high'
                ~ '\n        and (new_low = -4 or new_high = 4 or abs(newton - guess) < stride / 2) then newton'
                ~ '\n    else (new_low + new_high) / 2\nend'
        ),
        'next': {
            'guess': 'new_guess', 'low': 'new_low', 'high': 'new_high', 'stride': 'abs(new_guess - guess)',
            'is_done': 'slope is null or abs(newton - guess) < 2e-4 or new_high - new_low < 1e-5',
        },
    }) }}
{% endmacro %}
