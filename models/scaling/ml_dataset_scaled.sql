{{ config(enabled=_settings().is_on) }}

{%- set published = ref('panelscale', _dialect().publish_model) %}
-- depends_on: {{ _whole_panel() }}
{{ _read_output(_dataset_name(), published) if _is_open() }}
