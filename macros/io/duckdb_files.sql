{% macro default___open_files(path, setting) %}
    {% set location = panelscale._absolute(path).rstrip('/') %}
    {% for pattern in [location ~ '/**/*.parquet', location] %}
        {% set found = panelscale._duckdb_listed([pattern]) %}
        {% if found.listed %}
            {% set files = found.listed | list %}
            {{ return(dict(found, pattern=pattern, files=files, **panelscale._duckdb_parquet_source(files))) }}
        {% endif %}
    {% endfor %}
    {% do panelscale._refuse_no_file(setting, path, location) %}
{% endmacro %}


{% macro _duckdb_listed(patterns) %}
    {% set listing = "select filename, size, strftime(timezone('UTC', last_modified), '%Y-%m-%dT%H:%M:%S.%fZ')"
        ~ ' from read_blob(' ~ panelscale._duckdb_list(patterns) ~ ') order by filename' %}
    {{ return({'listing': listing, 'listed': panelscale._list_files(listing)}) }}
{% endmacro %}


{# Parquet files as one table. Unless they are uniform, some lack columns or have them in another order. #}
{% macro _duckdb_parquet_source(paths, is_uniform=false) %}
    {% set relation = panelscale._parquet_files(paths) %}
    {% set relation = relation if is_uniform else relation[:-1] ~ ', union_by_name = true)' %}
    {% set columns = panelscale._column_kinds(relation) %}
    {# Unlike row_number(), these let a filter on dates skip most of the files. A real column would hide them. #}
    {% set is_hidden = columns | map('lower') | select('in', ['file_index', 'file_row_number']) | list %}
    {{ return({
        'relation': relation,
        'columns': columns,
        'file_number': '0' if is_hidden else 'file_index',
        'row_number': 'row_number() over () - 1' if is_hidden
            else 'cast(file_index as bigint) * ' ~ panelscale._rows_per_file() ~ ' + file_row_number',
    }) }}
{% endmacro %}


{% macro _rows_per_file() %}
    {{ return(10 ** 12) }}
{% endmacro %}


{% macro default___parquet(patterns) %}
    {% set listed = panelscale._text(patterns) if patterns is string else panelscale._duckdb_list(patterns) %}
    {{ return('read_parquet(' ~ listed ~ ', hive_partitioning = false)') }}
{% endmacro %}


{% macro _duckdb_list(texts) %}
    {% set literals = [] %}
    {% for text in texts %}
        {% do literals.append(panelscale._text(text)) %}
    {% endfor %}
    {{ return('[' ~ literals | join(',\n') ~ ']') }}
{% endmacro %}


{# Views need absolute paths to work from any folder. Jinja can't see the working folder,
   but DuckDB reports where it put a database that the profile names by a relative path. #}
{% macro default___absolute(path) %}
    {% set rooted = '[/\\\\]|[A-Za-z]:[/\\\\]|\\w+://|md:' %}
    {% if modules.re.match(rooted, path) or modules.re.match(rooted, target.path) %}
        {{ return(path) }}
    {% endif %}
    {% set database = run_query(
        "select coalesce(replace(path, '\\', '/'), '') from duckdb_databases() where database_name = current_database()"
    )[0][0] %}
    {% set tail = '/' ~ target.path.removeprefix('./') %}
    {{ return(database.removesuffix(tail) ~ '/' ~ path.removeprefix('./') if database.endswith(tail) else path) }}
{% endmacro %}
