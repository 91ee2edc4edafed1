{{ config(enabled=_settings().is_on) }}

with

gaps as (
    select * from {{ ref('panelscale', 'feature_cells') }}
    where value is null
),

pairs as (
    select
        gaps.feature,
        other.feature as other_feature,
        count(*) as both_missing
    from gaps
    inner join gaps as other on gaps.symbol = other.symbol and gaps.trade_date = other.trade_date
    group by gaps.feature, other.feature
)

-- A feature's largest count is that of the pair with itself.
select
    *,
    both_missing / max(both_missing) over (partition by feature) as share_of_gaps
from pairs
