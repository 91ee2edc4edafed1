{{ config(
    enabled=_settings().has_purge,
    materialized='table',
    post_hook="{{ panelscale._report_purge(this, ref('panelscale', 'panel_dates')) }}"
) }}

{%- set panel, reach = _panel(), _label_reach() %}
{%- set end_by_rows = 'lead(calendar.trade_date, {}) over (partition by panel.{} order by calendar.trade_date)'
    .format(reach.rows, panel.symbol) %}

with

windows as (
    {{ _indent(_purge_windows(_settings().folds)) }}
),

calendar as (
    select
        trade_date,
        lead(cast(trade_date as timestamp), {{ reach.dates }}, timestamp 'infinity')
            over (order by trade_date) as label_end
    from {{ ref('panelscale', 'panel_dates') }}
),

-- A label that was made by shifting a symbol's rows ends later if it spans a suspension.
labelled as (
    select
        panel.{{ panel.symbol }} as symbol,
        calendar.trade_date,
        greatest(calendar.label_end, {{ end_by_rows if reach.rows else 'null' }}) as label_end
    from {{ ref('panelscale', 'stg_panel') }} as panel
    inner join calendar on panel.{{ panel.date }} = calendar.trade_date
)

select
    windows.fold,
    windows.role,
    labelled.symbol,
    labelled.trade_date,
    nullif(labelled.label_end, timestamp 'infinity') as label_end
from labelled
inner join windows
    on
        labelled.trade_date between windows.first_moment and windows.last_moment
        and labelled.label_end >= windows.next_start
