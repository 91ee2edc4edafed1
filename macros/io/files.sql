{# Opening files takes queries, and each engine has its own: see duckdb_files.sql and spark_files.sql. #}

{# {relation, columns: name -> kind, pattern, files, listing, listed, ...} for the parquet files at a path. #}
{% macro _open_files(path, setting) %}
    {{ return(adapter.dispatch('_open_files', 'panelscale')(path, setting)) }}
{% endmacro %}


{# Matches the path of a file that may be left out of an input folder: a note, a picture or a script. #}
{% macro _not_data() %}
    {{ return(
        '(?i)/(readme|licen[cs]e|notice|changelog|说明)([^/]*[.]txt)?$'
        ~ '|[.](md|rst|pdf|docx?|html?|png|jpe?g|svg|log|json|ya?ml|toml|ini|py|ipynb|r|sh|sql|md5|sha[0-9]*|crc)$'
    ) }}
{% endmacro %}


{# Path -> {size, modified}, from a query of those three. #}
{% macro _list_files(listing) %}
    {% set files = {} %}
    {% for name, size, modified in run_query(listing) %}
        {% do files.update({name: {'size': size | int, 'modified': modified}}) %}
    {% endfor %}
    {{ return(files) }}
{% endmacro %}


{# A pattern that matches this path alone. #}
{% macro _literal_path(path) %}
    {% set dialect = panelscale._dialect() %}
    {{ return(modules.re.sub(dialect.glob_characters, dialect.glob_escape, path)) }}
{% endmacro %}


{# The parquet files that a pattern, or on DuckDB a list of them, matches. #}
{% macro _parquet(patterns) %}
    {{ return(adapter.dispatch('_parquet', 'panelscale')(patterns)) }}
{% endmacro %}


{% macro _absolute(path) %}
    {% set home = env_var('HOME', env_var('USERPROFILE', '~')) if (path | string).startswith('~/') %}
    {{ return(adapter.dispatch('_absolute', 'panelscale')(home ~ path[1:] if home else path | string)) }}
{% endmacro %}


{# This project, wherever it was installed: {project_root, version, ...}. #}
{% macro _project() %}
    {{ return(adapter.config.load_dependencies()['panelscale']) }}
{% endmacro %}


{# Column name -> one of text, float, integer, boolean, date, timestamp, zoned, empty, other. #}
{% macro _column_kinds(relation) %}
    {% set kinds = {} %}
    {% set patterns = panelscale._dialect().kinds %}
    {% for row in run_query('describe select * from ' ~ relation) %}
        {% for kind, pattern in patterns.items() if modules.re.fullmatch(pattern, row[1] | lower) %}
            {% do kinds.setdefault(row[0], kind) %}
        {% endfor %}
        {% do kinds.setdefault(row[0], 'other') %}
    {% endfor %}
    {{ return(kinds) }}
{% endmacro %}
