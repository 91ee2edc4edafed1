{{ config(enabled=_settings().folds != []) }}

{%- set published = ref('panelscale', _dialect().publish_model) %}
-- depends_on: {{ _whole_panel() }}
{{ _read_output('ml_dataset_folds.parquet', published) if _is_open() }}
