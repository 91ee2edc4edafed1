{{ config(enabled=_settings().is_on) }}

-- depends_on: {{ source('panelscale', 'panel') }}
{%- if _settings().is_duckdb %}
-- depends_on: {{ ref('panelscale', 'read_input') }}
{%- endif %}
{%- if _settings().has_relation %}
-- depends_on: {{ ref('panelscale', 'given_panel') }} {{ _given_relation() if not execute }}
{%- endif %}
{%- set returns = ref('panelscale', 'forward_returns') if _settings().returns else none %}

{{ _staged_rows(_panel(), returns) if _is_open() else 'select * from saved' }}
