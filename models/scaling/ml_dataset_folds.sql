{{ config(enabled=_is_on() and _is_set('panel_folds')) }}

-- depends_on: {{ ref('published_files') }}, {{ ref('base_panel') }}
{{ _read_output('ml_dataset_folds.parquet') if execute }}
