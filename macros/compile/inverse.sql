{# For `keep`: all that a step's inverse may read. #}
{% macro _for_inverse(step) %}
    {% set names = panelscale._learned_names(step) %}
    {{ return(dict(zip(names, names))) }}
{% endmacro %}


{# Queries that undo a recipe, last step first. `rows` has y, the `kept` columns and those that _for_inverse keeps.
   The last query has y in the feature's own units. #}
{% macro _inverse_queries(recipe, rows, kept) %}
    {% set queries = [] %}
    {% set passes = panelscale._passes([recipe]).passes %}
    {% set carried = [] %}
    {% for pass in passes %}
        {% for name in panelscale._for_inverse(pass.step) %}
            {% do carried.append(pass.nodes[0].output ~ '_' ~ name) %}
        {% endfor %}
    {% endfor %}
    {% for pass in passes | reverse %}
        {% set names = [] %}
        {% for name in panelscale._for_inverse(pass.step) %}
            {% do names.append(pass.nodes[0].output ~ '_' ~ name ~ ' as ' ~ name) %}
        {% endfor %}
        {% set source = panelscale._select(['*'] + names, queries[-1][0] if queries else rows) %}
        {% do queries.append(('before_' ~ pass.name, panelscale._select(
            kept + carried + [pass.step.inverse ~ ' as y'], panelscale._bracketed(source)
        ))) %}
    {% endfor %}
    {{ return(queries) }}
{% endmacro %}


{# For a recipe of fitted, linear steps, a query of (feature, centre, slope): scaled = (x - centre) * slope. #}
{% macro _fitted_line(recipe, parameters, fold) %}
    {% set queries = [] %}
    {% for step in recipe.steps | reverse %}
        {% set saved = panelscale._select(
            ['feature'] + panelscale._saved_statistics(step),
            panelscale._saved_rows(parameters, recipe.name, loop.revindex)
                ~ " and coalesce(fold, '') = " ~ panelscale._text(fold) ~ '\ngroup by feature'
        ) %}
        {% set slope = 'case when ' ~ panelscale._is_zero(step.spread, step.centre) ~ ' then 0 else slope / ('
            ~ step.spread ~ ') end' if step.spread else 'slope' %}
        {% do queries.append(('before_step_' ~ loop.revindex, panelscale._select(
            ['feature', step.inverse ~ ' as y', slope ~ ' as slope'],
            panelscale._bracketed(saved) ~ (
                '\ninner join ' ~ queries[-1][0] ~ ' using (feature)' if queries
                else '\ncross join (select 0e0 as y, 1e0 as slope)'
            )
        ))) %}
    {% endfor %}
    {{ return(panelscale._with(queries, 'select feature, y as centre, slope from ' ~ queries[-1][0])) }}
{% endmacro %}
