{{ config(enabled=_settings().is_on) }}

-- depends_on: {{ source('panelscale', 'panel') }}
{%- if _settings().is_duckdb %}
-- depends_on: {{ ref('panelscale', 'read_input') }}
{%- endif %}
{%- if _settings().has_relation %}
-- depends_on: {{ ref('panelscale', 'given_panel') }} {{ _given_relation() if not execute }}
{%- endif %}
{%- set panel = _panel() %}
{#- Spark's rows have no order, and it would shuffle a view that numbers them anew. #}
{%- set row_number = '0' if _settings().is_spark else panel.source.row_number or _dialect().row_number %}
{%- set places = row_number ~ ' as _row, ' ~ (panel.source.file_number or 0) ~ ' as _file_place' %}
{%- set numbered = '(select *, ' ~ places ~ ' from ' ~ (panel.source.relation or 'saved') ~ ')' %}

{{ _typed_rows(panel, numbered, ['_row', '_file_place']) if _is_open() else 'select * from ' ~ numbered }}
