{# Opening files takes queries, and each engine has its own: see duckdb_files.sql and spark_files.sql. #}

{# {relation, columns: name -> kind, pattern, files, listing, listed, zone, ...} for the file(s) at a path. #}
{% macro _open_files(path, setting, symbol=none) %}
    {{ return(adapter.dispatch('_open_files', 'panelscale')(path, setting, symbol)) }}
{% endmacro %}


{% macro _csv_ending() %}
    {{ return('(?i)\\.(csv|tsv|txt)(\\.gz|\\.zst)?$') }}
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
