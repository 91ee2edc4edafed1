{# One row per date and column: all that the reports and the dbt tests need, from one pass over the rows.
   Each entry of `columns` is {name, column}, and optionally the SQL of its input, as
   `valid` (NULL where missing) and `saved` (NaN and infinities kept), and of its `rounding`. #}
{% macro _profile(rows, date, columns) %}
    {% set profiles = [] %}
    {% for entry in columns %}
        {% set y = entry.column %}
        {# Sums of squares are quicker than stddev_pop, and as exact where the mean is of the std's size. #}
        {% set from_sums = 'sqrt(greatest(avg({0} * {0}), pow(avg({0}), 2)) - pow(avg({0}), 2))'.format(y) %}
        {% set fields = {
            'scaled_feature': panelscale._text(entry.name),
            'count': 'count(' ~ y ~ ')',
            'mean': 'avg(' ~ y ~ ')',
            'std': from_sums if entry.is_centred else 'stddev_pop(' ~ y ~ ')',
            'min': 'min(' ~ y ~ ')',
            'max': 'max(' ~ y ~ ')',
            'filled_count': 'count(' ~ y ~ ') - count(' ~ entry.valid ~ ' + ' ~ y ~ ')' if entry.valid else '0',
            'non_finite_count': 'count(' ~ entry.saved ~ ') - count(' ~ entry.valid ~ ')' if entry.saved else '0',
            'rounding': 'coalesce(max(' ~ entry.rounding ~ '), 0e0)' if entry.rounding else '0e0',
        } %}
        {% do profiles.append(panelscale._struct(fields)) %}
    {% endfor %}
    {# Thousands of aggregates in one query are several times as slow as the same in a few at a time. #}
    {% set parts = [] %}
    {% for some in profiles | batch(24) %}
        {% do parts.append(panelscale._select(
            [date ~ ' as trade_date', 'count(*) as row_count', panelscale._unnest(some) ~ ' as profile'],
            rows ~ '\ngroup by 1'
        )) %}
    {% endfor %}
    {{ return(panelscale._with(
        [('profiles', parts | join('\nunion all\n'))], 'select trade_date, row_count, profile.* from profiles'
    )) }}
{% endmacro %}


{# The profile of the panel's scaled columns. `rows` has base_panel's columns and scaled_batch's. #}
{% macro _panel_profile(rows) %}
    {% set panel = panelscale._panel() %}
    {% set columns = [] %}
    {% for scaled in panel.scaled %}
        {% set source = panel.source if scaled.feature in panel.source.columns else panel.side %}
        {% set last = scaled.recipe.steps[-1] %}
        {% do columns.append(dict(
            scaled,
            is_centred=last.spread and last.ignores_units and last.scope == 'date' and not last.options.by,
            valid=panelscale._quote(scaled.feature),
            saved=panelscale._as_number(panelscale._saved(scaled.feature), panel.columns[scaled.feature], source),
            rounding=panelscale._quote('_rounding:' ~ scaled.name) if panelscale._promise(scaled.recipe) == 'zscore'
        )) %}
    {% endfor %}
    {{ return(panelscale._profile(rows, panel.date, columns)) }}
{% endmacro %}


{# What a recipe's last step guarantees on every date, for the dbt tests to check. #}
{% macro _promise(recipe) %}
    {% set step = recipe.steps[-1] %}
    {% if step.name == 'zscore' and step.scope == 'date' %}
        {{ return('zscore') }}
    {% endif %}
    {{ return('unit_range' if step.name == 'minmax' and step.scope != 'fit' else none) }}
{% endmacro %}


{# A z-score of 1e9 ± 1e-3 can't be centred to 1e-8 in a DOUBLE. These columns say how near it can be. #}
{% macro _rounding_columns(applied) %}
    {% set columns = [] %}
    {% for scaled in panelscale._panel().scaled if panelscale._promise(scaled.recipe) == 'zscore' %}
        {% set names = applied.plan.last[scaled.recipe.name].names[scaled.feature] %}
        {% do columns.append(
            '1e-12 * abs(' ~ names.mean ~ ') / nullif(' ~ names.std ~ ', 0) as '
                ~ panelscale._quote('_rounding:' ~ scaled.name)
        ) %}
    {% endfor %}
    {{ return(columns) }}
{% endmacro %}


{# The rows that a generic test judges: the profile of one column, or a model that is a profile already. #}
{% macro _profile_to_test(model, column_name, date, input=none) %}
    {% if not column_name %}
        {{ return(model) }}
    {% endif %}
    {% set valid = panelscale._finite('cast(' ~ input ~ ' as double)') if input %}
    {% set entry = {'name': column_name, 'column': 'cast(' ~ column_name ~ ' as double)', 'valid': valid} %}
    {{ return('(' ~ panelscale._profile(model, date, [entry]) ~ ')') }}
{% endmacro %}
