{{ config(enabled=_settings().is_on) }}

-- depends_on: {{ ref(_dialect().publish_model) }}, {{ ref('base_panel') }}
{{ _read_output(_dataset_name()) if execute }}
