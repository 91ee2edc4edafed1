{# r is the average rank, from 1, and n the number of valid values. Each scope has its own way to {rank}. #}
{% macro _ranked(summary, formula, terms=[]) %}
    {{ return({
        'summary': summary,
        'statistics': {'n': 'count({x}){over}', 'r': '{rank}'},
        'ignores_units': true,
        'terms': terms,
        'formula': formula,
    }) }}
{% endmacro %}


{# Both engines give NULL a rank. #}
{% macro _if_valid(formula) %}
    {{ return('case when {x} is not null then ' ~ formula ~ ' end') }}
{% endmacro %}


{% macro _step__rank(step) %}
    {% set formulas = {'midpoint': '({r} - 0.5) / {n}', 'pandas': '{r} / {n}', 'qlib': '({r} / {n} - 0.5) * 3.46'} %}
    {% set options = panelscale._options(step, {'convention': {'one_of': formulas | list, 'default': 'midpoint'}}) %}
    {% set formula = formulas[options.convention] %}
    {{ return(panelscale._ranked(formula.format(r='r', n='n'), panelscale._if_valid(formula))) }}
{% endmacro %}


{% macro _step__bucket(step) %}
    {% do panelscale._options(step, {'buckets': {'kind': 'integer', 'default': 10, 'between': [2, 10000]}}) %}
    {# Multiplying first keeps a rank that falls on a boundary exact. #}
    {% set formula = 'cast(floor(({r} - 0.5) * {buckets} / {n}) + 1 as double)' %}
    {{ return(panelscale._ranked('floor((r - 0.5) / n * buckets) + 1', panelscale._if_valid(formula))) }}
{% endmacro %}


{% macro _step__gauss_rank(step) %}
    {% set quantile = panelscale._normal_quantile() %}
    {{ return(panelscale._ranked(
        'the standard normal quantile of (r - 0.5) / n',
        quantile.formula,
        [{'p': panelscale._if_valid('({r} - 0.5) / nullif({n}, 0)')}] + quantile.terms
    )) }}
{% endmacro %}
