{#- em_filled reads a few dates at a time. A view can skip the others, unless a step looks back at them. #}
{%- set looks_back = modules.re.search('window|fill_last', _var('panel_recipes') | string) %}
{{ config(enabled=_has_em(), materialized='table' if looks_back else 'view') }}

-- depends_on: {{ ref('base_panel') }}, {{ _recipe_dependencies(with_em=false) }}
-- {{ ref('month_plan') if _is_monthly() }}
{%- if execute %}
({{ _em_inputs() | join(')\nunion all\n(') }})
{%- endif %}
