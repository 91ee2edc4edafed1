{{ config(enabled=_settings().is_on, materialized='view_and_macro' if target.type == 'duckdb' else 'view') }}

{{ _recipe_cells(_panel(), ref('stg_panel'), _parameters()) }}
