{{ config(enabled=_settings().has_label, materialized='table') }}

{%- set panel, counts = _panel(), [] %}
{%- for name in panel.judged or [''] %}
{%- set count = 'count(' ~ _in_universe(_quote(name), panel.universe) ~ ')' %}
{%- do counts.append({'label': _text(name), 'row_count': count}) %}
{%- endfor %}

select
    {{ panel.date }} as trade_date,
    {{ _indent(_unpivot(counts) | join(',\n')) }}
from {{ ref('panelscale', 'stg_panel') }}
group by 1
