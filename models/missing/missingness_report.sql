{{ config(enabled=_settings().is_on) }}

with

cells as (
    select * from {{ ref('panelscale', 'feature_cells') }}
),

panel_rows as (
    select
        trade_date,
        count(value) = count(*) as is_complete
    from cells
    group by trade_date, symbol
),

dates as (
    select
        trade_date,
        avg(cast(is_complete as int)) as share_complete_rows
    from panel_rows
    group by trade_date
)

select
    cells.trade_date,
    cells.feature,
    dates.share_complete_rows,
    count(*) as row_count,
    1 - count(cells.value) / count(*) as share_missing
from cells
inner join dates on cells.trade_date = dates.trade_date
group by cells.trade_date, cells.feature, dates.share_complete_rows
