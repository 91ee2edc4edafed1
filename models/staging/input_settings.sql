{{ config(enabled=_settings().is_duckdb) }}

-- depends_on: {{ source('panelscale', 'panel') }}
{%- if _settings().has_relation %}
-- depends_on: {{ ref('panelscale', 'given_panel') }}
{%- endif %}
{#- A Python model can't call a macro. #}
{%- set settings = {
    'requests': _input_requests(_settings()),
    'project': _project().project_root,
    'schema': this.schema,
    'index_table': this.incorporate(path={'identifier': _index_name()}).render(),
    'is_full_refresh': flags.FULL_REFRESH == true,
} if execute else {} %}
select {{ _text(tojson(settings)) }} as settings_json
