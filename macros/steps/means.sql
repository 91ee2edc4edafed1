{# A sum of equal values can round to a mean outside them. Where the difference x - mean is itself
   the result, a later step would blow that up, so the mean is held within the range. #}
{% macro _exact_mean(weight=none) %}
    {% set x, w = panelscale._where_weighted('x', weight), weight and panelscale._named('number', weight) %}
    {% set sums = {
        '_weighted_sum': 'sum(' ~ w ~ ' * ' ~ x ~ ')',
        '_weights': 'sum(case when ' ~ x ~ ' is not null then ' ~ w ~ ' end)',
    } if weight else {'_average': 'avg(x)'} %}
    {{ return({
        'statistics': dict(sums, _least='min(' ~ x ~ ')', _greatest='max(' ~ x ~ ')'),
        'derived': {'mean': 'least(greatest(' ~ sums | join(' / ') ~ ', _least), _greatest)'},
    }) }}
{% endmacro %}


{# What a row needs of a weight, as a step's `needs`. #}
{% macro _weight_needs(weight) %}
    {{ return({panelscale._named('number', weight) ~ ' > 0': 'a positive ' ~ weight} if weight else {}) }}
{% endmacro %}


{% macro _where_weighted(sql, weight) %}
    {{ return('case when ' ~ panelscale._weight_needs(weight) | first ~ ' then ' ~ sql ~ ' end' if weight else sql) }}
{% endmacro %}


{# The step with a weighted mean: a row without a weight enters no statistic, and gets NULL. #}
{% macro _weighted(step, weight) %}
    {{ return(step if not weight else dict(
        step,
        summary=step.summary ~ ', with the mean weighted by ' ~ weight,
        needs=panelscale._weight_needs(weight),
        counted=panelscale._where_weighted('x', weight),
        formula=panelscale._where_weighted(step.formula, weight)
    )) }}
{% endmacro %}
