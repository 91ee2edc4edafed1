{{ config(
    enabled=_has_training(),
    materialized='table',
    post_hook="{{ panelscale._fit_parameters(this, ref('base_panel')) }}"
) }}

-- depends_on: {{ ref('panel_dates') }}
{%- set is_saved = execute and _is_set('panel_parameters') %}
select
    {%- for name, type in _parameters_format().columns.items() %}
    cast({{ name if is_saved else 'null' }} as {{ type }}) as {{ name }}{{ ',' if not loop.last }}
    {%- endfor %}
{{ 'from ' ~ _saved_parameters().relation if is_saved else 'limit 0' }}
