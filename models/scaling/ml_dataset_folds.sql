{{ config(enabled=_settings().folds != []) }}

-- depends_on: {{ ref(_dialect().publish_model) }}, {{ ref('base_panel') }}
{{ _read_output('ml_dataset_folds.parquet') if execute }}
