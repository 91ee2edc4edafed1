{# One pass over `rows`, whose x is its input: {queries, last, columns}.
   `columns` maps each output to SQL over the query `last`. `keep` is as for _chain. #}
{% macro _pass_queries(pass, rows, context, keep=none) %}
    {% set step = pass.step %}
    {% set queries = panelscale._fitted_queries(pass.nodes[0], pass.name, rows, context) if step.scope == 'fit'
        else panelscale._stage_queries(step.stages + [step], step, pass.name, rows, context) %}
    {% set columns = {} %}
    {% for node in pass.nodes %}
        {% set value = panelscale._where_scoped(
            node.step, node.step.formula, panelscale._group_of(node.step), context.has_universe
        ) %}
        {% do columns.update(panelscale._with_unserved(node, value, context.has_universe)) %}
        {% for name, sql in (keep(node.step) if keep else {}).items() %}
            {% do columns.update({node.output ~ '_' ~ name: sql}) %}
        {% endfor %}
    {% endfor %}
    {{ return({'queries': queries, 'last': queries[-1][0] if queries else rows, 'columns': columns}) }}
{% endmacro %}


{# Recipes with the same features as one chain of queries over the query `cells`: {queries, last, results}.

   The query `last` has the columns `keys`, and for each recipe the column results[name].output.
   `keep` is a macro that gives, for a step, further name -> SQL to keep as <output>_<name>. #}
{% macro _chain(recipes, keys, context, keep=none) %}
    {% set plan = panelscale._passes(recipes) %}
    {% set queries, live = [], {'x_given': 'x'} %}
    {% set outputs = plan.passes | sum(attribute='nodes', start=[]) | map(attribute='output') | list + ['x_given'] %}
    {% set results = plan.results.values() | map(attribute='output') | list %}
    {% for first in plan.passes[:1] if first.step.reads_given %}
        {% do queries.append(('with_given', 'select *, x as x_given from cells')) %}
    {% endfor %}
    {% for pass in plan.passes %}
        {% set step = panelscale._pass_queries(pass, queries[-1][0] if queries else 'cells', context, keep) %}
        {% set later = plan.passes[loop.index + 1:] | map(attribute='input') | list
            + (['x_given'] if plan.passes[loop.index:] | selectattr('step.reads_given') | list else []) %}
        {% set available, selected = dict(live, **step.columns), {} %}
        {% do live.clear() %}
        {% for name, sql in available.items() if name in results + later or name not in outputs %}
            {% do selected.update({name: sql}) %}
            {% do live.update({name: name}) %}
        {% endfor %}
        {% for next in plan.passes[loop.index:loop.index + 1] %}
            {% do selected.update(x=available[next.input]) %}
            {% do selected.update(unserved=available[next.unserved]) if next.unserved %}
        {% endfor %}
        {% do queries.extend(step.queries + [
            ('after_' ~ pass.name, panelscale._select(keys + panelscale._aliased(selected), step.last))
        ]) %}
    {% endfor %}
    {{ return({'queries': queries, 'last': queries[-1][0] if queries else 'cells', 'results': plan.results}) }}
{% endmacro %}


{# For `keep`: how far rounding may move a z-score's mean. #}
{% macro _rounding(step) %}
    {{ return({'rounding': step.rounding} if step.rounding and step.scope == 'date' else {}) }}
{% endmacro %}


{# The names of the columns beside a node's output that its profile reads, each as <output>_<name>. #}
{% macro _profiled_extras(node) %}
    {{ return(panelscale._rounding(node.step) | list + (['unserved'] if node.tracks_unserved else [])) }}
{% endmacro %}
