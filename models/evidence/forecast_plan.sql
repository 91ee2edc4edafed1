{{ config(enabled=_is_requested('forecast_comparison')) }}

-- depends_on: {{ ref('panel_dates') }}
select {{ _text(tojson(_forecast_plan() if execute else {})) }} as instructions
