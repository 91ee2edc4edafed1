{% macro default___open_files(path, setting, symbol) %}
    {% set source = panelscale._duckdb_find_files(path, setting) %}
    {% set options = {'union_by_name': true, 'hive_types_autocast': false} %}
    {% if source.pattern in source.files + [panelscale._literal_path(source.files[0])] %}
        {% set options = {'hive_partitioning': false} %}
    {% endif %}
    {% if modules.re.search(panelscale._csv_ending(), source.files[0]) %}
        {% do source.update(panelscale._duckdb_csv(source.pattern, options, symbol)) %}
    {% else %}
        {% set relation = panelscale._duckdb_call('read_parquet', source.pattern, options) %}
        {% do source.update(relation=relation, columns=panelscale._column_kinds(relation)) %}
        {# Unlike row_number(), these let a filter on dates skip most of the files. A real column would hide them. #}
        {% if not source.columns | map('lower') | select('in', ['file_index', 'file_row_number']) | list %}
            {% do source.update(row_number='cast(file_index as bigint) * 1000000000000 + file_row_number') %}
        {% endif %}
        {% if 'zoned' in source.columns.values() %}
            {% do source.update(zones=panelscale._duckdb_recorded_zones(source.pattern)) %}
        {% endif %}
    {% endif %}
    {{ return(source) }}
{% endmacro %}


{% macro default___parquet(patterns) %}
    {{ return(panelscale._duckdb_call('read_parquet', patterns, {'hive_partitioning': false})) }}
{% endmacro %}


{% macro _duckdb_find_files(path, setting) %}
    {% set location = panelscale._absolute(path).rstrip('/') %}
    {% for pattern in [location ~ '/**/*.parquet', location ~ '/**/*.csv', location] %}
        {% set listing = "select filename, size, strftime(timezone('UTC', last_modified), '%Y-%m-%dT%H:%M:%S.%fZ')"
            ~ ' from read_blob(' ~ panelscale._text(pattern) ~ ') order by filename' %}
        {% set listed = panelscale._list_files(listing) %}
        {% if listed %}
            {{ return({'pattern': pattern, 'files': listed | list, 'listing': listing, 'listed': listed}) }}
        {% endif %}
    {% endfor %}
    {% do panelscale._refuse_no_file(setting, path, location) %}
{% endmacro %}


{% macro _duckdb_csv(pattern, file_options, symbol) %}
    {# Only ISO dates are recognised here, so that 03/04/2025 is never guessed. #}
    {% set options = dict(
        file_options,
        header=true,
        quote='"',
        dateformat='%Y-%m-%d',
        timestampformat='%Y-%m-%d %H:%M:%S',
        auto_type_candidates=['BIGINT', 'DOUBLE', 'DATE', 'TIMESTAMP', 'BOOLEAN']
    ) %}
    {% do options.update(panelscale._settings().csv_options) %}

    {# Types come from the whole file, once: a sample can miss the first 000001 or "--". #}
    {% set whole = panelscale._duckdb_call('read_csv', pattern, dict(options, sample_size=-1)) %}
    {% set types = {} %}
    {% for row in run_query('describe select * from ' ~ whole) %}
        {% do types.update({row[0]: row[1]}) %}
    {% endfor %}
    {% set sniffed = [] %}
    {% for name in types if name | lower | trim == symbol | lower %}
        {% do sniffed.append(types[name]) %}
        {% do types.update({name: 'VARCHAR'}) %}
    {% endfor %}
    {% set call = panelscale._duckdb_call('read_csv', pattern, dict(options, types=types)) %}
    {% set relation = '(from ' ~ call ~ " where concat(*columns(*)) <> '')" %}
    {{ return({
        'relation': relation,
        'columns': panelscale._column_kinds(relation),
        'has_unpadded_symbols': sniffed == ['BIGINT'],
        'header_hint': ' If those are not the header, look for a line with another number of fields,'
            ~ ' or skip the lines above it with panel_csv_options: {skip: 2}.',
        'decimal_separator': options.get('decimal_separator'),
        'thousands': options.get('thousands'),
        'dateformat': panelscale._settings().csv_options.get('dateformat'),
    }) }}
{% endmacro %}


{# pandas, Polars and Arrow all record a column's zone in the Arrow schema, as plain text. #}
{% macro _duckdb_recorded_zones(pattern) %}
    {% set query %}
        select distinct unnest(regexp_extract_all(
            cast(from_base64(decode(value)) as string), '\\x00([A-Za-z_/0-9:+-]+)\\x00', 1
        ))
        from parquet_kv_metadata({{ panelscale._text(pattern) }})
        where key = 'ARROW:schema'
    {% endset %}
    {% set zones = [] %}
    {% for word in run_query(query).columns[0].values() | map('string') %}
        {% if modules.re.fullmatch('[+-]\\d\\d:\\d\\d', word)
            or word in modules.pytz.all_timezones_set and ('/' in word or word in ['UTC', 'PRC']) %}
            {% do zones.append(word) %}
        {% endif %}
    {% endfor %}
    {{ return(zones | sort) }}
{% endmacro %}


{% macro _duckdb_call(function, pattern, options) %}
    {% set arguments = [panelscale._duckdb_literal(pattern)] %}
    {% for name, value in options.items() %}
        {% do arguments.append(panelscale._quote(name) ~ ' = ' ~ panelscale._duckdb_literal(value)) %}
    {% endfor %}
    {{ return(function ~ '(' ~ arguments | join(', ') ~ ')') }}
{% endmacro %}


{% macro _duckdb_literal(value) %}
    {% set parts = [] %}
    {% if value is mapping %}
        {% for key, item in value.items() %}
            {% do parts.append(panelscale._text(key) ~ ': ' ~ panelscale._duckdb_literal(item)) %}
        {% endfor %}
        {{ return('{' ~ parts | join(', ') ~ '}') }}
    {% elif value is sequence and value is not string %}
        {% for item in value %}
            {% do parts.append(panelscale._duckdb_literal(item)) %}
        {% endfor %}
        {{ return('[' ~ parts | join(', ') ~ ']') }}
    {% endif %}
    {{ return(value | string | lower if value is number else panelscale._text(value)) }}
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
