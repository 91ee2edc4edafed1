{# Analysts read the compiled SQL, so all generated queries are laid out here. #}

{% macro _select(columns, source) %}
    {{ return('select\n    ' ~ columns | join(',\n') | indent(4) ~ '\nfrom ' ~ source) }}
{% endmacro %}


{# `queries` is a list of (name, sql). #}
{% macro _with(queries, final) %}
    {% set parts = [] %}
    {% for name, query in queries %}
        {% do parts.append(name ~ ' as (\n    ' ~ query | indent(4) ~ '\n)') %}
    {% endfor %}
    {{ return('with\n\n' ~ parts | join(',\n\n') ~ '\n\n' ~ final) }}
{% endmacro %}


{# A list of dicts of SQL as a query. #}
{% macro _values(rows) %}
    {% set lines = [] %}
    {% for row in rows %}
        {% do lines.append('(' ~ row.values() | join(', ') ~ ')') %}
    {% endfor %}
    {{ return('select * from (\n    values\n    ' ~ lines | join(',\n    ') ~ '\n) as listed (' ~ (rows[0] if rows) | join(', ') ~ ')') }}
{% endmacro %}
