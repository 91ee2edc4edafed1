{{ config(enabled=_settings().has_joins, post_hook="{{ panelscale._refuse_bad_added(this) }}") }}

-- depends_on: {{ ref('panelscale', 'panel_dates') }}
{%- set typed = ref('panelscale', 'base_panel') %}
{%- set returns = ref('panelscale', 'forward_returns') if _settings().returns else none %}

{{ _joined_rows(_panel(), typed, returns) if _is_open() else 'select * from ' ~ typed }}
