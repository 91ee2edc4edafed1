{{ config(enabled=_settings().has_label) }}

{%- set panel = _panel() %}
{%- set kept = {
    'trade_date': panel.date,
    'label': '_label',
    'market_cap': _market_cap(panel),
    'label_name': '_label_name',
} %}

{{ _long_format(_by_label(ref('panelscale', 'scaled_panel')) ~ ' where _label is not null', _predictors(), kept) }}
