{# dbt warns when a package's model refs one of the user's without naming their project. #}
{% macro _given_relation() %}
    {% set given = panelscale._settings().relation or '' %}
    {% set bare_ref = '\\bref\\((?=\\s*.\\w+.\\s*(\\)|,\\s*v\\w*\\s*=))' %}
    {{ return(render(modules.re.sub(bare_ref, "ref('" ~ project_name ~ "', ", given | string))) }}
{% endmacro %}


{# panel_relation is read through the model given_panel, where dbt can spell out an ephemeral model. #}
{% macro _relation_to_read() %}
    {% set built = panelscale._built_model('given_panel') %}
    {# The project must compile before its first build. #}
    {{ return(built.render() if built else panelscale._given_relation()) }}
{% endmacro %}


{# A view may read files that change during the build, and is worked out again on every read. A table can't change,
   as the build has the database to itself. So given_panel stays a view of a table, and becomes a copy of all else. #}
{% macro _copy_unless_table(given_panel, relation) %}
    {% if not execute or target.type != 'duckdb' or config.get('materialized') != 'view' or run_query(
        "from duckdb_tables() where format('\"{}\".\"{}\".\"{}\"', database_name, schema_name, table_name) = "
        ~ panelscale._text(relation)
    ) %}
        {{ return('') }}
    {% endif %}
    {% set copy = make_intermediate_relation(given_panel) %}
    {{ return([
        'create table ' ~ copy.render() ~ ' as from ' ~ given_panel.render(),
        'drop view ' ~ given_panel.render(),
        'alter table ' ~ copy.render() ~ ' rename to ' ~ panelscale._quote(given_panel.identifier),
    ] | join(';\n')) }}
{% endmacro %}
