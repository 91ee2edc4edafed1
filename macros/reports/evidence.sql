{# The macros below judge factors and forecasts alike. `cells` has one row per date, symbol, scaled_feature and
   label: (trade_date, scaled_feature, label_name, value, label, market_cap), with a valid value and label. #}

{% macro _within_cells(step, column) %}
    {{ return(panelscale._inline(
        panelscale._parse_step(step, 'evidence'), column, {'section': ['trade_date', 'scaled_feature', 'label_name']}
    )) }}
{% endmacro %}


{% macro _daily_ic(cells) -%}
select
    trade_date,
    scaled_feature,
    count(*) as count,
    {{ panelscale._correlation('value', 'label') }} as ic,
    {{ panelscale._correlation('value_rank', 'label_rank') }} as rank_ic,
    label_name as label
from (
    select
        *,
        {{ panelscale._within_cells('rank', 'value') }} as value_rank,
        {{ panelscale._within_cells('rank', 'label') }} as label_rank
    from {{ cells }}
) as ranked
group by trade_date, scaled_feature, label_name
{%- endmacro %}


{# Both legs are cut on the average rank, so a tie is in or out as a whole. #}
{% macro _daily_spread(cells, top_n=none) -%}
{%- set n = 'count(*) over (partition by trade_date, scaled_feature, label_name)' %}
{%- set r = panelscale._average_rank('value', ['trade_date', 'scaled_feature', 'label_name']) -%}
select
    * exclude (label_name),
    top_return - bottom_return as spread,
    top_return_cap_weighted - bottom_return_cap_weighted as spread_cap_weighted,
    label_name as label
from (
    select
        trade_date,
        scaled_feature,
        {%- for leg in ['top', 'bottom'] %}
        count(case when leg = '{{ leg }}' then 1 end) as {{ leg }}_count,
        avg(case when leg = '{{ leg }}' then label end) as {{ leg }}_return,
        sum(case when leg = '{{ leg }}' and market_cap > 0 then market_cap * label end)
        / sum(case when leg = '{{ leg }}' and market_cap > 0 then market_cap end) as {{ leg }}_return_cap_weighted,
        {%- endfor %}
        label_name
    from (
        select
            *,
            {%- if top_n %}
            case
                when {{ n }} < 2 * {{ top_n }} then null
                when {{ r }} <= {{ top_n }} then 'bottom'
                when {{ r }} >= {{ n }} + 1 - {{ top_n }} then 'top'
            end as leg
            {%- else %}
            case {{ panelscale._within_cells('bucket', 'value') }} when 1 then 'bottom' when 10 then 'top' end as leg
            {%- endif %}
        from {{ cells }}
    ) as placed
    group by trade_date, scaled_feature, label_name
) as legs
{%- endmacro %}


{# One row per scaled_feature of the two daily tables, for one label. #}
{% macro _evidence_summary(daily_ics, spreads, label) -%}
{%- set horizon = panelscale._label_span(label).horizon %}
{%- set ics = '(select * from ' ~ daily_ics ~ ' where label = ' ~ panelscale._text(label) ~ ')' -%}
select
    ics.scaled_feature,
    avg(ics.rank_ic) as rank_ic,
    avg(ics.ic) as ic,
    avg(ics.rank_ic) / nullif(stddev_samp(ics.rank_ic), 0) as icir,
    max(tested.t) as rank_ic_t,
    avg(spreads.spread) as mean_spread,
    {%- for column, name in [('spread', 'sharpe'), ('spread_cap_weighted', 'sharpe_cap_weighted')] %}
    avg(spreads.{{ column }}) / nullif(stddev_samp(spreads.{{ column }}), 0)
    * sqrt(max(calendar.dates_per_year) / {{ horizon or 'null' }}) as {{ name }},
    {%- endfor %}
    avg(spreads.spread_cap_weighted) as mean_spread_cap_weighted,
    count(ics.rank_ic) as date_count,
    cast(sum(ics.count) as bigint) as row_count,
    ics.label
from {{ ics }} as ics
inner join {{ spreads }} as spreads
    on ics.trade_date = spreads.trade_date and ics.scaled_feature = spreads.scaled_feature
    and ics.label = spreads.label
left join (
    {{ panelscale._indent(panelscale._newey_west(ics, 'rank_ic', 2 * horizon if horizon else 0)) }}
    having {{ horizon is not none }}
) as tested on ics.scaled_feature = tested.scaled_feature
cross join (
    select
        (count(*) - 1) * 365.25 * 86400 / nullif(epoch(max(trade_date)) - epoch(min(trade_date)), 0) as dates_per_year
    from {{ ref('panelscale', 'panel_dates') }}
) as calendar
group by ics.scaled_feature, ics.label
{%- endmacro %}


{# The t-statistic of a daily mean, with Bartlett weights. A lag's weight 1 - (i - j) / (lags + 1)
   is linear in j, so two running sums stand in for one sum per lag. #}
{% macro _newey_west(daily, column, lags) -%}
{%- set recent = 'over (partition by scaled_feature order by i range between ' ~ lags
    ~ ' preceding and current row)' -%}
select
    scaled_feature,
    sum({{ column }}) / sqrt(nullif(greatest(sum(e * (2 * weighted - e)), 0), 0)) as t
from (
    select
        *,
        sum(e) {{ recent }} * (1 - i / {{ lags + 1 }})
        + sum(e * i) {{ recent }} / {{ lags + 1 }} as weighted
    from (
        select
            scaled_feature,
            {{ column }},
            {{ column }} - avg({{ column }}) over (partition by scaled_feature) as e,
            row_number() over (partition by scaled_feature order by trade_date) as i
        from {{ daily }}
        where {{ column }} is not null
    ) as centred
) as smoothed
group by scaled_feature
{%- endmacro %}
