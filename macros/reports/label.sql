{# The raw and scaled columns that may predict a label: all that are not made from one. #}
{% macro _predictors() %}
    {% set panel, predictors = panelscale._panel(), [] %}
    {% set knowing = {'raw': panel.from_labels} %}
    {% for recipe in panel.recipes %}
        {% do knowing.update({recipe.name: panelscale._label_features(panel, recipe)}) %}
    {% endfor %}
    {% for column in panelscale._raw_and_scaled() if column.feature not in knowing[column.recipe] %}
        {% do predictors.append(column) %}
    {% endfor %}
    {% if panel.judged and not predictors %}
        {% do panelscale._refuse(
            'Every column is made from panel_label "' ~ panel.judged | join('", "') ~ '", so none can predict it.'
            ~ ' Add a feature.'
        ) %}
    {% endif %}
    {{ return(predictors) }}
{% endmacro %}


{# In the panel's dates: the `horizon` that a label spans, and its `reach` from its own date. None if unknown. #}
{% macro _label_span(name) %}
    {% set dates, horizons, reaches = ref('panelscale', 'panel_dates'), [], [] %}
    {% for span in panelscale._panel().labels.get(name, {}).spans %}
        {% do horizons.append(span.dates or panelscale._dates_in(span.days, dates)) %}
        {% do reaches.append(span.delay + horizons[-1]) %}
    {% endfor %}
    {{ return({'horizon': horizons | max if horizons else none, 'reach': reaches | max if reaches else none}) }}
{% endmacro %}


{# Trading days, as in the suffix _21d, by the usual spacing of the table `dates`. #}
{% macro _dates_in(days, dates) %}
    {% if not panelscale._is_built(dates) %}
        {{ return(days) }}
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
    {% set steps = days if gap == 1 else days / (gap * 5 / 7) - 0.05 %}
    {{ return(([steps | round(0, 'ceil') | int, 1] | max) * bars) }}
{% endmacro %}


{# `rows` once for each label of the evidence, whose name and value become _label_name and _label. #}
{% macro _by_label(rows) %}
    {% set labels = [] %}
    {% for name in panelscale._panel().judged %}
        {% do labels.append({'_label_name': panelscale._text(name), '_label': panelscale._quote(name)}) %}
    {% endfor %}
    {% set items = panelscale._unpivot(labels) if labels[1:] else panelscale._aliased(labels[0] or {}) %}
    {{ return(panelscale._bracketed(panelscale._select(['*'] + items, rows)) ~ ' as labelled') }}
{% endmacro %}
