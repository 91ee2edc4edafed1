{{ config(enabled=_is_on() and _is_set('panel_folds')) }}

-- depends_on: {{ ref('base_panel') }}, {{ _recipe_dependencies() }}
{%- if execute %}
{%- set saved = _quote_all(_saved_columns().values()) %}
{%- set applied = _apply_to_folds(_panel().recipes, keep=['_row'] + saved) %}
{%- set columns = ['_copy', '_role', '_row'] + saved + _output_columns(applied) %}
{{ _with(applied.queries, _select(columns, applied.last ~ '\nwhere _role is not null')) }}
{%- endif %}
