{{ config(enabled=_is_on('spark'), materialized='table') }}

{{ _panel_profile(ref('spark_rows')) }}
