{{ config(enabled=_is_requested('forecast_comparison'), materialized='table') }}

{%- set panel = _panel() %}
{%- set cap = _market_cap(panel, 'panel.') %}
{%- set micro, small = _quantiles([0.2, 0.5]) %}
{%- set by_date = ' over (partition by panel.' ~ panel.date ~ ')' %}

select
    panel.{{ panel.symbol }} as symbol,
    dates.trade_date,
    dates.date_number,
    panel.{{ _quote(panel.label) }} as label,
    {{ cap }} as market_cap,
    {%- for column in _raw_and_scaled() %}
    panel.{{ _quote(column.name) }} as x{{ loop.index }},
    {%- endfor %}
    -- Counted in the symbol's own rows, so a label that spans a suspension is known later.
    lead(dates.date_number, {{ _label_horizon() or 1 }})
        over (partition by panel.{{ panel.symbol }} order by dates.date_number)
        as label_known_on,
    case
        when {{ cap }} <= {{ micro.format(x=cap, over=by_date) }} then 'micro'
        when {{ cap }} <= {{ small.format(x=cap, over=by_date) }} then 'small'
        when {{ cap }} is not null then 'big'
    end as size_group
from {{ ref('scaled_panel') }} as panel
inner join {{ ref('panel_dates') }} as dates on panel.{{ panel.date }} = dates.trade_date
{%- if panel.universe %}
where panel.{{ panel.universe }}
{%- endif %}
