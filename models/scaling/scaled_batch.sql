{{ config(enabled=_is_on('duckdb'), materialized='table_function', parameters=['batch', 'history']) }}

-- depends_on: {{ _recipe_dependencies() }}
{{ _batch_query(_panel().recipes) if execute }}
