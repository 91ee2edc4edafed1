{{ config(enabled=_settings().is_duckdb, materialized='table', post_hook="{{ panelscale._store_cli_macros(this) }}") }}

-- depends_on: {{ ref('panelscale', 'panel_dates') }}
{%- set panel, parameters, rows = _panel(), _parameters(), [] %}
{%- set file = panel.parameters.files[0] if panel.parameters else panel.output_dir ~ '/scaler_parameters.parquet' %}
{%- for name, definition in (_cli_definitions(panel, file, parameters) if execute else {}).items() %}
{%- do rows.append({'position': loop.index, 'name': _text(name), 'definition': _text(definition)}) %}
{%- endfor %}

{{ _values(rows) }}
