{{ config(enabled=_is_on()) }}

-- depends_on: {{ ref('published_files') }}, {{ ref('base_panel') }}
{{ _read_output(_dataset_name()) if execute }}
