{% macro _fill(summary, value, statistics={}) %}
    {{ return({
        'summary': 'where x is missing, ' ~ summary,
        'fills': true,
        'scopes': ['by', 'fit'] if statistics else [],
        'statistics': statistics,
        'formula': 'coalesce({x}, ' ~ value ~ ')',
    }) }}
{% endmacro %}


{% macro _step__fill_mean(step) %}
    {{ return(panelscale._fill('the mean', '{mean}', {'mean': panelscale._exact_mean()})) }}
{% endmacro %}


{% macro _step__fill_median(step) %}
    {{ return(panelscale._fill('the median', '{median}', {'median': panelscale._quantiles([0.5], step)[0]})) }}
{% endmacro %}


{% macro _step__fill_value(step) %}
    {% do panelscale._options(step, {'value': {'kind': 'number', 'default': 0}}) %}
    {{ return(panelscale._fill('a constant', '{value}')) }}
{% endmacro %}


{# The limit counts the panel's dates, so a value doesn't outlive a long suspension. #}
{% macro _step__fill_last(step) %}
    {% set options = panelscale._options(step, {'limit': {'kind': 'integer', 'default': 12, 'between': [1, 100000]}}) %}
    {{ return(dict(
        panelscale._fill("the symbol's last valid value", '{last}', {'last': panelscale._dialect().last_valid}),
        scope='window', scopes=[], reach=options.limit, counts_dates=true
    )) }}
{% endmacro %}


{# The model em_filled works on z-scores. This step joins its results, and takes them back to the input's units. #}
{% macro _step__fill_em(step) %}
    {% do panelscale._options(step, {'tolerance': {'kind': 'number', 'default': 1e-4, 'between': [1e-14, 1]}}) %}
    {% set statistics = {'mean': panelscale._exact_mean(), 'std': 'stddev_pop({x}){over}'} %}
    {{ return(dict(
        panelscale._fill("its conditional mean given the row's other features", '{mean} + {std} * {filled}[{index}]',
            statistics),
        scopes=[], across_features=true
    )) }}
{% endmacro %}


{% macro _step__is_missing(step) %}
    {{ return({'summary': '1 where x is missing, else 0', 'fills': true, 'formula': 'cast({x} is null as double)'}) }}
{% endmacro %}
