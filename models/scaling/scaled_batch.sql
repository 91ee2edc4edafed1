{{ config(enabled=_is_on(), materialized='table_function', parameters=['batch', 'history']) }}

-- depends_on: {{ _recipe_dependencies() }}
{%- if execute %}
{%- set applied = _apply_recipes(
    _panel().recipes, 'query_table(batch)', keep=['_row'], grouped=true, history='query_table(history)'
) %}
{%- set columns = ['_row'] + _output_columns(applied) + _rounding_columns(applied) %}
{%- for column, name in applied.carried.items() %}
{%- do columns.append(column ~ ' as ' ~ name) %}
{%- endfor %}
{{ _with(applied.queries, _select(columns, applied.last)) }}
{%- endif %}
