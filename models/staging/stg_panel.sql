{{ config(enabled=_is_on()) }}

-- depends_on: {{ ref('panel_dates') }}
select
    {%- for column in _panel().columns %}
    {{ _quote(column) }}{{ ',' if not loop.last }}
    {%- endfor %}
from {{ ref('base_panel') }}
