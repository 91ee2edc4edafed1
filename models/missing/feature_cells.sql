{{ config(enabled=_settings().is_on) }}

{%- set panel = _panel() %}
{%- set keys = {'symbol': panel.symbol, 'trade_date': panel.date} %}
{%- set rows = ref('panelscale', 'stg_panel') ~ (' where ' ~ panel.universe if panel.universe else '') %}

{{ _long_format(rows, _raw_and_scaled()[:panel.features | length], keys, keep_missing=true) }}
