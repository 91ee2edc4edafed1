{# Applying: a fitted step reads its statistics from the parameters table. #}
{% macro _fitted(stage, rows, context, queries) %}
    {% set node = stage.node %}
    {% set parameters = context.parameters or ref('panelscale', 'scaler_parameters') %}
    {% set fold, group = panelscale._quote(node.label ~ '.fold'), panelscale._quote(node.label ~ '.group') %}
    {% set keys = ["coalesce(fold, '') as " ~ fold, 'group_value as ' ~ group] %}
    {% set by = node.step.placeholders.get('by') %}
    {% set match = dict({fold: '_fold'}, **({group: 'cast(' ~ by ~ ' as string)'} if by else {})) %}

    {% set pivoted = [] %}
    {% for sibling in stage.nodes %}
        {% set statistics = panelscale._scope_statistics(sibling.step) | reject('eq', 'r') | list %}
        {% for feature, is_own in panelscale._own_parameters(sibling).items() %}
            {% for name in statistics %}
                {% do pivoted.append(
                    'max(case when ' ~ is_own ~ " and statistic = '" ~ name ~ "' then value end) as "
                        ~ sibling.names[feature][name]
                ) %}
            {% endfor %}
        {% endfor %}
    {% endfor %}
    {% set name = stage.label ~ '_parameters' %}
    {% set source = parameters ~ '\nwhere position = ' ~ node.depth %}
    {% set of_scope = ' and knot is null and group_value is ' ~ ('not null' if by else 'null') %}
    {% do queries.append((name, panelscale._select(keys + pivoted, source ~ of_scope ~ '\ngroup by 1, 2'))) %}
    {% set joined = rows ~ '\nleft join ' ~ name ~ ' on ' ~ panelscale._equal_keys(name, match) %}
    {% if 'r' not in node.step.statistics %}
        {{ return(joined) }}
    {% endif %}

    {% do queries.append((stage.label ~ '_counted', 'select * from ' ~ joined)) %}
    {% for feature, is_own in panelscale._own_parameters(node).items() %}
        {% set knots = source ~ ' and knot is not null and ' ~ is_own %}
        {% do queries.append((
            stage.label ~ '_ranked_' ~ loop.index,
            panelscale._rank_from_knots(queries[-1][0], knots, keys, match, node.names[feature])
        )) %}
    {% endfor %}
    {{ return(queries[-1][0]) }}
{% endmacro %}


{# Feature -> the condition for its rows of the table. Recipes that share the node have equal ones. #}
{% macro _own_parameters(node) %}
    {% set conditions = {} %}
    {% for recipe in node.recipes %}
        {% for feature in recipe.features if feature not in conditions %}
            {% do conditions.update({
                feature: 'recipe = ' ~ panelscale._text(recipe.name) ~ ' and feature = ' ~ panelscale._text(feature)
            }) %}
        {% endfor %}
    {% endfor %}
    {{ return(conditions) }}
{% endmacro %}


{# A value between two knots gets a rank between theirs. Outside the training range it is first or last. #}
{% macro _rank_from_knots(rows, knots, keys, match, names) %}
    {% set following = ' over (partition by fold, group_value order by knot)' %}
    {% set segments = panelscale._select(keys + [
        'knot as _knot', 'value as _rank', 'lead(knot)' ~ following ~ ' as _next_knot',
            'lead(value)' ~ following ~ ' as _next_rank',
    ], knots) %}
    {% set rank %}case
    when _knot is null then 1
    when {x} = _knot then _rank
    when _next_knot is null then {n}
    else _rank + (_next_rank - _rank) * ({x} - _knot) / (_next_knot - _knot)
end as {r}{% endset %}
    {% set table = '(\n    ' ~ panelscale._indent(segments) ~ '\n)' %}
    {% set join = panelscale._asof_join(table, 'knots', match, '_knot', names.x) %}
    {{ return(panelscale._select([rows ~ '.*', rank.format(**names)], rows ~ '\n' ~ join)) }}
{% endmacro %}
