{{ config(
    enabled=_has_training(),
    materialized='table',
    post_hook="{{ panelscale._fit_parameters(this, ref('base_panel')) }}"
) }}

-- depends_on: {{ ref('panel_dates') }}
{%- set is_saved = execute and _is_set('panel_parameters') %}
{%- set columns = [] %}
{%- for name, type in _parameters_format().columns.items() %}
{%- do columns.append('cast(' ~ (name if is_saved else 'null') ~ ' as ' ~ type ~ ') as ' ~ name) %}
{%- endfor %}

{#- Without a file the table starts empty, and the hook fills it. #}
{{ _select(columns, _saved_parameters().relation if is_saved else ref('panel_dates') ~ '\nwhere false') }}
