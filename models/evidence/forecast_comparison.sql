{{ config(enabled='forecast_comparison' in _settings().reports, materialized='table') }}

{%- set label = _panel().judged | first | default('') %}

with

-- Each series of forecasts is judged as if it were a factor.
cells as (
    select
        * replace (if(market_cap > 0, market_cap, null) as market_cap),
        concat_ws('/', forecaster, fit, recipe) as scaled_feature,
        { 'trade_date': trade_date, 'scaled_feature': scaled_feature } as part
    from {{ ref('panelscale', 'forecasts') }}
    where value is not null
),

placed as (
    {{ _indent(_with_places('cells')) }}
),

parts as (
    {{ _indent(_part_evidence('placed')) }}
),

daily as (
    select
        *,
        unnest(part),  -- noqa: AL03
        {{ _text(label) }} as label
    from parts
),

summary as (
    {{ _indent(_evidence_summary('daily')) }}
),

names as (
    select distinct
        scaled_feature,
        recipe,
        forecaster,
        fit
    from cells
)

select
    names.recipe,
    names.forecaster,
    names.fit,
    summary.* exclude (scaled_feature)  -- noqa: RF02
from names
inner join summary on names.scaled_feature = summary.scaled_feature
order by summary.rank_ic desc
