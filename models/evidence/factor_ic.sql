{{ config(enabled=_settings().has_label, materialized='table') }}

{{ _daily_ic(ref('labelled_cells')) }}
