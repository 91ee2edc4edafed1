{# Not a transformation: the training distribution that scaling_drift compares later months with. #}
{% macro _drift_reference() %}
    {% set deciles = {} %}
    {% set statistics = dict(
        panelscale._step__zscore({'given': {}, 'options': {}}).statistics, **panelscale._step__minmax({}).statistics
    ) %}
    {% for template in panelscale._quantiles([0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9]) %}
        {% set edge = '{edge_' ~ loop.index ~ '}' %}
        {% do deciles.update({edge[1:-1]: template}) %}
        {% do statistics.update({
            'decile_' ~ loop.index: 'min(' ~ edge ~ '){over}',
            'share_' ~ loop.index: 'avg(cast({x} <= ' ~ edge ~ ' as int)){over}',
        }) %}
    {% endfor %}
    {{ return({
        'name': 'drift', 'text': 'drift', 'where': 'drift', 'scope': 'fit', 'options': {}, 'placeholders': {},
        'groups': [], 'numbers': [], 'prepare': [{'passes': [{'statistics': deciles}]}], 'statistics': statistics,
    }) }}
{% endmacro %}
