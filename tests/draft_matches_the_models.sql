{{ config(enabled=_settings().is_duckdb) }}

select * from {{ ref('draft_audit') }}
