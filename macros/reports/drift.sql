{# What scaling_drift compares later months with: a feature's moments, range and deciles in training. #}
{% macro _drift_statistics() %}
    {% set statistics = {'mean': 'avg(x)', 'std': 'stddev_pop(x)', 'min': 'min(x)', 'max': 'max(x)', 'n': 'count(x)'} %}
    {% for k in range(1, 10) %}
        {% do statistics.update({
            'decile_' ~ k: 'min(edge_' ~ k ~ ')',
            'below_' ~ k: 'avg(cast(x < edge_' ~ k ~ ' as int))',
            'share_' ~ k: 'avg(cast(x <= edge_' ~ k ~ ' as int))',
        }) %}
    {% endfor %}
    {{ return({'statistics': statistics}) }}
{% endmacro %}


{# SQL for the PSI of `later` against `training`, which each have the shares below_k and share_k.
   A value that fills more than a decile gets a bin of its own, or all below it would share that bin. #}
{% macro _psi(later, training) %}
    {% set bins = {later: [], training: []} %}
    {% for side, shares in bins.items() %}
        {% set cuts = ['0'] %}
        {% for k in range(1, 10) %}
            {% set is_tie = '{0}.share_{1} - {0}.below_{1} > 0.1'.format(training, k) %}
            {% set below = 'greatest({}.below_{}, {})'.format(side, k, cuts[-1]) %}
            {% set share = side ~ '.share_' ~ k %}
            {% do cuts.extend(['case when ' ~ is_tie ~ ' then ' ~ below ~ ' else ' ~ share ~ ' end', share]) %}
        {% endfor %}
        {% for lower, upper in zip(cuts, cuts[1:] + ['1']) %}
            {% do shares.append('greatest(' ~ upper ~ ' - ' ~ lower ~ ', 1e-4)') %}
        {% endfor %}
    {% endfor %}
    {% set terms = [] %}
    {% for now, before in zip(bins[later], bins[training]) %}
        {% do terms.append('({0}\n    - {1})\n* ln({0}\n    / {1})'.format(now, before)) %}
    {% endfor %}
    {{ return(terms | join('\n+ ')) }}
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
