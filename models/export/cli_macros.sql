{{ config(enabled=_settings().is_duckdb, materialized='table', post_hook="{{ panelscale._store_cli_macros(this) }}") }}

-- depends_on: {{ ref('panelscale', 'panel_dates') }}
{%- set rows = [] %}
{%- for name, definition in (_cli_definitions() if execute else {}).items() %}
{%- do rows.append({'position': loop.index, 'name': _text(name), 'definition': _text(definition)}) %}
{%- endfor %}

{{ _values(rows) }}
