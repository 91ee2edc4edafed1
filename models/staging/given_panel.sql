{{ config(
    enabled=_settings().has_relation,
    post_hook="{{ panelscale._copy_unless_table(this, panelscale._given_relation()) }}"
) }}

select * from {{ _given_relation() }}
