{{ config(enabled=_settings().has_label, materialized='table') }}

{{ _daily_ic(ref('panelscale', 'labelled_cells')) }}
