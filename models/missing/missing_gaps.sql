{{ config(enabled=_settings().is_on) }}

with

-- The rows of one gap have all seen the same number of valid values.
numbered as (
    select
        *,
        count(value) over (partition by feature, symbol order by trade_date) as seen
    from {{ ref('panelscale', 'feature_cells') }}
),

gaps as (
    select
        feature,
        count(*) as gap_length
    from numbered
    where value is null
    group by feature, symbol, seen
)

select
    feature,
    gap_length,
    count(*) as gap_count
from gaps
group by feature, gap_length
