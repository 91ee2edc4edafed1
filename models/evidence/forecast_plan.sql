{{ config(enabled='forecast_comparison' in _settings().reports) }}

-- depends_on: {{ ref('panelscale', 'panel_dates') }}
select {{ _text(tojson(_forecast_plan() if _is_open() else {})) }} as instructions
