{#- Floats barely compress, and trying is much of the cost of writing them. #}
{{ config(
    enabled=_is_on('spark'),
    materialized='table',
    file_format='parquet',
    options={'parquet.enable.dictionary': 'false', 'compression': 'none'}
) }}

-- depends_on: {{ ref('base_panel') }}, {{ _recipe_dependencies() }}
{%- if execute %}
{%- set panel = _panel() %}
{#- The export reads each column as saved. The profile reads the features typed, and outside the universe too. #}
{%- set kept = [] %}
{%- for name in panel.columns %}
{%- do kept.append(_saved(name) if name in panel.roles else _quote(name)) %}
{%- endfor %}
{%- set applied = _apply_recipes(panel.recipes, ref('base_panel'), keep=kept) %}
{%- set columns = [panel.date] + kept + _output_columns(applied) + _rounding_columns(applied) %}
{%- for feature in panel.features %}
{%- do columns.append(_typed(_saved(feature), panel.columns[feature], 'number', {}) ~ ' as ' ~ _quote(feature)) %}
{%- endfor %}
{{ _with(applied.queries, _select(columns, applied.last)) }}
{%- endif %}
