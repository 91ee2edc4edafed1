{# One step as a single expression over window functions, for a select list.
   `x` is any DOUBLE expression, and `group` the SQL of a group column. `context` is as in scopes.sql. #}
{% macro _inline(step, x, context, group=none) %}
    {% if not panelscale._is_one_expression(step) %}
        {% do panelscale._refuse(step.where ~ ' needs more than one expression. Use the macro scale, or a recipe.') %}
    {% endif %}
    {% set scope = panelscale._scope(dict(step, options={'by': none}), context, group) %}
    {% set names = {'x': x, '_group': group} %}
    {% for name, aggregate in step.statistics.items() %}
        {% set sql = panelscale._spelled_out(aggregate, {'x': x}) ~ ' over ' ~ panelscale._window_of(scope) %}
        {% do names.update({name: '(' ~ sql ~ ')' if name == '_quantiles' else sql}) %}
    {% endfor %}
    {% do names.update(r='(' ~ panelscale._average_rank(x, scope.partition, scope.frame) ~ ')') if step.ranks %}
    {% for name, sql in step.derived.items() %}
        {% do names.update({name: '(' ~ panelscale._spelled_out(sql, names) ~ ')'}) %}
    {% endfor %}

    {# Terms are used many times, so they become lambda arguments. #}
    {% set terms = [] %}
    {% for layer in step.terms %}
        {% for name, sql in layer.items() %}
            {% do terms.append(('_' ~ name, sql)) %}
            {% do names.update({name: '_' ~ name}) %}
        {% endfor %}
    {% endfor %}
    {% set formula = panelscale._where_scoped(step, panelscale._let(terms, step.formula), group and '_group') %}
    {{ return(panelscale._spelled_out(formula, names)) }}
{% endmacro %}


{% macro _is_one_expression(step) %}
    {{ return(not (step.stages or step.estimates or step.counts_dates or step.scope in ['fit', 'features'])) }}
{% endmacro %}


{# A single expression has no query to hold a step's names, so each is replaced by its SQL. Functions are left. #}
{% macro _spelled_out(sql, names) %}
    {% set marked = namespace(sql=sql.replace('(', '(\x00')) %}
    {% for mark in ')[], \n' %}
        {% set marked.sql = marked.sql.replace(mark, '\x00' ~ mark ~ '\x00') %}
    {% endfor %}
    {% set words = [] %}
    {% for word in marked.sql.split('\x00') %}
        {% do words.append(names.get(word, word)) %}
    {% endfor %}
    {{ return(words | join) }}
{% endmacro %}
