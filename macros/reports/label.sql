{# The raw and scaled columns that may predict the label: all that are not made from it. #}
{% macro _predictors() %}
    {% set panel, knowing = panelscale._panel(), [] %}
    {% for recipe in panel.recipes %}
        {% for step in recipe.steps if panel.label in step.numbers + step.groups
            or step.scope == 'features' and panel.label in recipe.features %}
            {% do knowing.append(recipe.name) %}
        {% endfor %}
    {% endfor %}
    {% set predictors = panelscale._raw_and_scaled()
        | rejectattr('feature', 'eq', panel.label) | rejectattr('recipe', 'in', knowing) | list %}
    {% if panel.label and not predictors %}
        {% do panelscale._refuse(
            'Every column is made from panel_label "' ~ panel.label ~ '", so none can predict it. Add a feature.'
        ) %}
    {% endif %}
    {{ return(predictors) }}
{% endmacro %}


{# How many of the panel's dates the label spans, or none. A suffix such as _21d counts trading days. #}
{% macro _label_horizon() %}
    {% set settings, dates = panelscale._settings(), ref('panelscale', 'panel_dates') %}
    {% if settings.label_horizon or not settings.label_days or not panelscale._is_built(dates) %}
        {{ return(settings.label_horizon or settings.label_days) }}
    {% endif %}
    {% set query %}
        with days as (
            select
                count(*) as bars,
                cast(trade_date as date) - lag(cast(trade_date as date)) over (order by cast(trade_date as date)) as gap
            from {{ dates }}
            group by cast(trade_date as date)
        )

        select coalesce(quantile_disc(bars, 0.5), 1), coalesce(quantile_disc(gap, 0.5), 1) from days
    {% endset %}
    {% set bars, gap = run_query(query)[0] | map('int') | list %}
    {# Five of seven days are trading days. A month has 21 or 22, and either means one month. #}
    {% set steps = settings.label_days if gap == 1 else settings.label_days / (gap * 5 / 7) - 0.05 %}
    {{ return(([steps | round(0, 'ceil') | int, 1] | max) * bars) }}
{% endmacro %}
