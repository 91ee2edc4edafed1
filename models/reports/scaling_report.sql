{{ config(enabled=_settings().is_on, materialized='table') }}

with

daily as (
    select
        *,
        sum(count * mean) over (partition by scaled_feature)
        / nullif(sum(count) over (partition by scaled_feature), 0) as overall_mean
    from {{ ref('panelscale', 'daily_scaling_checks') }}
),

-- The variance of all rows is the variance within dates plus that between them.
pooled as (
    select
        scaled_feature,
        cast(sum(count) as bigint) as count,
        cast(sum(row_count - count) as bigint) as missing_count,
        min(overall_mean) as mean,
        sqrt(sum(count * (pow(std, 2) + pow(mean - overall_mean, 2))) / nullif(sum(count), 0)) as std,
        min(min) as min,
        max(max) as max,
        cast(sum(non_finite_count) as bigint) as non_finite_count,
        cast(count_if(zero_spread) as bigint) as zero_spread_dates
    from daily
    group by scaled_feature
)

select
    dictionary.feature,
    pooled.*
from pooled
inner join {{ ref('panelscale', 'data_dictionary') }} as dictionary
    on pooled.scaled_feature = dictionary.scaled_feature
order by dictionary.position
