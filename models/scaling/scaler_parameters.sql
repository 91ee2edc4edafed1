{{ config(enabled=_settings().has_training, materialized='table') }}

{%- set panel, rows, dates = _purged_panel(), ref('panelscale', 'stg_panel'), ref('panelscale', 'panel_dates') %}

{% if _is_open() and _settings().parameters is not none -%}
{{ _in_stored_format(panel.parameters.relation) }}
{%- elif _is_open() -%}
{%- set width = _features_per_fit(panel, dates) %}
{%- set fits = _fit_queries(panel, rows, panel.windows, width) + _drift_queries(panel, rows, width) -%}
{{ _with(fits, _all_rows_of(fits)) }}
{%- endif %}
