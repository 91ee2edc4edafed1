{{ config(enabled=_settings().is_duckdb) }}

select *
from {{ ref('panelscale', 'draft_rows') }}
where written_rows <> scaled_rows
