{# A step is a macro named _step__<name>, and its options are declared by _options__<name>: see docs/design.md. #}

{% macro _linear(summary, measured, centre, spread) %}
    {{ return(dict(
        measured,
        summary=summary,
        centre=centre,
        spread=spread,
        ignores_units=centre != '0',
        formula=panelscale._divide_by_spread('x', centre, spread),
        inverse=centre ~ ' + y * (' ~ spread ~ ')'
    )) }}
{% endmacro %}


{% macro _scaled_mad(options) %}
    {% set measured = panelscale._median_and_mad(options) %}
    {{ return(dict(measured, derived=dict(measured.derived or {}, scaled_mad='1.4826e0 * _mad'))) }}
{% endmacro %}


{% macro _options__zscore() %}
    {{ return({'ddof': {'one_of': [0, 1], 'default': 0}, 'weight': {'kind': 'column'}}) }}
{% endmacro %}


{% macro _step__zscore(options) %}
    {% set x = panelscale._where_weighted('x', options.weight) %}
    {% set mean = panelscale._exact_mean(options.weight) if options.weight else {'statistics': {'mean': 'avg(x)'}} %}
    {% set std = {'_sample_std': 'stddev_samp(' ~ x ~ ')'} if options.ddof else {'std': 'stddev_pop(' ~ x ~ ')'} %}
    {% set derived = dict(mean.derived or {}, **({'std': 'coalesce(_sample_std, 0)'} if options.ddof else {})) %}
    {# 1e9 ± 1e-3 can't be centred to 1e-8 in a DOUBLE. `rounding` tells the dbt test how near it can be. #}
    {% do derived.update(_rounding='1e-12 * abs(mean) / nullif(std, 0)') %}
    {% set measured = {'statistics': dict(mean.statistics, **std), 'derived': derived, 'rounding': '_rounding'} %}
    {{ return(panelscale._weighted(panelscale._linear('(x - mean) / std', measured, 'mean', 'std'), options.weight)) }}
{% endmacro %}


{% macro _step__robust(options) %}
    {% set measured = panelscale._quantiles({'q1': '0.25', 'median': '0.5', 'q3': '0.75'}, options.fit) %}
    {{ return(panelscale._linear('(x - median) / (Q3 - Q1)', measured, 'median', 'q3 - q1')) }}
{% endmacro %}


{% macro _step__minmax(options) %}
    {% set measured = {'statistics': {'min': 'min(x)', 'max': 'max(x)'}} %}
    {{ return(panelscale._linear('(x - min) / (max - min)', measured, 'min', 'max - min')) }}
{% endmacro %}


{% macro _step__mad(options) %}
    {% set measured = panelscale._scaled_mad(options) %}
    {{ return(panelscale._linear('(x - median) / (1.4826 * MAD)', measured, 'median', 'scaled_mad')) }}
{% endmacro %}


{% macro _step__mean_norm(options) %}
    {% set measured = {'statistics': {'mean': 'avg(x)', 'min': 'min(x)', 'max': 'max(x)'}} %}
    {{ return(panelscale._linear('(x - mean) / (max - min)', measured, 'mean', 'max - min')) }}
{% endmacro %}


{% macro _options__demean() %}
    {{ return({'weight': {'kind': 'column'}}) }}
{% endmacro %}


{% macro _step__demean(options) %}
    {% set step = {'summary': 'x - mean', 'centre': 'mean', 'formula': 'x - mean', 'inverse': 'y + mean'} %}
    {{ return(panelscale._weighted(dict(step, **panelscale._exact_mean(options.weight)), options.weight)) }}
{% endmacro %}


{% macro _step__maxabs(options) %}
    {{ return(panelscale._linear('x / max|x|', {'statistics': {'max_abs': 'max(abs(x))'}}, '0', 'max_abs')) }}
{% endmacro %}


{% macro _step__decimal(options) %}
    {# log10 rounds 999.9999999999999 up to 3, so the power below is checked too. #}
    {% set measured = {
        'statistics': {'_largest': 'max(abs(x))'},
        'derived': {
            '_digits': 'floor(log10(nullif(_largest, 0)))',
            'divisor': 'coalesce(pow(10, _digits + cast(pow(10, _digits) <= _largest as int)), 1)',
        },
    } %}
    {{ return(panelscale._linear(
        'x / 10^k, with the smallest k that brings max|x| below 1', measured, '0', 'divisor'
    )) }}
{% endmacro %}
