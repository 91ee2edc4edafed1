{{ config(enabled=_settings().is_on) }}

-- depends_on: {{ ref('panelscale', 'panel_dates') }}
select
    {{ _quote_all(_panel().columns) | join(',\n    ') }}
from {{ _whole_panel() }}
