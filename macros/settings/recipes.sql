{# panel_recipes as a list of {name, features, steps}, or a message that names the recipe and the fix. #}
{% macro _parse_recipes(given, columns, source) %}
    {% set step_limit = 12 %}
    {% set keys = [source.symbol, source.date] %}
    {% set shared = namespace(features=none) %}
    {% set recipes = [] %}
    {% for name, body in given.items() %}
        {% set where = 'Recipe "' ~ name ~ '"' %}
        {% set body = body if body is mapping else {'steps': body} %}
        {% do panelscale._refuse_unknown(
            body, ['features', 'steps'], where ~ ' must be a list of steps; it has the key'
        ) %}
        {% if body.steps is not sequence or body.steps is string or body.steps is mapping or not body.steps %}
            {% do panelscale._refuse(where ~ ' needs a list of steps, such as [winsorize, zscore].') %}
        {% elif body.steps | length > step_limit %}
            {% do panelscale._refuse(
                where ~ ' has ' ~ body.steps | length ~ ' steps, and the limit is ' ~ step_limit ~ '.'
            ) %}
        {% endif %}

        {% set steps = [] %}
        {% for entry in body.steps %}
            {% do steps.append(panelscale._parse_step(entry, where, columns)) %}
            {% do panelscale._keep_power_digits(steps[-2], steps[-1]) if not loop.first %}
            {% if steps[-1].name == 'fill_em' and not loop.last %}
                {% do panelscale._refuse(where ~ ': fill_em must be the last step. Move it to the end.') %}
            {% endif %}
        {% endfor %}

        {% if 'features' in body %}
            {% set features = panelscale._select_features(body.features, columns, keys, where ~ ': features') %}
        {% else %}
            {% set shared.features = shared.features or panelscale._panel_features(columns, keys) %}
            {% set features = shared.features %}
        {% endif %}
        {% do recipes.append({
            'name': name | string,
            'features': features,
            'steps': steps,
            'text': steps | map(attribute='text') | join(', '),
            'is_fitted': 'fit' in steps | map(attribute='scope'),
        }) %}
    {% else %}
        {% do panelscale._refuse('panel_recipes is empty. Give at least one, such as {zscore: [zscore]}.') %}
    {% endfor %}
    {{ return(recipes) }}
{% endmacro %}


{# Step name -> the macro that defines it. #}
{% macro _step_definitions() %}
    {% set definitions = {} %}
    {% for name, definition in panelscale.items() if name.startswith('_step__') %}
        {% do definitions.update({name.removeprefix('_step__'): definition}) %}
    {% endfor %}
    {{ return(definitions) }}
{% endmacro %}


{# `zscore` or `{zscore: {by: industry}}` as the step's definition, plus its options and scope.
   Without `columns`, column names are taken on trust. #}
{% macro _parse_step(entry, where, columns=none) %}
    {% set entry = {entry: {}} if entry is string else entry %}
    {% if entry is not mapping or entry | length != 1 or (entry.values() | first or {}) is not mapping %}
        {% do panelscale._refuse(where ~ ': ' ~ entry ~ ' is not a step. Write zscore, or {zscore: {by: industry}}.') %}
    {% endif %}
    {% set name, given = entry.items() | first %}
    {% set definitions = panelscale._step_definitions() %}
    {% do panelscale._refuse_unknown([name], definitions | sort, where ~ ' has the unknown step') %}

    {% set step = {
        'name': name, 'where': where ~ ', step ' ~ name, 'given': given or {}, 'columns': columns,
        'options': {}, 'placeholders': {}, 'groups': [], 'numbers': [],
        'prepare': [], 'statistics': {}, 'terms': [],
    } %}
    {% do step.update(definitions[name](step)) %}
    {% do step.update(panelscale._parse_scope(step)) %}
    {% do panelscale._refuse_unknown(step.given, step.options, step.where ~ ' has no option') %}

    {# The step in one canonical spelling: equal text means equal numbers. #}
    {% set shown = [] %}
    {% for option, value in step.options | dictsort if value not in [none, []] and value is not false %}
        {% do shown.append(option ~ '=' ~ (
            value | join('+') if value is sequence and value is not string else value
        )) %}
    {% endfor %}
    {% do step.update(text=name ~ ('(' ~ shown | join(', ') ~ ')' if shown else '')) %}
    {{ return(step) }}
{% endmacro %}


{# The scope is date, window or fit; or row, for a step that needs no statistics. #}
{% macro _parse_scope(step) %}
    {% set takes = step.get('scopes', ['by', 'window', 'fit'] if step.statistics else []) %}
    {% for option in ['by', 'window', 'fit'] if step.given.get(option) and option not in takes %}
        {% do panelscale._refuse(
            step.where ~ ' can\'t take "' ~ option ~ '". '
            ~ ('It takes ' ~ takes | join(' or ') ~ '.' if takes else 'Remove it.')
        ) %}
    {% endfor %}
    {% set scope = panelscale._options(step, {
        'by': {'kind': 'group'},
        'window': {'kind': 'integer', 'between': [2, 100000]},
        'fit': {'kind': 'boolean'},
    }) %}
    {% if scope.window %}
        {% if scope.by or scope.fit %}
            {% do panelscale._refuse(
                step.where ~ ': a window is one symbol\'s own past, so it can\'t go with by or fit. Keep one.'
            ) %}
        {% endif %}
        {% do panelscale._options(step, {
            'min_periods': {'kind': 'integer', 'default': scope.window, 'between': [1, scope.window]},
        }) %}
        {{ return({'scope': 'window', 'reach': scope.window - 1}) }}
    {% endif %}
    {{ return({'scope': 'fit' if scope.fit else step.get('scope', 'date' if step.statistics else 'row')}) }}
{% endmacro %}
