{{ config(enabled=_settings().is_on) }}

{%- set panel, dialect = _panel(), _dialect() %}
{%- set features = _raw_and_scaled()[:panel.features | length] %}

with

panel_rows as (
    select
        {{ panel.date }} as trade_date,
        {{ dialect.list.format(features | map(attribute='sql') | join(',\n            ')) }} as numbers
    from {{ ref('panelscale', 'stg_panel') }}
),

names as (
    {{ _indent(_column_names(features)) if features }}
),

pairs as (
    select
        names.feature,
        other.feature as other_feature,
        names.position,
        other.position as other_position
    from names
    inner join names as other on names.position < other.position
),

-- Each row makes its own pairs as it passes. A join of the cells would have to hold them all.
paired as (
    select
        panel_rows.trade_date,
        pairs.position,
        pairs.other_position,
        panel_rows.numbers[pairs.position + {{ dialect.first_index - 1 }}] as x,
        panel_rows.numbers[pairs.other_position + {{ dialect.first_index - 1 }}] as y
    from panel_rows
    cross join pairs
),

daily as (
    select
        position,
        other_position,
        {{ _correlation('x', 'y') }} as correlation
    from paired
    where x is not null and y is not null
    group by position, other_position, trade_date
)

select
    pairs.feature,
    pairs.other_feature,
    avg(daily.correlation) as correlation,
    count(daily.correlation) as date_count
from daily
inner join pairs on daily.position = pairs.position and daily.other_position = pairs.other_position
group by pairs.feature, pairs.other_feature
