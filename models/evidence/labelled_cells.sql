{{ config(enabled=_settings().has_label) }}

{%- set panel = _panel() %}
{%- set kept = {
    'trade_date': panel.date,
    'label': _quote(panel.label),
    'market_cap': _market_cap(panel),
} %}

{{ _long_format(ref('panelscale', 'scaled_panel') ~ ' where ' ~ kept.label ~ ' is not null', _predictors(), kept) }}
