{{ config(enabled=_settings().is_duckdb) }}

select * from {{ ref('panelscale', 'draft_audit') }}
