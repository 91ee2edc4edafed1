{{ config(enabled=_settings().is_on) }}

with

profiles as (
    select * from {{ ref('panelscale', _dialect().profile_model) }}
),

dictionary as (
    select * from {{ ref('panelscale', 'data_dictionary') }}
)

select
    profiles.trade_date,
    dictionary.feature,
    dictionary.scaled_feature,
    profiles.count,
    profiles.mean,
    profiles.std,
    profiles.min,
    profiles.max,
    profiles.row_count,
    profiles.filled_count,
    profiles.non_finite_count,
    profiles.unserved_count,
    profiles.rounding,
    dictionary.promise,
    dictionary.ddof,
    dictionary.is_grouped,
    dictionary.fills_missing,
    case when dictionary.promise = 'zscore' then abs(profiles.mean) < 1e-8 end as mean_is_zero,
    coalesce(dictionary.has_spread and profiles.min = profiles.max, false) as zero_spread
from profiles
inner join dictionary on profiles.scaled_feature = dictionary.scaled_feature
