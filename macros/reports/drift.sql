{# What scaling_drift compares later months with: a feature's moments, range and deciles in training. #}
{% macro _drift_statistics() %}
    {% set statistics = {'mean': 'avg(x)', 'std': 'stddev_pop(x)', 'min': 'min(x)', 'max': 'max(x)', 'n': 'count(x)'} %}
    {% for k in range(1, 10) %}
        {% do statistics.update({
            'decile_' ~ k: 'min(edge_' ~ k ~ ')', 'share_' ~ k: 'avg(cast(x <= edge_' ~ k ~ ' as int))'
        }) %}
    {% endfor %}
    {{ return({'statistics': statistics}) }}
{% endmacro %}


{# Queries that learn those in each training window, `width` features at a time, as rows of the parameters table. #}
{% macro _drift_queries(panel, relation, width) %}
    {% set deciles, queries = {}, [] %}
    {% for k in range(1, 10) %}
        {% do deciles.update({'edge_' ~ k: '0.' ~ k}) %}
    {% endfor %}
    {% set edges = panelscale._grouped_statistics(
        panelscale._quantiles(deciles, is_fitted=true), 'edges', 'training', ['position'], is_fitted=true
    ) %}
    {% set learned = panelscale._learned(
        panelscale._drift_statistics(), 'training\ninner join ' ~ edges[-1][0] ~ ' using (position)', ['position']
    ) %}
    {% for window in panel.windows %}
        {% for features in panel.features | batch(width) %}
            {% do queries.append(('drift_' ~ (queries | length + 1), panelscale._with(
                panelscale._training_cells(panel, features, [], relation, window) + edges + learned,
                panelscale._as_saved(window, features, {
                    'recipe': 'null', 'steps': 'null', 'position': 1, 'step': "'drift'", 'group_value': 'null',
                })
            ))) %}
        {% endfor %}
    {% endfor %}
    {{ return(queries) }}
{% endmacro %}
