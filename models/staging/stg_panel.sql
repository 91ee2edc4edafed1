{{ config(enabled=_settings().is_on) }}

-- depends_on: {{ ref('panel_dates') }}
select
    {{ _quote_all(_panel().columns) | join(',\n    ') }}
from {{ ref('base_panel') }}
