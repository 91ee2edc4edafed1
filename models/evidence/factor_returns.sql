{{ config(enabled=_settings().has_label, materialized='table') }}

{{ _daily_spread(ref('panelscale', 'labelled_cells'), _settings().top_n) }}
