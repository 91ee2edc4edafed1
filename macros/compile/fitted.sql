{# Applying a fit: queries that give `rows` a step's statistics from the parameters table. #}
{% macro _fitted_queries(node, name, rows, context) %}
    {% set step, group = node.step, panelscale._group_of(node.step) %}
    {% set keys = ['feature as _feature', "coalesce(fold, '') as _fold", 'group_value as _group'] %}
    {% set match = dict({'_feature': 'feature', '_fold': 'fold'}, **({'_group': group} if group else {})) %}
    {% set saved = panelscale._saved_rows(context.parameters, node.recipe, node.position) %}
    {% set parameters = panelscale._select(
        keys + panelscale._saved_statistics(step), saved ~ ' and knot is null\ngroup by 1, 2, 3'
    ) %}
    {% set table = name ~ '_parameters' %}
    {% set joined = 'select * from ' ~ rows ~ '\nleft join ' ~ table ~ ' on ' ~ panelscale._equal_keys(table, match) %}
    {% set queries = [(table, parameters), (name ~ '_joined', joined)] %}
    {% if step.ranks %}
        {% set following = ' over (partition by feature, fold, group_value order by knot)' %}
        {% do queries.append((name ~ '_knots', panelscale._select(keys + [
            'knot',
            'value as knot_rank',
            'lead(knot)' ~ following ~ ' as next_knot',
            'lead(value)' ~ following ~ ' as next_rank',
        ], saved ~ ' and knot is not null'))) %}
        {% do queries.append((name ~ '_ranked', panelscale._select(
            [name ~ '_joined.*', panelscale._rank_between_knots() ~ ' as r'],
            name ~ '_joined\n' ~ panelscale._asof_join(name ~ '_knots', 'knots', match, 'knot', 'x')
        ))) %}
    {% endif %}
    {{ return(panelscale._with_terms(queries, step.terms, name, rows)) }}
{% endmacro %}


{% macro _saved_rows(parameters, recipe, position) %}
    {{ return(parameters ~ '\nwhere recipe = ' ~ panelscale._text(recipe) ~ ' and position = ' ~ position) }}
{% endmacro %}


{# Aggregates that turn a stage's rows of the parameters table into a column each.
   A name that ends in _, to keep clear of a keyword, is saved without it. #}
{% macro _saved_statistics(stage) %}
    {% set columns = [] %}
    {% for name in panelscale._learned_names(stage) %}
        {% do columns.append("max(case when statistic = '" ~ name.rstrip('_') ~ "' then value end) as " ~ name) %}
    {% endfor %}
    {{ return(columns) }}
{% endmacro %}


{# A value between two knots gets a rank between theirs. Outside the training range it is first or last. #}
{% macro _rank_between_knots() -%}
case
    when knot is null then 1
    when x = knot then knot_rank
    when next_knot is null then n
    else knot_rank + (next_rank - knot_rank) * (x - knot) / (next_knot - knot)
end
{%- endmacro %}
