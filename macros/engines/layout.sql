{# Analysts read the compiled SQL, so all generated queries are laid out here. #}

{% macro _select(columns, source) %}
    {{ return('select\n    ' ~ panelscale._indent(columns | join(',\n')) ~ '\nfrom ' ~ source) }}
{% endmacro %}


{# A dict of name -> SQL as the items of a select list. #}
{% macro _aliased(columns) %}
    {% set items = [] %}
    {% for name, sql in columns.items() %}
        {% do items.append(name if sql == name else sql ~ ' as ' ~ name) %}
    {% endfor %}
    {{ return(items) }}
{% endmacro %}


{# `queries` is a list of (name, sql). #}
{% macro _with(queries, final) %}
    {% set parts = [] %}
    {% for name, query in queries %}
        {% do parts.append(name ~ ' as ' ~ panelscale._bracketed(query)) %}
    {% endfor %}
    {{ return(('with\n\n' ~ parts | join(',\n\n') ~ '\n\n' if parts) ~ final) }}
{% endmacro %}


{% macro _bracketed(sql) %}
    {{ return('(\n    ' ~ panelscale._indent(sql) ~ '\n)') }}
{% endmacro %}


{% macro _union(queries) %}
    {% set parts = [] %}
    {% for query in queries %}
        {% do parts.append('select * from ' ~ panelscale._bracketed(query) if query.startswith('with') else query) %}
    {% endfor %}
    {{ return(queries[0] if queries | length == 1 else parts | join('\n\nunion all\n\n')) }}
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


{# The union of named queries, which are a list of (name, sql). #}
{% macro _all_rows_of(queries) %}
    {{ return('select * from ' ~ queries | map('first') | join('\nunion all\nselect * from ')) }}
{% endmacro %}
