{# The scope gives r, the average rank from 1, among the n valid values. Both engines rank NULL too. #}
{% macro _ranked(summary, formula) %}
    {{ return({
        'summary': summary,
        'ranks': true,
        'ignores_units': true,
        'statistics': {'n': 'count(x)'},
        'formula': 'case when x is not null then ' ~ formula ~ ' end',
    }) }}
{% endmacro %}


{% macro _options__rank() %}
    {{ return({'convention': {'one_of': ['midpoint', 'pandas', 'qlib'], 'default': 'midpoint'}}) }}
{% endmacro %}


{% macro _step__rank(options) %}
    {% set formulas = {'midpoint': '(r - 0.5) / n', 'pandas': 'r / n', 'qlib': '(r / n - 0.5) * 3.46'} %}
    {{ return(panelscale._ranked(formulas[options.convention], formulas[options.convention])) }}
{% endmacro %}


{% macro _options__bucket() %}
    {{ return({'buckets': {'kind': 'integer', 'default': 10, 'between': [2, 10000]}}) }}
{% endmacro %}


{% macro _step__bucket(options) %}
    {# Multiplying first keeps a rank that falls on a boundary exact. #}
    {% set formula = 'cast(floor((r - 0.5) * ' ~ options.buckets ~ ' / n) + 1 as double)' %}
    {{ return(panelscale._ranked('floor((r - 0.5) / n * buckets) + 1', formula)) }}
{% endmacro %}


{% macro _step__gauss_rank(options) %}
    {% set quantile = panelscale._normal_quantile() %}
    {% set ranked = panelscale._ranked('the standard normal quantile of (r - 0.5) / n', quantile.formula) %}
    {# DuckDB's arithmetic is a third quicker where no value is NULL. #}
    {% set p = 'case when x is not null then (r - 0.5) / nullif(n, 0) else 0.5 end' %}
    {{ return(dict(ranked, terms=[{'p': p}] + quantile.terms)) }}
{% endmacro %}
