{# The rows of _whole_panel() in `rows` with their scaled columns. `added` is name -> SQL for further columns. #}
{% macro _spark_scaled_rows(panel, rows, parameters, fold=none, added={}) %}
    {% if panelscale._suits_columns(panel) %}
        {% set saved = panelscale._saved_columns(panel, panel.output_columns + panel.features) %}
        {% set kept = [panel.date] + saved.values() | list %}
        {{ return(panelscale._side_by_side(
            panel, panel.recipes, rows, kept + panelscale._aliased(added), kept + added | list, panelscale._rounding
        )) }}
    {% endif %}

    {% set scaled = panelscale._scale_rows(
        panel, {'trade_date': panel.date, 'symbol': panel.symbol}, parameters, fold, is_profiled=true
    ) %}
    {# The saved values are all that the output needs, so only the cells' side of the join types the numbers. #}
    {% set typed = panelscale._quote_all((panel.roles or {}).items() | selectattr(1, 'eq', 'number') | map('first')) %}
    {% set columns = ['panel_rows.* except (' ~ (typed + ['_row', '_file_place']) | join(', ') ~ ')'] %}
    {% do columns.extend(panelscale._aliased(added)) %}
    {% for name, sql in scaled.columns.items() %}
        {% do columns.append(sql ~ ' as ' ~ panelscale._quote(name)) %}
    {% endfor %}
    {# Shuffling whole rows by date leaves each date's cells together, for every per-date step and for the pivot. #}
    {{ return(panelscale._with(
        [('panel_rows', 'select /*+ repartition(' ~ panel.date ~ ') */ * from ' ~ rows)] + scaled.queries,
        panelscale._select(columns, scaled.source)
    )) }}
{% endmacro %}


{# Windows over whole rows spare Spark two sorts of the cells, but it takes long to plan and compile many. #}
{% macro _suits_columns(panel) %}
    {% set others = panel.recipes | rejectattr('text', 'in', panelscale._plain_steps()) | list %}
    {{ return(0 < panel.features | length <= 25 and not others) }}
{% endmacro %}


{# Writes each output as a folder, from tables that have passed the tests. #}
{% macro _spark_write(rows, report, parameters, folds) %}
    {% if not execute or flags.EMPTY %}
        {{ return('') }}
    {% endif %}
    {% set panel = panelscale._panel() %}
    {% set columns = panelscale._restored_columns(panel) %}
    {% for each in panel.scaled %}
        {% do columns.append(panelscale._as_output(each.column, each.name, panel.output_type) ~ ' as ' ~ each.column) %}
    {% endfor %}
    {% set one_file = 'select /*+ coalesce(1) */ * from ' %}
    {% set draft, table = panel.output_dir ~ '/.draft-' ~ invocation_id, rows.schema ~ '.panelscale_draft' %}
    {% set stored = panelscale._parquet_files([panel.output_dir ~ '/scaler_parameters.parquet']) %}
    {% set replaces_others = panel.learns and panelscale._spark_attempt(
        '(select * from {0} except select * from {1}) union all (select * from {1} except select * from {0})'
            .format(stored, parameters) ~ ' limit 1',
        'PATH_NOT_FOUND'
    ) %}
    {% for name, query in {
        'previous/scaler_parameters-' ~ invocation_id ~ '.parquet': replaces_others and one_file ~ stored,
        'ml_dataset_scaled.parquet': panelscale._select(columns, rows),
        'ml_dataset_folds.parquet': folds and panelscale._select(['_copy as fold', '_role as role'] + columns, folds),
        'scaler_parameters.parquet': panel.learns and one_file ~ parameters,
        'scaling_report.csv': one_file ~ '(' ~ panelscale._report_for_spreadsheets(report) ~ ')',
    }.items() if query %}
        {% do panelscale._spark_replace(panel.output_dir ~ '/' ~ name, query, draft, table) %}
    {% endfor %}
    {% do panelscale._spark_remove(draft) %}
    {{ return('') }}
{% endmacro %}


{# Spark empties a folder before it overwrites it, so a failed job would lose the last output. It replaces a dynamic
   partition only once the new files are whole. So the folder becomes the one partition of a table.
   The table has a location, which makes it external: dropping it leaves the files. #}
{% macro _spark_replace(folder, query, draft, table) %}
    {% set format = folder.rpartition('.')[2] %}
    {% set options = {
        'parquet': {'parquet.enable.dictionary': 'false'},
        'csv': {'header': 'true', 'escape': '"', 'ignoreLeadingWhiteSpace': 'false'},
    }[format] %}
    {% do options.update(partitionOverwriteMode='dynamic', __globPaths__='false') %}
    {% set rows = 'select *, 1 as _copy from (' ~ query ~ ')' %}
    {% for statement in [
        'drop table if exists ' ~ table,
        'create table ' ~ table ~ ' using ' ~ format
            ~ ' options ' ~ panelscale._spark_options(options)
            ~ ' partitioned by (_copy) location ' ~ panelscale._text(draft) ~ ' as ' ~ rows ~ ' limit 0',
        'alter table ' ~ table ~ ' add partition (_copy = 1) location ' ~ panelscale._text(folder),
        'insert overwrite ' ~ table ~ ' ' ~ rows,
        'drop table ' ~ table,
    ] %}
        {% do run_query(statement) %}
    {% endfor %}
{% endmacro %}


{# Dropping a schema is the one way that Spark SQL has to delete a folder. #}
{% macro _spark_remove(folder) %}
    {% set schema = 'panelscale_' ~ invocation_id | replace('-', '_') %}
    {% do run_query('create schema ' ~ schema ~ ' location ' ~ panelscale._text(folder)) %}
    {% do run_query('drop schema ' ~ schema) %}
{% endmacro %}
