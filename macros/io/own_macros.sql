{# A macro is the project's if it has this comment, or a name that starts with panelscale_. #}
{% macro _macro_mark() %}
    {{ return("'Made by panelscale'") }}
{% endmacro %}


{# Name -> whether it has the mark, for the database's macros. `where` is SQL over duckdb_functions(). #}
{% macro _stored_macros(where='true') %}
    {% set stored = {} %}
    {% for name, is_marked in run_query(
        'select lower(function_name), bool_and(comment is not distinct from ' ~ panelscale._macro_mark() ~ ')'
        ~ ' from duckdb_functions() where database_name = current_database() and not internal and ' ~ where
        ~ ' group by 1 order by 1'
    ) %}
        {% do stored.update({name: is_marked}) %}
    {% endfor %}
    {{ return(stored) }}
{% endmacro %}


{% macro _users_macros(stored) %}
    {% set names = [] %}
    {% for name, is_marked in stored.items() if not is_marked and not name.startswith('panelscale_') %}
        {% do names.append(name) %}
    {% endfor %}
    {{ return(names) }}
{% endmacro %}
