{{ config(enabled=_has_label(), materialized='table') }}

{{ _daily_spread(ref('labelled_cells'), _var('panel_top_n')) }}
