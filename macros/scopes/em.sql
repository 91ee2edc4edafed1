{# The SQL on either side of the Python model em_filled. Its rows are told apart by recipe and copy:
   '' is the main output, and a recipe with a fitted step is filled again for each fold. #}

{% macro _em_inputs() %}
    {% set panel = panelscale._panel() %}
    {% set jobs = [] %}
    {% for recipe in panel.recipes if recipe.steps[-1].name == 'fill_em' %}
        {% set job = panelscale._em_input(recipe, ref('panelscale', 'base_panel')) %}
        {% set stale = '(select month from ' ~ ref('panelscale', 'month_plan') ~ ' where is_stale)'
            if panelscale._is_monthly() %}
        {% do jobs.append('from (' ~ job ~ ")\nwhere date_trunc('month', trade_date) in " ~ stale if stale else job) %}
        {% do jobs.append(panelscale._em_input(recipe, none)) if recipe.is_fitted and panel.folds %}
    {% endfor %}
    {% if panelscale._is_requested('imputation_error') %}
        {% do jobs.append(panelscale._em_input(
            panelscale._trial_recipes()[-1], panelscale._rows_with_hidden_values()
        )) %}
    {% endif %}
    {{ return(jobs) }}
{% endmacro %}


{# The recipe with a z-score in place of fill_em, over `rows` or, if none, over the folds. #}
{% macro _em_input(recipe, rows) %}
    {% set panel = panelscale._panel() %}
    {% set standardized = [dict(recipe, steps=recipe.steps[:-1] + [panelscale._parse_step('zscore', 'fill_em')])] %}
    {% set applied = panelscale._apply_recipes(standardized, rows) if rows
        else panelscale._apply_to_folds(standardized) %}
    {{ return(panelscale._with(applied.queries, panelscale._select([
        panelscale._text(recipe.name) ~ ' as recipe',
        ("''" if rows else '_copy') ~ ' as fold',
        panel.date ~ ' as trade_date',
        panel.symbol ~ ' as symbol',
        recipe.steps[-1].placeholders.tolerance ~ ' as tolerance',
        '[' ~ applied.columns.values() | join(', ') ~ '] as zscores',
    ], applied.last ~ ('\nwhere ' ~ panel.universe if panel.universe)))) }}
{% endmacro %}


{% macro _join_em(stage, rows, context) %}
    {% set recipe = stage.node.recipes[0] %}
    {% set filled = (stage.node.names.values() | first).filled %}
    {{ return((stage.label ~ '_results', panelscale._select(
        [rows ~ '.*', 'em.zscores as ' ~ filled],
        rows ~ '\nleft join (\n    select * from ' ~ ref('panelscale', 'em_filled') ~ '\n    where recipe = '
            ~ panelscale._text(recipe.name)
        ~ '\n        and trade_date between (select min(' ~ context.date ~ ') from panel) and (select max('
        ~ context.date ~ ') from panel)'
        ~ '\n) as em\n    on ' ~ rows ~ '.' ~ context.symbol ~ ' = em.symbol and ' ~ rows ~ '.' ~ context.date
        ~ ' = em.trade_date'
        ~ ' and em.fold = ' ~ (rows ~ '._copy' if context.by_fold and recipe.is_fitted else "''")
    ))) }}
{% endmacro %}


{% macro _without_em(recipes) %}
    {% set shortened = [] %}
    {% for recipe in recipes %}
        {% do shortened.append(dict(recipe, steps=recipe.steps | rejectattr('name', 'eq', 'fill_em') | list)) %}
    {% endfor %}
    {{ return(shortened) }}
{% endmacro %}
