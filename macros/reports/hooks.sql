{# The project's two hooks. Each returns SQL for dbt to run, and is off in a project that names no panel. #}

{% macro _start_run() %}
    {% set settings = panelscale._settings() %}
    {% do config(enabled=settings.is_on) %}
    {# `dbt compile` renders hooks too. #}
    {% if not execute or flags.WHICH not in ['build', 'run', 'seed'] %}
        {{ return('') }}
    {% endif %}
    {% do panelscale._refuse_partial_run() if panelscale._publishing_node() in selected_resources %}
    {{ return(panelscale._claim_relations() if settings.is_duckdb else '') }}
{% endmacro %}


{% macro _end_run(results) %}
    {% set settings = panelscale._settings() %}
    {% do config(enabled=settings.is_on) %}
    {% set dates = ref('panelscale', 'panel_dates') if settings.is_on %}
    {% if not execute %}
        {{ return('') }}
    {% endif %}
    {% set built = results | selectattr('status', 'eq', 'success') | map(attribute='node.unique_id') | list %}
    {% set has_published = panelscale._publishing_node() in built and not flags.EMPTY %}
    {% for result in results if result.status == 'warn' %}
        {% for line in panelscale._warning_lines(result.node) %}
            {% do log('panelscale: ' ~ line, true) %}
        {% endfor %}
    {% endfor %}
    {% do log(panelscale._closing_line(panelscale._panel(), dates), true) if has_published %}
    {% do panelscale._spark_clear_scratch() if settings.is_spark %}
    {{ return(panelscale._drop_stale_relations(built) if has_published and settings.is_duckdb else '') }}
{% endmacro %}


{% macro _closing_line(panel, dates) %}
    {% set size = run_query('select sum(row_count), count(*) from ' ~ dates)[0] %}
    {{ return(
        'panelscale: scaled ' ~ panel.features | length ~ ' features by '
            ~ panel.recipes | map(attribute='name') | join(', ')
        ~ ' over {:,} rows and {:,} dates'.format(size[0] | int, size[1])
        ~ (' of the synthetic sample' if panelscale._settings().is_sample else '')
        ~ '. Wrote ' ~ panel.output_dir ~ '/' ~ panelscale._dataset_name() ~ ' and scaling_report.csv.'
    ) }}
{% endmacro %}
