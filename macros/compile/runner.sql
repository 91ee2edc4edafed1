{# What panelscale/runner.py asks for. It runs each stage of each pass as a query of its own, over cells that it makes
   from Arrow and numbers itself: by `cell`, by `section` (feature and date), by `series` (feature and symbol) and by
   `row_id`. A stage's columns are added to the cells, and those of the last are the pass's outputs. #}
{% macro _runner_passes(recipes, has_universe) %}
    {% set plan, passes = panelscale._passes(recipes), [] %}
    {% for pass in plan.passes %}
        {% set step, output = pass.step, pass.nodes[0].output %}
        {% set needs_ranks = step.ranks is true and step.scope == 'date' and not step.options.by %}
        {% set context = {
            'section': ['section'], 'series': ['series'], 'row': ['row_id'], 'order': 'date_number',
            'has_universe': has_universe, 'parameters': 'parameters',
            'is_grouped': true, 'is_supplied': needs_ranks or step.estimates,
        } %}
        {% set zscore = step.estimates and panelscale._passes([
            {'name': 'zscore', 'steps': [panelscale._parse_step('zscore', step.where)]}
        ]).passes[0] %}
        {% do passes.append({
            'queries': panelscale._runner_queries(pass, context),
            'input': pass.input,
            'output': output,
            'scope': step.scope,
            'reach': step.reach or 0,
            'needs_ranks': needs_ranks,
            'em': none if not zscore else {
                'zscore_queries': panelscale._runner_queries(zscore, context),
                'tolerance': step.options.tolerance,
                'recipes': plan.results.items() | selectattr('1.output', 'eq', output) | map('first') | list,
            },
        }) %}
    {% endfor %}
    {{ return(passes) }}
{% endmacro %}


{% macro _runner_queries(pass, context) %}
    {% set step, queries = pass.step, [] %}
    {% for stage in step.stages if step.scope != 'fit' %}
        {% set staged = panelscale._stage_queries([stage], step, pass.name, 'cells', context) %}
        {% set terms = stage.terms | map('list') | sum(start=['cell']) %}
        {% do queries.append({
            'sql': panelscale._with(staged, panelscale._select(terms, staged[-1][0])), 'replaces': stage.replaces or [],
        }) %}
    {% endfor %}

    {# The three default recipes run as window functions, which DuckDB does fastest over a table of its own.
       Grouping and joining is quicker for the rest. #}
    {% set is_windowed = pass.input == 'x_given'
        and pass.nodes | selectattr('step.text', 'in', panelscale._plain_steps()) | list == pass.nodes %}
    {% set last = panelscale._pass_queries(
        dict(pass, step=dict(step, stages=[])), 'loaded' if is_windowed else 'cells',
        dict(context, is_grouped=not is_windowed), keep=panelscale._rounding
    ) %}
    {% set outputs = panelscale._select(['cell'] + panelscale._aliased(last.columns), last.last) %}
    {{ return(queries + [{
        'sql': ('create temp table loaded as select cell, section::int as section, x from cells;\n' if is_windowed)
            ~ panelscale._with(last.queries, outputs),
        'replaces': [],
    }]) }}
{% endmacro %}
