{# The columns that a list of names, or {regex: ...}, selects. A pattern takes `labels` only if it takes nothing else,
   or `^f` would set forward returns among the factors. #}
{% macro _select_features(selection, columns, keys, labels, setting) %}
    {% set features = [] %}
    {% if selection is mapping %}
        {% do panelscale._refuse_unknown(selection, ['regex'], setting ~ ' has the unknown key') %}
        {% set pattern = try_or_compiler_error(
            setting ~ ' is not a valid regular expression', modules.re.compile, selection.regex | string
        ) %}
        {% for column in columns if selection and column not in keys and pattern.search(column) %}
            {% do features.append(column) %}
        {% endfor %}
        {% set features = features | reject('in', labels) | list or features %}
    {% else %}
        {% for name in selection if selection is sequence and selection is not string %}
            {% set feature = panelscale._find_column(name | string, columns, setting) %}
            {% if feature in features %}
                {% do panelscale._refuse(setting ~ ' repeats "' ~ feature ~ '". Name each feature once.') %}
            {% endif %}
            {% do features.append(feature) %}
        {% endfor %}
    {% endif %}
    {% if not features %}
        {% do panelscale._refuse(
            setting ~ ' is empty: ' ~ selection
                ~ ' selects no column. Write a list such as [pe, pb], or {regex: ^alpha_}.'
        ) %}
    {% endif %}
    {{ return(features) }}
{% endmacro %}


{# The features of a recipe that has no list of its own. #}
{% macro _panel_features(settings, columns, keys, labels) %}
    {% set selection = settings.features %}
    {% if 'features' not in settings.given %}
        {% set present = selection | select('in', columns | map('lower') | map('trim') | list) | list %}
        {% if not present %}
            {% do panelscale._refuse(
                'The input has none of the default features (' ~ selection | join(', ') ~ '). Set panel_features'
                ~ ' to some of its columns: ' ~ (columns | reject('in', keys) | list)[:40] | join(', ') ~ '.'
            ) %}
        {% elif present != selection %}
            {% do log(
                'panelscale: default features not in the input: ' ~ selection | reject('in', present) | join(', '), true
            ) %}
        {% endif %}
        {% set selection = present %}
    {% endif %}
    {{ return(panelscale._select_features(selection, columns, keys, labels, 'panel_features')) }}
{% endmacro %}


{# One entry per output column: {name, column, feature, recipe}, with the recipe's name. #}
{% macro _scaled_columns(recipes, columns) %}
    {% set limit = 5000 %}
    {% set count = recipes | map(attribute='features') | map('length') | sum %}
    {% if count > limit %}
        {% do panelscale._refuse(
            'The recipes ask for ' ~ count ~ ' scaled columns, and the limit is ' ~ limit
                ~ '. Split them over several builds.'
        ) %}
    {% endif %}
    {% set taken = set(columns | map('lower')) %}
    {% set scaled = [] %}
    {% for recipe in recipes %}
        {% if recipe.name == 'raw' %}
            {% do panelscale._refuse(
                'Recipe "raw": the reports use that name for unscaled features. Rename the recipe.'
            ) %}
        {% endif %}
        {% for feature in recipe.features %}
            {% set name = feature ~ '_' ~ recipe.name %}
            {% if name | lower in taken %}
                {% do panelscale._refuse(
                    'Recipe "' ~ recipe.name ~ '" would add the column "' ~ name
                        ~ '", which the input or another recipe'
                    ~ ' already has. Rename the recipe, or start from the unscaled file.'
                ) %}
            {% endif %}
            {% do taken.add(name | lower) %}
            {% do scaled.append({
                'name': name, 'column': panelscale._quote(name), 'feature': feature, 'recipe': recipe.name
            }) %}
        {% endfor %}
    {% endfor %}
    {{ return(scaled) }}
{% endmacro %}
