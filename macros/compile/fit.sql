{# The stored format of scaler_parameters.parquet. A change needs a new version, and a reader for the old. #}
{% macro _parameters_format() %}
    {{ return({'version': 1, 'columns': {
        'format_version': 'int', 'fold': 'string', 'train_start': 'string', 'train_end': 'string',
        'recipe': 'string', 'steps': 'string', 'position': 'int', 'step': 'string', 'feature': 'string',
        'group_value': 'string', 'statistic': 'string', 'knot': 'double', 'value': 'double',
    }}) }}
{% endmacro %}


{# Learning: a list of queries, each with the parameters of one fitted step in one of `windows`.
   A step sees what the steps before it give, so it reads their parameters. It fits `width` features at a time. #}
{% macro _fit_queries(panel, relation, windows, width) %}
    {% set queries = [] %}
    {% for window in windows %}
        {% for recipe in panel.recipes if recipe.is_fitted %}
            {% set earlier = [] %}
            {% for step in recipe.steps %}
                {% if step.scope == 'fit' %}
                    {% set position, parts = loop.index, [] %}
                    {% set parameters = earlier and panelscale._bracketed(panelscale._all_rows_of(earlier)) %}
                    {% set needs_all = 'features' in recipe.steps[:position] | map(attribute='scope') %}
                    {% for features in recipe.features | batch(recipe.features | length if needs_all else width) %}
                        {% do parts.append(panelscale._fit_step(
                            panel, dict(recipe, features=features), position, relation, window, parameters
                        )) %}
                    {% endfor %}
                    {% set name = 'fit_' ~ (queries | length + 1) ~ '_' ~ step.name %}
                    {% do queries.append((name, panelscale._union(parts))) %}
                    {% do earlier.append(queries[-1]) %}
                {% endif %}
            {% endfor %}
        {% endfor %}
    {% endfor %}
    {{ return(queries) }}
{% endmacro %}


{# The step's own stages, with each feature's whole training window as their scope. #}
{% macro _fit_step(panel, recipe, position, relation, window, parameters) %}
    {% set step, group = recipe.steps[position - 1], panelscale._group_of(recipe.steps[position - 1]) %}
    {% set training = panelscale._training_cells(
        panel, recipe.features, recipe.steps[:position], relation, window, recipe.name, parameters
    ) %}
    {% set context = {'section': ['position'], 'is_grouped': true} %}
    {% set prepared = panelscale._stage_queries(step.stages, step, 'fitting', 'training', context) %}
    {% set partition = panelscale._scope(step, context).partition %}
    {% set learned = panelscale._learned(step, prepared[-1][0] if prepared else 'training', partition) %}
    {{ return(panelscale._with(training + prepared + learned, panelscale._as_saved(window, recipe.features, {
        'recipe': panelscale._text(recipe.name), 'steps': panelscale._text(recipe.text), 'position': position,
        'step': panelscale._text(step.name), 'group_value': group or 'null',
    }))) }}
{% endmacro %}


{# Queries that end in `training`: the cells of the window, as the last of `steps` is given them.
   `name` is their recipe's, under which `parameters` holds the earlier fits. #}
{% macro _training_cells(panel, features, steps, relation, window, name=none, parameters=none) %}
    {% set known = panelscale._fold_rows(dict(panel, steps=steps), dict(window, roles=none)) %}
    {% set scaled = panelscale._scale_cells(
        panel, [{'name': name, 'features': features, 'steps': steps[:-1]}],
        panelscale._rows_where(relation, known.is_read),
        panelscale._window_context(panel, parameters, 'position'), panelscale._cell_keys(panel, steps, known.fold)
    ) %}
    {% set group = steps and panelscale._group_of(steps[-1]) %}
    {% set x = scaled.results[name].output ~ ' as x' if steps[:-1] else 'x' %}
    {% set weight = steps and steps[-1].options.weight and panelscale._named('number', steps[-1].options.weight) %}
    {% set conditions, places = ['fold is not null', group and group ~ ' is not null'], [] %}
    {# A purged row's features were known in time, but its label was not. #}
    {% for feature in panelscale._label_features(panel, {'features': features, 'steps': steps}) if panel.purged %}
        {% do places.append(features.index(feature) + 1) %}
    {% endfor %}
    {% do conditions.append(
        'not (position in (' ~ places | join(', ') ~ ') and '
        ~ panelscale._is_purged(panel, window, 'symbol', 'trade_date') ~ ')'
    ) if places %}
    {{ return(scaled.queries + [('training', panelscale._select(
        ['position', 'feature', group, weight, x] | select | list,
        scaled.last ~ '\nwhere ' ~ conditions | select | join(' and ')
    ))]) }}
{% endmacro %}


{# Queries that end in `learned`: for each partition of `rows`, what a stage learns, as (statistic, knot, value). #}
{% macro _learned(stage, rows, partition) %}
    {% set queries = panelscale._grouped_statistics(stage, 'fitting', rows, partition, is_fitted=true) %}
    {% set values = [] %}
    {% for name in panelscale._learned_names(stage) %}
        {% do values.append({
            'statistic': panelscale._text(name.rstrip('_')),
            'knot': 'cast(null as double)',
            'value': 'cast(' ~ name ~ ' as double)',
        }) %}
    {% endfor %}
    {% set statistics = panelscale._select(partition + panelscale._unpivot(values), queries[-1][0]) %}
    {% set knots = [panelscale._knots(rows, partition)] if stage.ranks else [] %}
    {{ return(queries + [('learned', panelscale._union([statistics] + knots))]) }}
{% endmacro %}


{# Training values with their average rank: those on either side of each thousandth of the rows.
   That is at most about 3,000, it is all of them in a small sample, and a large tie keeps its neighbours. #}
{% macro _knots(rows, partition) -%}
{%- set keys = partition | join(', ') -%}
select distinct {{ keys }}, 'rank', x, (first_place + last_place) / 2
from (
    select
        *,
        rank() over (partition by {{ keys }} order by x) as first_place,
        count(*) over (partition by {{ keys }} order by x) as last_place,
        count(*) over (partition by {{ keys }}) as n
    from {{ rows }}
    where x is not null
) as ranked
where floor((first_place - 2) * 1e3 / n) <> floor((last_place + 1) * 1e3 / n)
{%- endmacro %}


{# The query `learned` in the stored format. `columns` has the SQL of those that say what was fitted. #}
{% macro _as_saved(window, features, columns) %}
    {% set format, names = panelscale._parameters_format(), [] %}
    {% for feature in features %}
        {% do names.append('when ' ~ loop.index ~ ' then ' ~ panelscale._text(feature)) %}
    {% endfor %}
    {{ return(panelscale._in_stored_format('learned', dict(
        columns,
        format_version=format.version,
        fold=panelscale._text(window.fold) if window.fold else 'null',
        train_start=panelscale._text(window.start.text) if window.start else 'null',
        train_end=panelscale._text(window.end.text),
        feature='case learned.position\n    ' ~ names | join('\n    ') ~ '\nend'
    ))) }}
{% endmacro %}


{% macro _in_stored_format(rows, columns={}) %}
    {% set selected = [] %}
    {% for name, type in panelscale._parameters_format().columns.items() %}
        {% do selected.append('cast(' ~ columns.get(name, name) ~ ' as ' ~ type ~ ') as ' ~ name) %}
    {% endfor %}
    {{ return(panelscale._select(selected, rows)) }}
{% endmacro %}
