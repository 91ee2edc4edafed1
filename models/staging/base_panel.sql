{{ config(enabled=_is_on()) }}

{%- set panel = _panel() %}
{%- set saved = panel.source.relation if execute else 'saved' %}
{%- set numbered = '(select *, ' ~ 'row_number() over ()' ~ ' as _row from ' ~ saved ~ ')' %}

{{ _staged_rows(numbered, ['_row']) }}
