{{ config(enabled=_settings().is_on) }}

{{ _staged_rows(ref('ml_dataset_scaled'), _panel().scaled | map(attribute='column') | list, keep_saved=false) }}
