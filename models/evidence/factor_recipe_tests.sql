{{ config(enabled=_settings().has_label, materialized='table') }}

-- depends_on: {{ ref('panelscale', 'panel_dates') }}
{%- set keys = ['feature', 'label', 'recipe', 'other_recipe', 'measure'] %}

with

names as (
    {{ _indent(_column_names(_predictors())) }}
),

-- Each column's daily IC on the rows that it shares with another recipe of its feature. Mostly those are all its rows.
sides as (
    select
        own.feature,
        dates.label,
        dates.trade_date,
        own.position,
        own.recipe,
        other.recipe as other_recipe,
        if(shared.label is null, dates.rank_ic, shared.rank_ic) as rank_ic,
        if(shared.label is null, dates.ic, shared.ic) as ic
    from {{ ref('panelscale', 'factor_dates') }} as dates
    inner join names as own on dates.scaled_feature = own.scaled_feature
    inner join names as other on own.feature = other.feature and own.position != other.position
    left join {{ ref('panelscale', 'factor_shared_rows') }} as shared
        on
            dates.scaled_feature = shared.scaled_feature
            and other.scaled_feature = shared.other
            and dates.label = shared.label
            and dates.trade_date = shared.trade_date
),

pairs as (
    select
        own.feature,
        own.label,
        own.trade_date,
        own.recipe,
        own.other_recipe,
        unnest(['rank_ic', 'ic']) as measure,
        unnest([own.rank_ic, own.ic]) as own_ic,
        unnest([other.rank_ic, other.ic]) as other_ic
    from sides as own
    inner join sides as other
        on
            own.feature = other.feature
            and own.label = other.label
            and own.trade_date = other.trade_date
            and own.recipe = other.other_recipe
            and own.other_recipe = other.recipe
            and own.position > other.position
),

differences as (
    select
        *,
        own_ic - other_ic as difference
    from pairs
    where difference is not null
),

means as (
    select
        {{ keys | join(', ') }},
        avg(own_ic) as mean,
        avg(other_ic) as other_mean,
        avg(difference) as difference,
        count(*) as date_count
    from differences
    group by all
),

tested as (
    {{ _indent(_tested_means('differences', 'difference', keys, ['label', 'measure'])) }}
)

select
    means.*,
    tested.t,
    tested.p_value,
    tested.q_value,
    tested.untested_because
from means
natural inner join tested
order by means.label, means.feature, means.recipe, means.other_recipe, means.measure
