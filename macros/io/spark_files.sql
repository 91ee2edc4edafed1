{% macro spark___open_files(path, setting) %}
    {% set location = panelscale._absolute(path).rstrip('/') %}
    {% set folder, _, names = location.partition('/**/') %}
    {% if modules.re.search('(?i)[.](csv|tsv|txt)([.]\\w+)?$', location) %}
        {% do panelscale._refuse(setting ~ ' is a CSV, which only DuckDB reads. Save it as parquet.') %}
    {% elif '**' in folder or '/' in names %}
        {% do panelscale._refuse(setting ~ ': on Spark, ** can only come just before the file name.') %}
    {% endif %}

    {% set options = {'recursiveFileLookup': 'true', 'pathGlobFilter': names or '*'} %}
    {% set found = panelscale._spark_attempt(
        "select count(*), count_if(path like '%.parquet'), count_if(path rlike '=[^/]*/[^/]*[.]parquet$'),"
            ~ " concat_ws(', ', slice(sort_array(collect_list(case when path not like '%.parquet'"
            ~ ' and path not rlike ' ~ panelscale._text(panelscale._not_data()) ~ ' then path end)), 1, 5))'
            ~ ' from ' ~ panelscale._spark_files('binaryFile', folder, options),
        'PATH_NOT_FOUND'
    ) %}
    {% if not found or not found[0][0] %}
        {% do panelscale._refuse_no_file(setting, path, location) %}
    {% endif %}
    {% set _, parquet_count, partitioned_count, others = found[0] | list %}
    {% if parquet_count and others and not names %}
        {% do panelscale._refuse(
            'On Spark, ' ~ setting ~ ' would leave out the files that do not end in .parquet: ' ~ others
            ~ '. Rename or move them, or pick the files by a glob.'
        ) %}
    {% endif %}
    {% do options.update(mergeSchema='true', pathGlobFilter=names or ('*.parquet' if parquet_count else '*')) %}
    {# Spark either reads name=value folders as columns, or looks inside other folders. #}
    {% if partitioned_count and partitioned_count == parquet_count %}
        {% set above_wildcards = modules.re.sub('/[^/]*[*?[{].*', '', folder) %}
        {% do options.update(recursiveFileLookup='false') %}
        {% do options.update(basePath=above_wildcards) if above_wildcards != folder %}
    {% endif %}

    {% set listing = 'select path, length, cast(modificationTime as string) from '
        ~ panelscale._spark_files('binaryFile', folder, options) %}
    {% set listed = panelscale._list_files(listing) %}
    {% set relation = '(select * from ' ~ panelscale._spark_files('parquet', folder, options) ~ ')' %}
    {% if not panelscale._spark_attempt(
        'select count(*) from ' ~ relation ~ ' where false',
        'FAILED_TO_CREATE_PLAN_FOR_DIRECT_QUERY, COLUMN_ALREADY_EXISTS'
    ) %}
        {% do panelscale._refuse(
            'Spark can\'t read ' ~ setting ~ ' (' ~ location ~ ') as one table. Either a file is not parquet,'
            ~ ' or a column has another type in some files, as when it is all NULL there, or two names differ only in'
            ~ ' letter case. Save them with one schema.'
        ) %}
    {% endif %}
    {{ return({
        'pattern': location, 'files': [location], 'listing': listing, 'listed': listed,
        'relation': relation, 'columns': panelscale._column_kinds(relation),
    }) }}
{% endmacro %}


{% macro spark___parquet(pattern) %}
    {{ return('parquet.' ~ panelscale._quote(pattern)) }}
{% endmacro %}


{% macro _spark_files(format, path, options) %}
    {{ return(format ~ '.' ~ panelscale._quote(path) ~ ' with ' ~ panelscale._spark_options(options)) }}
{% endmacro %}


{% macro _spark_options(options) %}
    {% set pairs = [] %}
    {% for name, value in options.items() %}
        {% do pairs.append(panelscale._text(name) ~ ' = ' ~ panelscale._text(value)) %}
    {% endfor %}
    {{ return('(' ~ pairs | join(', ') ~ ')') }}
{% endmacro %}


{# The query's rows, or no rows if it fails with one of those errors. #}
{% macro _spark_attempt(query, errors) %}
    {{ return(run_query(
        'begin declare exit handler for ' ~ errors ~ ' select 1 where false; ' ~ query ~ '; end'
    ).rows) }}
{% endmacro %}


{% macro spark___absolute(path) %}
    {% if modules.re.match('/|\\w+:', path) %}
        {{ return(modules.re.sub('^file:/+', '/', path)) }}
    {% endif %}
    {# Spark evaluates a query over literal rows on the driver, which shares dbt's working folder. #}
    {% set folder = run_query("select reflect('java.lang.System', 'getProperty', 'user.dir') from values (1)")[0][0] %}
    {{ return(folder ~ '/' ~ path.removeprefix('./')) }}
{% endmacro %}
