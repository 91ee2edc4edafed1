{# Stages that leave the maximum-likelihood λ in {guess}.

   Up to a constant, minus the log-likelihood is f(λ) = ln var(y) / 2 - λ * mean(s * u), which is convex.
   Each pass measures f at three nearby points and takes a Newton step. Where that would leave the
   bracket, or is not closing in, it halves the bracket. Most samples need three passes; the rest skip them. #}
{% macro _search_lambda(step, terms, is_signed) %}
    {# Where all values have one sign, shifting u leaves λ alone and keeps exp() near 1. #}
    {% set centred = {
        'passes': [{'statistics': {
            'shift': 'case when (min({x}){over} < 0) = (max({x}){over} < 0) then avg({u}){over} else 0e0 end',
        }}],
        'layers': [{'u': '{u} - {shift}'}],
    } %}
    {% set start = {
        'statistics': {
            'drift': 'avg({s} * {u}){over}',
            'width': 'stddev_pop({s} * {u}){over}',
            'start': 'case when min({x}){over} >= 0 then 0e0 when max({x}){over} < 0 then 2e0 else 1e0 end',
        },
        'derived': [{
            'h': 'least(1e-3 / nullif({width}, 0), 0.5e0)',
            'guess': 'case when {width} > 1e-13 then {start} else 1e0 end',
            'low': '-4e0', 'high': '4e0', 'stride': '99e0',
            'is_done': 'coalesce({width} <= 1e-13, true)',
        }],
    } %}
    {{ return([{'layers': terms}, centred] + panelscale._loop(step, {
        'start': start, 'pass': panelscale._newton_pass(is_signed), 'times': 15, 'reads': ['s', 'u'], 'result': 'guess',
    })) }}
{% endmacro %}


{% macro _newton_pass(is_signed) %}
    {% set statistics = {} %}
    {% for name, lambda in {'before': '{guess} - {h}', 'at': '{guess}', 'after': '{guess} + {h}'}.items() %}
        {% set y = 'case when not {is_done} then ' ~ panelscale._power(lambda, is_signed) ~ ' end' %}
        {% do statistics.update({name: 'ln(nullif(var_pop(' ~ y ~ '){over}, 0)) / 2'}) %}
    {% endfor %}
    {{ return({
        'needed': 'not {is_done}',
        'statistics': statistics,
        'derived': [
            {
                'slope': '({after} - {before}) / (2 * {h}) - {drift}',
                'curve': 'greatest(({after} - 2 * {at} + {before}) / ({h} * {h}), 1e-30)',
            },
            {
                'newton': 'least(greatest({guess} - {slope} / {curve}, -3), 3)',
                'low': 'case when {slope} < 0 then {guess} else {low} end',
                'high': 'case when {slope} > 0 then {guess} else {high} end',
            },
            {
                'is_done': '{slope} is null or abs({newton} - {guess}) < 2e-4 or {high} - {low} < 1e-5',
                'next': 'case\n    when {slope} is null then {guess}'
                    ~ '\n    when abs({newton} - {guess}) < 2e-4 then {newton}'
                    ~ '\n    when {newton} > {low} and {newton} < {high}'
                    ~ ' and ({low} = -4 or {high} = 4 or abs({newton} - {guess}) < {stride} / 2) then {newton}'
                    ~ '\n    else ({low} + {high}) / 2\nend',
            },
            {'stride': 'abs({next} - {guess})', 'guess': '{next}'},
        ],
    }) }}
{% endmacro %}
