{# The macros below judge factors and forecasts alike. `cells` has a row for each stock of each `part`, which is one
   date of one column against one label. It has a valid `value` and `label`, a `market_cap`, and places in the part:

   n, below, upto   how many values there are, how many are below this one, and how many are up to and with it
   label_rank       below + upto for the label, which is twice its average rank, less 1
   earlier_...      n, below and upto of the same stock, one horizon earlier. The last two are 0 if it had no value #}

{% macro _part_ics(cells) -%}
select
    part,
    count(*) as count,
    {{ panelscale._correlation('value', 'label') }} as ic,
    {{ panelscale._correlation('below + upto', 'label_rank') }} as rank_ic
from {{ cells }}
group by part
{%- endmacro %}


{# 1 for the top leg and -1 for the bottom one. They are cut on the average rank, so a tie is in or out as a whole, and
   the top and the bottom value are always in. #}
{% macro _leg(top_n, prefix='') %}
    {% set is_low = '{0}below + {0}upto < 2 * {1}' if top_n else '5 * ({0}below + {0}upto) < {0}n' %}
    {% set is_high = '{0}below + {0}upto > 2 * ({0}n - {1})' if top_n else '5 * ({0}below + {0}upto) >= 9 * {0}n' %}
    {{ return((
        'case\n    when {0}upto - {0}below in (0, {0}n)' ~ (' or {0}n < 2 * {1}' if top_n) ~ ' then null'
        ~ '\n    when {0}below = 0 or ' ~ is_low ~ ' then -1\n    when {0}upto = {0}n or ' ~ is_high ~ ' then 1\nend'
    ).format(prefix, top_n)) }}
{% endmacro %}


{# As pandas' qcut: a value on an edge goes below it. Where ties make two edges one, the top value is still in 5. #}
{% macro _quintile(prefix='') %}
    {{ return((
        'case\n    when {0}upto - {0}below in (0, {0}n) then null\n    when {0}upto = {0}n then 5'
        ~ '\n    else greatest(1, (5 * {0}below + {0}n - 2) // ({0}n - 1))\nend'
    ).format(prefix)) }}
{% endmacro %}


{# All that is measured of each part. #}
{% macro _part_evidence(cells, top_n=none) -%}
with

ics as (
    {{ panelscale._indent(panelscale._part_ics(cells)) }}
),

persistence as (
    select
        part,
        {{ panelscale._correlation('below + upto', 'earlier_below + earlier_upto') }} as rank_autocorrelation
    from {{ cells }}
    where earlier_upto > 0
    group by part
),

placed as (
    select
        *,
        {{ panelscale._indent(panelscale._leg(top_n), 8) }} as leg,
        {{ panelscale._indent(panelscale._quintile(), 8) }} as quantile
    from {{ cells }}
),

sums as (
    select
        part,
        leg,
        quantile,
        count(*) as stocks,
        sum(label) as total,
        sum(market_cap * label) as weighted_total,
        sum(market_cap) as weight,
        max(earlier_n) > 0 as has_earlier,
        count(case when leg = {{ panelscale._indent(panelscale._leg(top_n, 'earlier_'), 8) }} then 1 end) as kept_leg,
        count(case when quantile = {{ panelscale._indent(panelscale._quintile('earlier_'), 8) }} then 1 end)
            as kept_quantile
    from placed
    group by part, leg, quantile
),

portfolios as (
    select
        part,
        {%- set portfolios = {'top': ('leg', 1), 'bottom': ('leg', -1)} %}
        {%- for number in range(1, 6) %}
        {%- do portfolios.update({'quantile_' ~ number: ('quantile', number)}) %}
        {%- endfor %}
        {%- for name, (column, number) in portfolios.items() %}
        {%- set sum = 'sum({}) filter (' ~ column ~ ' = ' ~ number ~ ')' %}
        cast(coalesce({{ sum.format('stocks') }}, 0) as bigint) as {{ name }}_count,
        {{ sum.format('total') }} / {{ name }}_count as {{ name }}_return,
        {%- if column == 'leg' %}
        {{ sum.format('weighted_total') }} / {{ sum.format('weight') }} as {{ name }}_return_cap_weighted,
        {%- endif %}
        if(bool_or(has_earlier), 1 - {{ sum.format('kept_' ~ column) }} / {{ name }}_count, null)
            as {{ name }}_turnover,
        {%- endfor %}
        top_return - bottom_return as spread,
        top_return_cap_weighted - bottom_return_cap_weighted as spread_cap_weighted
    from sums
    group by part
)

select * from ics left join persistence using (part) inner join portfolios using (part)
{%- endmacro %}


{# `rows`, which have a part, a value, a label and a market_cap, as cells with nothing earlier. The factors' own places
   come from NumPy, which sorts each column once for all labels. #}
{% macro _with_places(rows) -%}
select
    *,
    count(*) over (partition by part) as n,
    rank() over by_value - 1 as below,
    count(*) over by_value as upto,
    rank() over by_label - 1 + count(*) over by_label as label_rank,
    0 as earlier_n,
    0 as earlier_below,
    0 as earlier_upto
from {{ rows }}
window by_value as (partition by part order by value), by_label as (partition by part order by label)
{%- endmacro %}


{# One row per scaled_feature and label of `daily`, which has those and trade_date beside _part_evidence's columns. #}
{% macro _evidence_summary(daily) -%}
{%- set keys = ['scaled_feature', 'label'] -%}
select
    scaled_feature,
    avg(rank_ic) as rank_ic,
    avg(ic) as ic,
    avg(rank_ic) / nullif(stddev_samp(rank_ic), 0) as icir,
    any_value(tested.t) as rank_ic_t,
    avg(spread) as mean_spread,
    {%- for column, name in [('spread', 'sharpe'), ('spread_cap_weighted', 'sharpe_cap_weighted')] %}
    avg({{ column }}) / nullif(stddev_samp({{ column }}), 0)
    * sqrt(any_value(calendar.dates_per_year) / any_value(horizons.horizon)) as {{ name }},
    {%- endfor %}
    avg(spread_cap_weighted) as mean_spread_cap_weighted,
    count(rank_ic) as date_count,
    cast(sum(count) as bigint) as row_count,
    label,
    any_value(tested.p_value) as p_value,
    any_value(tested.q_value) as q_value,
    any_value(tested.untested_because) as untested_because
from {{ daily }}
inner join {{ panelscale._bracketed(panelscale._horizons()) }} as horizons using (label)
inner join {{ panelscale._bracketed(panelscale._tested_means(daily, 'rank_ic', keys, ['label'])) }} as tested
    using (scaled_feature, label)
cross join (
    select
        (count(*) - 1) * 365.25 * 86400 / nullif(epoch(max(trade_date)) - epoch(min(trade_date)), 0) as dates_per_year
    from {{ ref('panelscale', 'panel_dates') }}
) as calendar
group by scaled_feature, label
{%- endmacro %}
