{% macro _is_monthly() %}
    {{ return(panelscale._is_on('duckdb') and panelscale._var('panel_layout') == 'monthly') }}
{% endmacro %}


{# A hash of one row's saved values, attributes included. #}
{% macro _row_fingerprint(panel) %}
    {% set columns = [] %}
    {% for name in panel.columns %}
        {% do columns.append('panel.' ~ (
            panelscale._saved(name) if name in panel.roles else panelscale._quote(name)
        )) %}
    {% endfor %}
    {{ return('hash(hash(' ~ columns | join(', ') ~ '))') }}
{% endmacro %}


{# All that shapes the output besides the rows. The SQL stands in for the version of panelscale. #}
{% macro _settings_fingerprint() %}
    {% set panel = panelscale._panel() %}
    {% set types = run_query('describe select * from ' ~ ref('panelscale', 'base_panel')).columns[:2] | map('list')
        | list %}
    {{ return(local_md5([
        panelscale._batch_query(panelscale._without_em(panel.recipes)), panel.recipes | map(attribute='text') | list,
            panel.windows,
        types, panel.source.zone, panelscale._var('panel_csv_options'),
    ] | string)) }}
{% endmacro %}


{# A query for a hash of what fitted steps learn from. Refitting can change a parameter's last digit,
   so it is the training rows that are hashed, unless the parameters come from a file. #}
{% macro _training_fingerprint(panel) %}
    {% if not panel.recipes | selectattr('is_fitted') | list %}
        {{ return('select 0') }}
    {% elif panelscale._is_set('panel_parameters') %}
        {{ return('select sum(hash(saved)) from (from ' ~ ref('panelscale', 'scaler_parameters') ~ ') as saved') }}
    {% endif %}
    {% set is_training = [] %}
    {% for window in panel.windows %}
        {% set test = panelscale._until_end if panelscale._reach(panel).rows else panelscale._within %}
        {% do is_training.append(test('trade_date', window)) %}
    {% endfor %}
    {{ return('select sum(fingerprint) from dates where ' ~ is_training | join(' or ')) }}
{% endmacro %}


{# A query for the files of panelscale's own that no longer belong in the folder. #}
{% macro _obsolete_files(months) %}
    {% set folder = panelscale._panel().output_dir ~ '/ml_dataset_scaled/panel_month=*/' %}
    {{ return(
        'from glob([' ~ panelscale._text(folder ~ '_profile-*') ~ ', ' ~ panelscale._text(folder ~ 'data.parquet')
            ~ '])'
        ~ " where replace(file, '\\', '/') not in (select unnest([data_file, profile_file]) from " ~ months ~ ')'
    ) }}
{% endmacro %}
