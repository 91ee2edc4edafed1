{# Not a transformation: the training distribution that scaling_drift compares later months with. #}
{% macro _drift_reference() %}
    {% set step = {
        'name': 'drift', 'text': 'drift', 'where': 'drift', 'scope': 'fit', 'given': {'fit': true},
        'options': {}, 'placeholders': {}, 'groups': [], 'numbers': [], 'prepare': [],
    } %}
    {% set deciles = {} %}
    {% set statistics = dict(
        panelscale._step__zscore({'given': {}, 'options': {}}).statistics, **panelscale._step__minmax({}).statistics
    ) %}
    {% for template in panelscale._quantiles([0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9], step) %}
        {% set edge = '{edge_' ~ loop.index ~ '}' %}
        {% do deciles.update({edge[1:-1]: template}) %}
        {% do statistics.update({
            'decile_' ~ loop.index: 'min(' ~ edge ~ '){over}',
            'share_' ~ loop.index: 'avg(cast({x} <= ' ~ edge ~ ' as int)){over}',
        }) %}
    {% endfor %}
    {% do step.prepare.append({'passes': [{'statistics': deciles}]}) %}
    {{ return(dict(step, statistics=statistics)) }}
{% endmacro %}
