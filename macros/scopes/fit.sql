{# Learning: fills the parameters table. Each fitted step sees what the steps before it give, so they go in order. #}
{% macro _fit_parameters(parameters, rows, windows=none) %}
    {% if not execute or flags.EMPTY or panelscale._is_set('panel_parameters') %}
        {{ return('') }}
    {% endif %}
    {% set panel = panelscale._panel() %}
    {% set drift = {'name': none, 'text': none, 'features': panel.features, 'steps': [panelscale._drift_reference()]} %}
    {% for window in panel.windows if windows is none or window in windows %}
        {# Where an exact quantile holds its values in memory, a long window is fitted a few features at a time. #}
        {% set row_count, limit = panelscale._training_rows(window), panelscale._dialect().values_per_fit %}
        {% set width = [limit // row_count, 1] | max if limit else panel.features | length %}
        {% for recipe in panel.recipes + [drift] %}
            {% for step in recipe.steps %}
                {% set position = loop.index %}
                {% for features in recipe.features | batch(width) if step.scope == 'fit' %}
                    {% set query = panelscale._fit_query(recipe, position, features, window, parameters, rows) %}
                    {% do run_query('insert into ' ~ parameters ~ '\n' ~ query) %}
                {% endfor %}
            {% endfor %}
        {% endfor %}
    {% endfor %}
    {{ return('') }}
{% endmacro %}


{% macro _training_rows(window) %}
    {% set row = run_query(
        'select sum(case when ' ~ panelscale._within('trade_date', window) ~ ' then row_count end),'
        ~ ' cast(min(trade_date) as string), cast(max(trade_date) as string) from ' ~ ref('panelscale', 'panel_dates')
    )[0] %}
    {% if not row[0] %}
        {% do panelscale._refuse(
            'The training window ' ~ ('of fold "' ~ window.fold ~ '"' if window.fold else 'panel_train')
                ~ ' is empty: the panel runs from '
            ~ row[1] ~ ' to ' ~ row[2] ~ ', and has no row from ' ~ (window.start.text if window.start else 'its start')
            ~ ' to ' ~ window.end.text ~ '.'
        ) %}
    {% endif %}
    {{ return(row[0] | int) }}
{% endmacro %}


{# What the step at `position` is given over the training rows: one row per value, with its _feature and _group.
   The feature is a number, which sorts twice as fast as its name. #}
{% macro _training_values(recipe, position, features, window, parameters, rows) %}
    {% set panel = panelscale._panel() %}
    {% set earlier = recipe.steps[:position - 1] %}
    {% set before = dict(
        recipe, steps=earlier, features=recipe.features if earlier | selectattr('across_features') | list else features
    ) %}
    {% set by = [recipe.steps[position - 1].placeholders.get('by')] | select | list %}
    {% set since = panelscale._from_start(panel.date, window) %}
    {% set applied = panelscale._apply_recipes(
        [before],
        '(select * from ' ~ rows ~ ' where ' ~ panelscale._until_end(panel.date, window) ~ ') as known',
        keep=by, fold='case when ' ~ since ~ ' then ' ~ panelscale._text(window.fold) ~ ' end', parameters=parameters
    ) %}
    {% set cells = [] %}
    {% for feature in features %}
        {% set x = applied.columns[feature ~ '_' ~ recipe.name] %}
        {% do cells.append(panelscale._struct({'_feature': loop.index, 'x': x})) %}
    {% endfor %}
    {% set training = panelscale._select(
        [(by[0] if by else "''") ~ ' as _group', panelscale._unnest(cells) ~ ' as cell'],
        applied.last ~ '\nwhere ' ~ since ~ (' and ' ~ by[0] ~ ' is not null' if by)
    ) %}
    {{ return(panelscale._with(applied.queries + [('training', training)], 'select _group, cell.* from training')) }}
{% endmacro %}


{# The step's per-date SQL, with each feature's whole training window as one "date". #}
{% macro _fit_query(recipe, position, features, window, parameters, rows) %}
    {% set step = recipe.steps[position - 1] %}
    {% set statistics = dict(panelscale._scope_statistics(step)) %}
    {% set is_ranked = statistics.pop('r', none) %}
    {% set feature = panelscale._feature_name(features) %}
    {% set pooled = dict(step, scope='date', statistics=statistics, terms=[], formula='{x}', options={}, fills=false) %}
    {% do pooled.update(placeholders=dict(step.placeholders, by=none, feature=feature)) %}
    {% set node = panelscale._plan([{'features': ['x'], 'steps': [pooled]}]).nodes[0] %}
    {% set values = panelscale._training_values(recipe, position, features, window, parameters, rows) %}
    {% set context = {'section': ['_feature', '_group'], 'grouped': true, 'parameters': parameters} %}
    {% do context.update(store=panelscale._dialect().store_pass) if 'lambda' in statistics %}
    {% set queries = panelscale._render([node], context, values) %}

    {% set cells = [] %}
    {% for name in statistics %}
        {% do cells.append(panelscale._struct({
            'statistic': panelscale._text(name), 'value': 'cast(' ~ node.names.x[name] ~ ' as double)',
        })) %}
    {% endfor %}
    {% do queries.append(('cells', panelscale._select(
        ['_feature', '_group', panelscale._unnest(cells) ~ ' as cell'], node.label ~ '_statistics'
    ))) %}
    {% do queries.append((
        'learned',
        'select _feature, _group, cell.statistic, cast(null as double) as knot, cell.value from cells'
            ~ ('\nunion all\n' ~ panelscale._knots() if is_ranked)
    )) %}

    {{ return(panelscale._with(queries, panelscale._select([
        panelscale._parameters_format().version,
        panelscale._text(window.fold or none),
        panelscale._text(window.start.text if window.start else none),
        panelscale._text(window.end.text),
        panelscale._text(recipe.name), panelscale._text(recipe.text), position, panelscale._text(step.name),
        feature, 'cast(_group as string)' if step.options.by else 'null', 'statistic', 'knot', 'value',
    ], 'learned'))) }}
{% endmacro %}


{% macro _feature_name(features) -%}
case _feature {% for feature in features %}when {{ loop.index }} then {{ panelscale._text(feature) }} {% endfor %}end
{%- endmacro %}


{# Training values with their average rank: those on either side of each thousandth of the rows.
   That is at most about 3,000, it is all of them in a small sample, and a large tie keeps its neighbours. #}
{% macro _knots() -%}
select distinct _feature, _group, 'rank', x, (first_place + last_place) / 2
from (
    select
        *,
        rank() over (partition by _feature, _group order by x) as first_place,
        count(*) over (partition by _feature, _group order by x) as last_place,
        count(*) over (partition by _feature, _group) as n
    from panel
    where x is not null
) as ranked
where floor((first_place - 2) * 1e3 / n) <> floor((last_place + 1) * 1e3 / n)
{%- endmacro %}
