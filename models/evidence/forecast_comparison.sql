{{ config(enabled='forecast_comparison' in _settings().reports, materialized='table') }}

{%- set label = _panel().judged | first | default('') %}

with

-- Each series of forecasts is judged as if it were a factor.
cells as (
    select
        *,
        {{ _text(label) }} as label_name,
        concat_ws('/', forecaster, fit, recipe) as scaled_feature
    from {{ ref('panelscale', 'forecasts') }}
    where value is not null
),

ics as (
    {{ _daily_ic('cells') | indent(4) }}
),

spreads as (
    {{ _daily_spread('cells') | indent(4) }}
),

summary as (
    {{ _indent(_evidence_summary('ics', 'spreads', label)) }}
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
