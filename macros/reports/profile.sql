{# One row per group of `keys` and column: all that the reports and the dbt tests need, from one pass over the rows.
   Each entry of `columns` has the SQL of a `name` and a `column`. It may have that of the column's `input`, of a
   flag that is NULL unless that was `non_finite`, of one for `unserved` rows, and of its `rounding`. #}
{% macro _profile(rows, keys, columns) %}
    {% set measures = panelscale._profile_measures(columns) %}
    {% set measured = panelscale._select(
        panelscale._aliased(keys) + ['count(*) as row_count'] + panelscale._aliased(measures.aggregates),
        rows ~ '\ngroup by ' ~ keys.values() | join(', ')
    ) %}
    {{ return(panelscale._select(keys | list + measures.items_of, panelscale._bracketed(measured) ~ ' as measured')) }}
{% endmacro %}


{# The profile in two parts: its `aggregates`, and the `items_of` a select list over those and row_count. #}
{% macro _profile_measures(columns) %}
    {% set aggregates, profiles = {}, [] %}
    {% for entry in columns %}
        {% set y, own, suffix = entry.column, {}, '_' ~ loop.index %}
        {% for name, function, argument in [
            ('count', 'count', y), ('mean', 'avg', y), ('std', 'stddev_pop', y), ('min', 'min', y), ('max', 'max', y),
            ('kept', 'count', entry.input and entry.input ~ ' + ' ~ y), ('non_finite', 'count', entry.non_finite),
            ('unserved', 'count', entry.unserved), ('rounding', 'max', entry.rounding),
        ] if argument %}
            {% do aggregates.update({name ~ suffix: function ~ '(' ~ argument ~ ')'}) %}
            {% do own.update({name: name ~ suffix}) %}
        {% endfor %}
        {% do profiles.append({
            'scaled_feature': entry.name,
            'count': own.count,
            'mean': own.mean,
            'std': own.std,
            'min': own.min,
            'max': own.max,
            'filled_count': own.count ~ ' - ' ~ own.kept if own.kept else '0',
            'non_finite_count': own.non_finite or '0',
            'unserved_count': own.unserved or '0',
            'rounding': 'coalesce(' ~ own.rounding ~ ', 0e0)' if own.rounding else '0e0',
        }) %}
    {% endfor %}
    {{ return({'aggregates': aggregates, 'items_of': ['row_count'] + panelscale._unpivot(profiles)}) }}
{% endmacro %}


{# What to profile, for cells that have their feature, x_given, is_non_finite and the `results` of _passes. #}
{% macro _profiled_cells(results) %}
    {% set columns = [] %}
    {% for recipe, node in results.items() %}
        {% do columns.append({
            'name': 'concat(feature, ' ~ panelscale._text('_' ~ recipe) ~ ')',
            'column': node.output,
            'input': 'x_given',
            'non_finite': 'is_non_finite',
            'unserved': node.tracks_unserved and node.output ~ '_unserved',
            'rounding': panelscale._rounding(node.step) and node.output ~ '_rounding',
        }) %}
    {% endfor %}
    {{ return(columns) }}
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
