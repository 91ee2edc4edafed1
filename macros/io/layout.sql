{# Analysts read the compiled SQL, so all generated queries are laid out here. #}

{% macro _select(columns, source) %}
    {{ return('select\n    ' ~ panelscale._indent(columns | join(',\n')) ~ '\nfrom ' ~ source) }}
{% endmacro %}


{# `queries` is a list of (name, sql). #}
{% macro _with(queries, final, inlined=none) %}
    {% set parts = [] %}
    {% for name, query in queries %}
        {% set keyword = ' as not materialized' if name == inlined else ' as' %}
        {% do parts.append(name ~ keyword ~ ' (\n    ' ~ panelscale._indent(query) ~ '\n)') %}
    {% endfor %}
    {{ return('with\n\n' ~ parts | join(',\n\n') ~ '\n\n' ~ final) }}
{% endmacro %}


{# A list of dicts of SQL as a query. #}
{% macro _values(rows) %}
    {% set lines = [] %}
    {% for row in rows %}
        {% do lines.append('(' ~ row.values() | join(', ') ~ ')') %}
    {% endfor %}
    {{ return(
        'select * from (\n    values\n    ' ~ lines | join(',\n    ') ~ '\n) as listed ('
        ~ (rows[0] if rows) | join(', ') ~ ')'
    ) }}
{% endmacro %}


{# A spreadsheet's header may hold a line break. Indenting would change that name, so it carries a mark. #}
{% macro _indent(sql, width=4) %}
    {{ return(
        sql if '/* multi-line */' in sql
        else sql.replace('\n', '\n' ~ ' ' * width).replace('\n' ~ ' ' * width ~ '\n', '\n\n')
    ) }}
{% endmacro %}
