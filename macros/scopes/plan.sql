{# Recipes as a tree of steps, flattened so that parents come first. Recipes that start alike share nodes.
   A node is {step, label, depth, inputs, outputs, recipes}; inputs and outputs map a feature to a column.
   Returns the nodes, and each recipe's last node by recipe name. #}
{% macro _plan(recipes) %}
    {% set nodes, last, labels = {}, {}, [] %}
    {% for recipe in recipes %}
        {% set walk = namespace(path='', node=none) %}
        {% for step in recipe.steps %}
            {% set walk.path = walk.path ~ '/' ~ step.text ~ step.variant
                ~ (recipe.features if step.across_features else '') %}
            {% if walk.path not in nodes %}
                {% do labels.append(step.name) %}
                {% set repeat = labels.count(step.name) %}
                {% do nodes.update({walk.path: {
                    'step': step, 'label': step.name ~ ('_' ~ repeat if repeat > 1 else ''), 'depth': loop.index,
                    'inputs': {}, 'outputs': {}, 'recipes': [],
                }}) %}
            {% endif %}
            {% set node = nodes[walk.path] %}
            {% do node.recipes.append(recipe) %}
            {% for feature in recipe.features if feature not in node.inputs %}
                {% do node.inputs.update({
                    feature: walk.node.outputs[feature] if walk.node else panelscale._quote(feature)
                }) %}
                {% do node.outputs.update({feature: panelscale._quote(feature ~ ':' ~ node.label)}) %}
            {% endfor %}
            {% set walk.node = node %}
        {% endfor %}
        {% do last.update({recipe.name: walk.node}) %}
    {% endfor %}
    {{ return({'nodes': nodes.values() | sort(attribute='depth'), 'last': last}) }}
{% endmacro %}


{# A node as stages of plain SQL. A stage is {label, node, scope, partition, passes, layers}:
   each pass is {statistics, derived} over the partitions where it is `needed`, and each layer is a list
   of row-level columns.
   `context` gives the key columns, and says whether statistics may be grouped and joined back. #}
{% macro _stages(node, context) %}
    {% set step = node.step %}
    {% set statistics = dict(panelscale._scope_statistics(step)) %}
    {# A rank belongs to a row, not to a group, so it stays a window function. #}
    {% set ranks = [{'r': statistics.pop('r')}] if 'r' in statistics and step.scope == 'date' else [] %}
    {% set final = {
        'shared': step.shared_columns(node.inputs | length) if step.shared_columns else {},
        'passes': [panelscale._last_pass(step, statistics, context)] if statistics else [],
        'layers': ranks + step.terms + [{'result': panelscale._scope_formula(step, context)}],
    } %}
    {% do node.update(names={}) %}
    {% for feature, column in node.inputs.items() %}
        {% do node.names.update({feature: dict(
            {'feature': panelscale._text(feature), 'where': panelscale._text(step.where)},
            x=column, index=loop.index, filled=panelscale._quote(node.label ~ '.filled'), **step.placeholders
        )}) %}
    {% endfor %}

    {% set stages = [] %}
    {% for template in ([] if step.scope == 'fit' else step.prepare) + [final] %}
        {% set stage = panelscale._scope(step, template.get('by'), context) %}
        {% do stage.update(label=node.label ~ ('' if loop.last else '_part_' ~ loop.index), node=node) %}
        {% do stage.update(nodes=[node], passes=[], layers=[]) %}
        {% do stage.layers.append(panelscale._bind_shared(node, stage, template.shared)) if template.shared %}
        {% for pass in template.get('passes', []) %}
            {% set needed = [] %}
            {% for names in node.names.values() if pass.needed %}
                {% do needed.append(pass.needed.format(**names)) %}
            {% endfor %}
            {% set statistics = panelscale._bind(node, stage, pass.statistics) %}
            {% set derived = [] %}
            {% for layer in pass.get('derived', []) %}
                {% do derived.append(panelscale._bind(node, stage, layer)) %}
            {% endfor %}
            {% do stage.passes.append({'needed': needed, 'statistics': statistics, 'derived': derived}) %}
        {% endfor %}
        {% for layer in template.get('layers', []) %}
            {% do stage.layers.append(panelscale._bind(node, stage, layer)) %}
        {% endfor %}
        {% do stages.append(stage) %}
    {% endfor %}
    {{ return(stages) }}
{% endmacro %}


{% macro _last_pass(step, statistics, context) %}
    {% if step.scope == 'fit' %}
        {{ return({'statistics': {}.fromkeys(statistics, 'fitted')}) }}
    {% endif %}
    {# Several quantiles are items of one list. Spark would work out a window's list once for each. #}
    {% set aggregates, items = {}, {} %}
    {% for name, template in statistics.items() %}
        {% set item = not context.grouped and modules.re.fullmatch('[(](.*[{]over[}])[)](\\[\\d])', template) %}
        {% do aggregates.update({'quantiles': item[1]} if item else {name: template}) %}
        {% do items.update({name: '{quantiles}' ~ item[2]}) if item %}
    {% endfor %}
    {{ return({'statistics': aggregates, 'derived': [items] | select | list}) }}
{% endmacro %}


{# Fills templates in for each feature, as "sql as column". Later templates see these columns by name. #}
{% macro _bind(node, stage, templates) %}
    {% set mark = panelscale._dialect().quote %}
    {% set versions = node.setdefault('versions', []) %}
    {% do versions.extend(templates) %}
    {% set columns = [] %}
    {% for feature, names in node.names.items() %}
        {% set output = node.outputs[feature] %}
        {% set bound = {} %}
        {% for name, template in templates.items() %}
            {% set version = versions.count(name) %}
            {% set column = output if name == 'result'
                else output[:-1] ~ '.' ~ name ~ (version if version > 1 else '') ~ mark %}
            {% set scoped = template.replace('{rank}', stage.rank) %}
            {% do columns.append(
                scoped.format(over=stage.over, partition=stage.partition | join(', '), **names) ~ ' as ' ~ column
            ) %}
            {% do bound.update({name: column}) %}
        {% endfor %}
        {% do names.update(bound) %}
    {% endfor %}
    {{ return(columns) }}
{% endmacro %}


{# Columns that all the features of a row share. In these templates, {0} is the first feature. #}
{% macro _bind_shared(node, stage, templates) %}
    {% set columns = [] %}
    {% for name, template in templates.items() %}
        {% set column = panelscale._quote(node.label ~ '.' ~ name) %}
        {% set sql = template.format(*node.inputs.values(), partition=stage.partition | join(', ')) %}
        {% do columns.append(sql ~ ' as ' ~ column) %}
        {% for names in node.names.values() %}
            {% do names.update({name: column}) %}
        {% endfor %}
    {% endfor %}
    {{ return(columns) }}
{% endmacro %}
