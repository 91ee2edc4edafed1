{{ config(enabled=_settings().is_on, post_hook="{{ panelscale._store_for_audit(model.name, this, compiled_code) }}") }}

{{ _recipe_cells(_panel(), ref('panelscale', 'stg_panel'), _parameters()) }}
