{{ config(enabled=_settings().is_on) }}

-- depends_on: {{ source('panelscale', 'panel') }}
{%- if _settings().is_duckdb %}
-- depends_on: {{ ref('panelscale', 'read_input') }}
{%- endif %}
{%- if _settings().has_relation %}
-- depends_on: {{ ref('panelscale', 'given_panel') }} {{ _given_relation() if not execute }}
{%- endif %}
{%- set panel = _panel() %}
{%- set saved = panel.source.relation or 'saved' %}
{#- Spark's rows have no order, and it would shuffle a view that numbers them anew. #}
{%- set row_number = '0' if _settings().is_spark else panel.source.row_number or _dialect().row_number %}
{%- set numbered = '(select *, ' ~ row_number ~ ' as _row from ' ~ saved ~ ')' %}

{{ _staged_rows(numbered, ['_row'], keep_saved=true) }}
