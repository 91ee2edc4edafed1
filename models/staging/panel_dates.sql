{{ config(
    enabled=_settings().is_on,
    materialized='table',
    post_hook="{{ panelscale._refuse_bad_input(this, panelscale._typed_keys()) }}"
) }}

{%- set panel = _panel() %}
{%- set checks = _unreadable_values(panel.source, panel.roles).values() if _is_open() else [] %}
{%- set spellings = 'select count(distinct ' ~ panel.symbol ~ ') from ' ~ _saved_keys(panel.source) %}
{#- The count costs a scan, and only an engine that keeps the ids in a bit string needs it. #}
{%- set count_ids = _dialect().count_distinct_ids %}
{%- set most_symbols = run_query(spellings)[0][0] if _is_open() and '{1}' in count_ids else 0 %}

with

panel as (
    select * from {{ _typed_keys() }}
),

-- Dense ids let each date count its distinct symbols in a few bytes.
symbols as (
    select
        _symbol,
        row_number() over (order by _symbol) as _symbol_id
    from (select distinct {{ panel.symbol }} as _symbol from {{ _typed_keys() }}) as listed
    where _symbol is not null
),

dates as (
    select
        panel.{{ panel.date }} as trade_date,
        count(*) as row_count,
        {{ count_ids.format('symbols._symbol_id', most_symbols) }} as symbol_count,
        count_if(
            {{ checks | map(attribute='found') | join('\n            or ') }}
        ) as unreadable_count,
        min(panel._row) as first_row,
        max(panel._row) as last_row
    from panel
    left join symbols on panel.{{ panel.symbol }} = symbols._symbol
    group by 1
)

select
    *,
    row_number() over (order by trade_date) as date_number,
    {{ _text(invocation_id) }} as build_id
from dates
