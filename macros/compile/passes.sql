{# The recipes in lists that have the same features. Each list is compiled on its own. #}
{% macro _by_features(recipes) %}
    {% set lists = {} %}
    {% for recipe in recipes %}
        {% do lists.setdefault(recipe.features | string, []).append(recipe) %}
    {% endfor %}
    {{ return(lists.values() | list) }}
{% endmacro %}


{# Recipes as a list of passes over the cells: {passes, results}.

   A pass is {name, input, unserved, step, nodes}. Its nodes, {step, output, recipe, position}, all read the column
   `input`, and `step` holds the statistics of them all. `results` maps a recipe's name to its last node.
   Recipes that start with the same steps share those nodes. #}
{% macro _passes(recipes) %}
    {% set passes, nodes, results = [], {}, {} %}
    {% for recipe in recipes %}
        {% set walk, tracked = namespace(node={'output': 'x_given'}), panelscale._tracked_from(recipe.steps) %}
        {% for step in recipe.steps %}
            {% set input = walk.node.output %}
            {% set key = [input, step.text, step.terms] | string %}
            {% if key not in nodes %}
                {% set repeats = nodes.values() | selectattr('step.name', 'eq', step.name) | list | length %}
                {% set name = step.name ~ ('_' ~ (repeats + 1) if repeats) %}
                {% set node = {'step': step, 'output': 'x_' ~ name, 'recipe': recipe.name, 'position': loop.index} %}
                {% do nodes.update({key: node}) %}
                {% set joined = namespace(pass=none) %}
                {% for pass in passes
                    if not joined.pass and pass.input == input and panelscale._can_share(pass.step, step) %}
                    {% set joined.pass = pass %}
                    {% do pass.update(name=pass.name ~ '_' ~ name, nodes=pass.nodes + [node], step=dict(
                        pass.step,
                        statistics=dict(pass.step.statistics, **step.statistics),
                        derived=dict(pass.step.derived, **step.derived)
                    )) %}
                {% else %}
                    {% do passes.append({'name': name, 'input': input, 'step': step, 'nodes': [node]}) %}
                {% endfor %}
            {% endif %}
            {% set walk.node = nodes[key] %}
            {% if tracked and loop.index >= tracked %}
                {% do walk.node.update(tracks_unserved=true, reads_unserved=loop.index > tracked) %}
            {% endif %}
        {% endfor %}
        {% do results.update({recipe.name: walk.node}) %}
    {% endfor %}
    {% for pass in passes %}
        {% set is_read = pass.nodes | selectattr('reads_unserved') | list %}
        {% do pass.update(unserved=pass.input ~ '_unserved' if is_read else none) %}
    {% endfor %}
    {{ return({'passes': passes, 'results': results}) }}
{% endmacro %}


{# Simple steps over the same rows take their statistics in one pass, if no name means two things. #}
{% macro _can_share(first, second) %}
    {% for step in [first, second]
        if step.stages or step.terms or step.ranks or step.estimates or step.counts_dates or step.scope == 'fit' %}
        {{ return(false) }}
    {% endfor %}
    {% set taken = dict(first.statistics, **first.derived) %}
    {% for name, sql in dict(second.statistics, **second.derived).items() if taken.get(name, sql) != sql %}
        {{ return(false) }}
    {% endfor %}
    {{ return(
        first.scope == second.scope and first.options.by == second.options.by
        and first.options.window == second.options.window
    ) }}
{% endmacro %}


{# What a step learns from its scope, and a fit saves. A name that starts with _ is only a means to these. #}
{% macro _learned_names(stage) %}
    {% set names = [] %}
    {% for name in stage.statistics | list + stage.get('derived', {}) | list if not name.startswith('_') %}
        {% do names.append(name) %}
    {% endfor %}
    {{ return(names) }}
{% endmacro %}
