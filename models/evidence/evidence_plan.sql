{{ config(enabled=_settings().has_label) }}

-- depends_on: {{ ref('panelscale', 'panel_dates') }}
{%- set rows = ref('panelscale', 'scaled_panel') %}
select {{ _text(tojson(_evidence_plan(rows.render()) if _is_open() else {})) }} as instructions
