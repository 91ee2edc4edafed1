{{ config(enabled=_settings().has_training, materialized='table') }}

{%- set panel, rows, dates = _panel(), ref('stg_panel'), ref('panel_dates') %}

{% if execute and _settings().parameters is not none -%}
{{ _in_stored_format(_saved_parameters().relation) }}
{%- elif execute -%}
{%- set width = _features_per_fit(panel, dates) %}
{%- set fits = _fit_queries(panel, rows, panel.windows, width) + _drift_queries(panel, rows, width) -%}
{{ _with(fits, _all_rows_of(fits)) }}
{%- endif %}
