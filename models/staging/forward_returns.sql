{{ config(enabled=_settings().returns is not none, materialized='table') }}

{%- set panel, typed, returns = _panel(), _typed_keys(), _settings().returns or {} %}

with

panel as (
    {{ _indent(_joined_rows(_narrowed(panel, [panel.price]), typed)) if _is_open() else 'select * from ' ~ typed }}
),

prices as (
    select
        {{ panel.symbol }} as symbol,
        {{ panel.date }} as trade_date,
        {{ _quote(panel.price) }} as price
    from panel
    where {{ _quote(panel.price) }} > 0
),

lives as (
    select
        {{ panel.symbol }} as symbol,
        min({{ panel.date }}) as first_date,
        max({{ panel.date }}) as last_date
    from {{ typed }}
    group by 1
),

-- With a row for each date of a symbol's life, a step to its next row is one of the panel's dates.
every_date as (
    select
        lives.symbol,
        calendar.trade_date,
        prices.price
    from lives
    inner join {{ ref('panelscale', 'panel_dates') }} as calendar
        on calendar.trade_date between lives.first_date and lives.last_date
    left join prices on lives.symbol = prices.symbol and calendar.trade_date = prices.trade_date
)
{%- set labels = {} %}
{%- for name, horizon in (returns.horizons or {}).items() %}
{%- set ratio = 'lead(price, {}) over by_date / lead(price, {}) over by_date' %}
{%- do labels.update({name: ratio.format(returns.delay + horizon, returns.delay) ~ ' - 1'}) %}
{%- endfor %}

select
    symbol,
    trade_date,
    {{ _aliased(labels) | join(',\n    ') }}
from every_date
window by_date as (partition by symbol order by trade_date)
