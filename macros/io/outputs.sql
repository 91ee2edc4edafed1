{# Files wait here until the tests pass. Builds that share a database take turns, and builds
   that don't get a folder each, so no build touches another's draft. #}
{% macro _draft_dir() %}
    {{ return(panelscale._panel().output_dir ~ '/.draft-' ~ local_md5(panelscale._absolute(target.path))[:8]) }}
{% endmacro %}


{% macro _dataset_name() %}
    {{ return('ml_dataset_scaled' if panelscale._settings().is_monthly else 'ml_dataset_scaled.parquet') }}
{% endmacro %}


{# Output column -> the column of base_panel that holds its saved value. #}
{% macro _saved_columns(panel) %}
    {% set columns = {} %}
    {% for name in panel.source.columns %}
        {% do columns.update({name: '_saved:' ~ name if name in panel.roles else name}) %}
    {% endfor %}
    {{ return(columns) }}
{% endmacro %}


{% macro _restored_columns(panel) %}
    {% set columns = [] %}
    {% for name, saved in panelscale._saved_columns(panel).items() %}
        {% do columns.append(panelscale._quote(saved) ~ ' as ' ~ panelscale._quote(name)) %}
    {% endfor %}
    {{ return(columns) }}
{% endmacro %}


{# scaling_report as a spreadsheet should get it: with a BOM, and with no name that reads as a formula. #}
{% macro _report_for_spreadsheets(report) %}
    {% set columns = [] %}
    {% for name in ['feature', 'scaled_feature'] %}
        {% set is_formula = panelscale._dialect().matches.format(name, panelscale._text('^[=+@\t\r-]')) %}
        {% set header = panelscale._quote(('\ufeff' if loop.first else '') ~ name) %}
        {% do columns.append(
            'case when ' ~ is_formula ~ ' then chr(39) || ' ~ name ~ ' else ' ~ name ~ ' end as ' ~ header
        ) %}
    {% endfor %}
    {{ return(panelscale._select(
        columns + [panelscale._dialect().all_but.format('feature, scaled_feature')], report
    )) }}
{% endmacro %}


{% macro _dataset_files(folder, name) %}
    {{ return(panelscale._parquet(folder ~ '/' ~ name ~ ('' if name.endswith('.parquet') else '/*/data.parquet'))) }}
{% endmacro %}


{# A query of a published dataset. After --empty there may be none, so it has only the right columns. #}
{% macro _read_output(name) %}
    {% set panel = panelscale._panel() %}
    {% if not flags.EMPTY %}
        {{ return('select * from ' ~ panelscale._dataset_files(panel.output_dir, name)) }}
    {% endif %}
    {% set columns = panelscale._restored_columns(panel) %}
    {% for scaled in panel.scaled %}
        {% do columns.append('0e0 as ' ~ scaled.column) %}
    {% endfor %}
    {{ return(panelscale._select(columns, ref('base_panel'))) }}
{% endmacro %}


{# The table in which draft_dataset records how EM went. It is a second result of that model. #}
{% macro _em_runs() %}
    {{ return(this.incorporate(path={'identifier': 'draft_dataset_em_runs'})) }}
{% endmacro %}
