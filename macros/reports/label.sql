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


{# A query of each label that the evidence is about, with its horizon. #}
{% macro _horizons() %}
    {% set rows = [] %}
    {% for name in panelscale._panel().judged or [''] %}
        {% set horizon = panelscale._label_span(name).horizon or 'null' %}
        {% do rows.append({'label': panelscale._text(name), 'horizon': 'cast(' ~ horizon ~ ' as int)'}) %}
    {% endfor %}
    {{ return(panelscale._values(rows)) }}
{% endmacro %}


{# What panelscale/evidence.py needs, to judge the columns of `rows`. #}
{% macro _evidence_plan(rows) %}
    {% set panel, labels = panelscale._panel(), {} %}
    {% for name in panel.judged %}
        {% set lag = panelscale._label_span(name).horizon or 1 %}
        {% do labels.update({name: {'sql': panelscale._quote(name), 'lag': lag}}) %}
    {% endfor %}
    {% set cap, cells = panelscale._market_cap(panel), '(from cells where is_judged)' %}
    {{ return({
        'rows': rows,
        'keeps_order': panel.source.files != [] and not panel.sides,
        'keys': {
            'symbol': panel.symbol,
            'trade_date': panel.date,
            'market_cap': 'case when ' ~ cap ~ ' > 0 then ' ~ cap ~ ' end',
            'industry': 'cast(' ~ (panelscale._quote(panel.industry) if panel.industry else 'null') ~ ' as string)',
        },
        'has_industry': panel.industry is not none,
        'labels': labels,
        'columns': panelscale._predictors(),
        'ics_sql': panelscale._part_ics(cells),
        'evidence_sql': panelscale._part_evidence(cells, panelscale._settings().top_n),
    }) }}
{% endmacro %}
