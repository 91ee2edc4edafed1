{# What panelscale/runner.py asks for. It runs each pass as a query of its own, over cells that it makes from Arrow
   and numbers itself: by `cell`, by `section` (feature and date), by `series` (feature and symbol) and by `row_id`. #}
{% macro _runner_passes(recipes, has_universe) %}
    {% set plan, passes = panelscale._passes(recipes), [] %}
    {% for pass in plan.passes %}
        {% set step = pass.step %}
        {% set query = panelscale._runner_query(pass, has_universe) %}
        {% set zscore = step.estimates and panelscale._passes([
            {'name': 'zscore', 'steps': [panelscale._parse_step('zscore', step.where)]}
        ]).passes[0] %}
        {% do passes.append({
            'sql': query.sql,
            'input': pass.input,
            'outputs': query.outputs,
            'scope': step.scope,
            'reach': step.reach or 0,
            'needs_ranks': query.needs_ranks,
            'zscore_sql': panelscale._runner_query(zscore, has_universe).sql if zscore else none,
            'tolerance': step.options.get('tolerance'),
            'recipes': plan.results.items() | selectattr('1.output', 'eq', pass.nodes[0].output) | map('first') | list,
        }) %}
    {% endfor %}
    {{ return(passes) }}
{% endmacro %}


{% macro _runner_query(pass, has_universe) %}
    {% set step = pass.step %}
    {% set needs_ranks = step.ranks is true and step.scope == 'date' and not step.options.by %}
    {# The three default recipes run as window functions. Grouping and joining is quicker for the rest. #}
    {% set defaults = pass.nodes | selectattr('step.text', 'in', ['zscore(ddof=0)', 'robust', 'minmax']) | list %}
    {% set compiled = panelscale._pass_queries(pass, 'cells', {
        'section': ['section'], 'series': ['series'], 'row': ['row_id'], 'order': 'date_number',
        'has_universe': has_universe, 'parameters': 'parameters',
        'is_grouped': pass.input != 'x_given' or defaults != pass.nodes, 'is_supplied': needs_ranks or step.estimates,
    }, keep=panelscale._rounding) %}
    {% set selected = panelscale._select(['cell'] + panelscale._aliased(compiled.columns), compiled.last) %}
    {{ return({
        'sql': panelscale._with(compiled.queries, selected),
        'outputs': compiled.columns | list,
        'needs_ranks': needs_ranks,
    }) }}
{% endmacro %}
