{{ config(enabled=_settings().is_duckdb, materialized='table') }}

with

drafted_dates as (
    select distinct
        trade_date,
        row_count
    from {{ ref('panelscale', 'draft_dataset') }}
    where is_drafted
)

select
    coalesce(sum(row_count), 0) as scaled_rows,
    {%- if _has_drafted(ref('panelscale', 'draft_dataset')) %}
    (select count(*) from {{ _drafted_dataset() }}) as written_rows
    {%- else %}
    0 as written_rows
    {%- endif %}
from drafted_dates
