{{ config(enabled=_settings().is_on) }}

{%- set output = ref('panelscale', 'ml_dataset_scaled') %}

{{ _staged_output(_panel(), output) if _is_open() else 'select * from ' ~ output }}
