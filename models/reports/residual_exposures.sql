{{ config(enabled=_settings().is_on) }}

{%- set panel = _panel() %}
{%- set kept = {
    'trade_date': panel.date,
    'industry': _quote(panel.industry) if panel.industry else _text(none),
    'log_cap': _ln(_market_cap(panel)),
} %}

with

cells as (
    {{ _long_format(ref('panelscale', 'scaled_panel'), _raw_and_scaled(raw=false), kept) }}
),

industries as (
    select
        trade_date,
        scaled_feature,
        count(*) as members,
        var_pop(value) as variance
    from cells
    where industry is not null
    group by trade_date, scaled_feature, industry
),

within_industries as (
    select
        trade_date,
        scaled_feature,
        sum(members * variance) / sum(members) as variance
    from industries
    group by trade_date, scaled_feature
),

dates as (
    select
        trade_date,
        feature,
        scaled_feature,
        var_pop(case when industry is not null then value end) as variance,
        {{ _correlation('case when log_cap is not null then value end', 'log_cap') }} as size_correlation
    from cells
    group by trade_date, feature, scaled_feature
)

select
    dates.trade_date,
    dates.feature,
    dates.scaled_feature,
    dates.size_correlation,
    pow(dates.size_correlation, 2) as size_r2,
    1 - within_industries.variance / nullif(dates.variance, 0) as industry_r2
from dates
left join within_industries
    on dates.trade_date = within_industries.trade_date and dates.scaled_feature = within_industries.scaled_feature
