{{ config(enabled=_settings().is_on, materialized='view_and_macro' if target.type == 'duckdb' else 'view') }}

select
    {{ _window_columns(_panel(), 'minmax') }}
from {{ ref('stg_panel') }}
