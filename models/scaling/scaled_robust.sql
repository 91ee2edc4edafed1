{{ config(enabled=_settings().is_on, materialized='view_and_macro' if target.type == 'duckdb' else 'view') }}

{{ _plain_query(_panel(), 'robust', ref('stg_panel')) }}
