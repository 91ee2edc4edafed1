{{ config(enabled=_settings().is_on, post_hook="{{ panelscale._store_for_audit(model.name, this, compiled_code) }}") }}

{{ _plain_query(_panel(), 'zscore', ref('panelscale', 'stg_panel')) }}
