{{ config(enabled=_settings().is_on) }}

{%- set scaled = _panel().scaled | map(attribute='column') | list %}

{{ _staged_rows(ref('panelscale', 'ml_dataset_scaled'), scaled, keep_saved=false) }}
