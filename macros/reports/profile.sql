{# One row per group of `keys` and column: all that the reports and the dbt tests need, from one pass over the rows.
   Each entry of `columns` has the SQL of a `name` and a `column`. It may have that of the column's `input`, of a
   flag that is NULL unless that was `non_finite`, of one for `unserved` rows, and of its `rounding`. #}
{% macro _profile(rows, keys, columns) %}
    {% set profiles = [] %}
    {% for entry in columns %}
        {% set y = entry.column %}
        {# Sums are quicker than avg and stddev_pop, and as exact where the mean is of the std's size. #}
        {% set mean = 'sum({0}) / nullif(count({0}), 0)'.format(y) %}
        {% set mean_square = 'sum({0} * {0}) / nullif(count({0}), 0)'.format(y) %}
        {% set from_sums = 'sqrt(greatest({0}, pow({1}, 2)) - pow({1}, 2))'.format(mean_square, mean) %}
        {% do profiles.append({
            'scaled_feature': entry.name,
            'count': 'count(' ~ y ~ ')',
            'mean': mean,
            'std': from_sums if entry.is_centred else 'stddev_pop(' ~ y ~ ')',
            'min': 'min(' ~ y ~ ')',
            'max': 'max(' ~ y ~ ')',
            'filled_count': 'count(' ~ y ~ ') - count(' ~ entry.input ~ ' + ' ~ y ~ ')' if entry.input else '0',
            'non_finite_count': 'count(' ~ entry.non_finite ~ ')' if entry.non_finite else '0',
            'unserved_count': 'count(' ~ entry.unserved ~ ')' if entry.unserved else '0',
            'rounding': 'coalesce(max(' ~ entry.rounding ~ '), 0e0)' if entry.rounding else '0e0',
        }) %}
    {% endfor %}
    {{ return(panelscale._select(
        panelscale._aliased(keys) + ['count(*) as row_count'] + panelscale._unpivot(profiles),
        rows ~ '\ngroup by ' ~ keys.values() | join(', ')
    )) }}
{% endmacro %}


{# The profile of cells that have x_given, is_non_finite and the `results` of _passes.
   `feature` is SQL for the start of each scaled column's name. #}
{% macro _cell_profile(rows, keys, results, feature="''") %}
    {% set columns = [] %}
    {% for recipe, node in results.items() %}
        {% set last, output = node.step, node.output %}
        {% do columns.append({
            'name': 'concat(' ~ feature ~ ', ' ~ panelscale._text('_' ~ recipe) ~ ')',
            'column': output,
            'is_centred': last.spread and last.ignores_units and last.scope == 'date' and not last.options.by,
            'input': 'x_given',
            'non_finite': 'is_non_finite',
            'unserved': node.tracks_unserved and output ~ '_unserved',
            'rounding': panelscale._rounding(last) and output ~ '_rounding',
        }) %}
    {% endfor %}
    {{ return(panelscale._profile(rows, keys, columns)) }}
{% endmacro %}


{# What a recipe's last step guarantees on every date, for the dbt tests to check. #}
{% macro _promise(recipe) %}
    {% set step = recipe.steps[-1] %}
    {% if step.name == 'zscore' and step.scope == 'date' and not step.options.weight %}
        {{ return('zscore') }}
    {% endif %}
    {{ return('unit_range' if step.name == 'minmax' and step.scope != 'fit' else none) }}
{% endmacro %}


{# The rows that a generic test judges: the profile of one column, or a model that is a profile already. #}
{% macro _profile_to_test(model, column_name, date, input=none) %}
    {% if not column_name %}
        {{ return(model) }}
    {% endif %}
    {{ return(panelscale._bracketed(panelscale._profile(model, {'trade_date': date}, [{
        'name': panelscale._text(column_name),
        'column': 'cast(' ~ column_name ~ ' as double)',
        'input': input and panelscale._finite('cast(' ~ input ~ ' as double)'),
    }]))) }}
{% endmacro %}
