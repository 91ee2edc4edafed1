{{ config(enabled=_settings().is_on) }}

with

cells as (
    select * from {{ ref('panelscale', 'feature_cells') }}
    where value is not null
),

daily as (
    select
        cells.feature,
        other.feature as other_feature,
        {{ _correlation('cells.value', 'other.value') }} as correlation
    from cells
    inner join cells as other
        on cells.symbol = other.symbol and cells.trade_date = other.trade_date and cells.position < other.position
    group by cells.feature, other.feature, cells.trade_date
)

select
    feature,
    other_feature,
    avg(correlation) as correlation,
    count(correlation) as date_count
from daily
group by feature, other_feature
