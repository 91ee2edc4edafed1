{{ config(enabled=_is_on() and _is_set('panel_folds')) }}

-- depends_on: {{ ref(_dialect().publish_model) }}, {{ ref('base_panel') }}
{{ _read_output('ml_dataset_folds.parquet') if execute }}
