{% macro _fill(summary, value, measured={}) %}
    {{ return(dict(
        measured,
        summary='where x is missing, ' ~ summary,
        fills=true,
        scopes=['by', 'fit'] if measured else [],
        formula='coalesce(x, ' ~ value ~ ')'
    )) }}
{% endmacro %}


{% macro _step__fill_mean(options) %}
    {{ return(panelscale._fill('the mean', 'mean', panelscale._exact_mean())) }}
{% endmacro %}


{% macro _step__fill_median(options) %}
    {{ return(panelscale._fill('the median', 'median', panelscale._quantiles({'median': '0.5'}, options.fit))) }}
{% endmacro %}


{% macro _options__fill_value() %}
    {{ return({'value': {'kind': 'number', 'default': 0}}) }}
{% endmacro %}


{% macro _step__fill_value(options) %}
    {{ return(panelscale._fill('a constant', panelscale._double(options.value))) }}
{% endmacro %}


{% macro _options__fill_last() %}
    {{ return({'limit': {'kind': 'integer', 'default': 12, 'between': [1, 100000]}}) }}
{% endmacro %}


{# The limit counts the panel's dates, so a value doesn't outlive a long suspension. #}
{% macro _step__fill_last(options) %}
    {% set measured = {'statistics': {'last_valid': panelscale._dialect().last_valid}} %}
    {{ return(dict(
        panelscale._fill("the symbol's last valid value", 'last_valid', measured),
        scope='window', scopes=[], reach=options.limit, counts_dates=true
    )) }}
{% endmacro %}


{% macro _options__fill_em() %}
    {{ return({'tolerance': {'kind': 'number', 'default': 1e-4, 'between': [1e-14, 1]}}) }}
{% endmacro %}


{# EM gives each cell an `estimate` of its z-score. This step takes that back to the input's units. #}
{% macro _step__fill_em(options) %}
    {% set mean = panelscale._exact_mean() %}
    {% set measured = dict(mean, statistics=dict(mean.statistics, std='stddev_pop(x)')) %}
    {{ return(dict(
        panelscale._fill("its conditional mean given the row's other features", 'mean + std * estimate', measured),
        scopes=[], estimates=true
    )) }}
{% endmacro %}


{% macro _step__is_missing(options) %}
    {{ return({'summary': '1 where x is missing, else 0', 'fills': true, 'formula': 'cast(x is null as double)'}) }}
{% endmacro %}
