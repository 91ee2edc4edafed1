{# A view of stg_panel, and a table macro of the same name that runs the same SQL on any table with its columns.
   A filter on a view can't reach below a moving window or a search, so draft_audit hands the macro a few dates. #}
{% materialization view_and_macro, adapter='duckdb' %}
    {% set relation = this.incorporate(type='view') %}
    {% set stg_panel = ref('panelscale', 'stg_panel').render() %}
    {% set over_any_table = compiled_code.replace(stg_panel, 'query_table(_panel_rows)') %}

    {% do drop_relation_if_exists(load_cached_relation(this)) %}
    {{ run_hooks(pre_hooks) }}
    {% call statement('main') -%}
        {{ create_view_as(relation, compiled_code) }}

        create or replace macro {{ relation }}(_panel_rows) as table (
            {{ over_any_table }}
        );
    {%- endcall %}
    {{ run_hooks(post_hooks) }}
    {% do adapter.commit() %}
    {{ return({'relations': [relation]}) }}
{% endmaterialization %}
