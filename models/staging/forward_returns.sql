{{ config(enabled=_settings().returns is not none, materialized='table') }}

-- depends_on: {{ ref('panelscale', 'read_input') }}
{%- set panel, returns = _panel(), _settings().returns or {} %}
{%- set later = 'first_value(price) over (by_date range between {0} following and {0} following)' %}

with

panel as (
    {{ _indent(_staged_rows(panel)) if _is_open() else 'select * from saved' }}
),

-- A repeated key is refused later, and must not multiply rows until then.
prices as (
    select
        {{ panel.symbol }} as symbol,
        {{ panel.date }} as trade_date,
        any_value(case when {{ _quote(panel.price) }} > 0 then {{ _quote(panel.price) }} end) as price
    from panel
    group by 1, 2
),

calendar as (
    select
        trade_date,
        row_number() over (order by trade_date) as date_number
    from prices
    group by trade_date
)

select
    prices.symbol,
    prices.trade_date
    {%- for name, horizon in (returns.horizons or {}).items() %},
    {{ later.format(returns.delay + horizon) }}
    / {{ later.format(returns.delay) }} - 1 as {{ name }}
    {%- endfor %}
from prices
inner join calendar on prices.trade_date = calendar.trade_date
window by_date as (partition by prices.symbol order by calendar.date_number)
