{# Files wait here until the tests pass. #}
{% macro _draft_dir() %}
    {{ return(panelscale._panel().output_dir ~ '/.draft-' ~ invocation_id) }}
{% endmacro %}


{% macro _dataset_name() %}
    {{ return('ml_dataset_scaled' if panelscale._settings().is_monthly else 'ml_dataset_scaled.parquet') }}
{% endmacro %}


{% macro _restored_columns(panel) %}
    {% set columns = [] %}
    {% for name, saved in panelscale._saved_columns(panel, panel.output_columns).items() %}
        {% do columns.append(saved ~ ' as ' ~ panelscale._quote(name)) %}
    {% endfor %}
    {{ return(columns) }}
{% endmacro %}


{# A report as a spreadsheet should get it: with a BOM, and with no text that reads as a formula. #}
{% macro _report_for_spreadsheets(report) %}
    {% set columns = [] %}
    {% for name, kind in panelscale._column_kinds(report).items() %}
        {% set column = panelscale._quote(name) %}
        {% set is_formula = panelscale._dialect().matches.format(column, panelscale._text('^[=+@\t\r-]')) %}
        {% set text = 'case when ' ~ is_formula ~ ' then chr(39) || ' ~ column ~ ' else ' ~ column ~ ' end' %}
        {% set header = panelscale._quote(('\ufeff' if loop.first else '') ~ name) %}
        {% do columns.append((text if kind == 'text' else column) ~ ' as ' ~ header) %}
    {% endfor %}
    {{ return(panelscale._select(columns, report)) }}
{% endmacro %}


{% macro _drafted_dataset() %}
    {% set name = panelscale._dataset_name() ~ ('/*/data.parquet' if panelscale._settings().is_monthly else '') %}
    {{ return(panelscale._parquet(panelscale._literal_path(panelscale._draft_dir()) ~ '/' ~ name)) }}
{% endmacro %}


{# In the monthly layout every month may be current, and then there is no draft to read. #}
{% macro _has_drafted(profile) %}
    {{ return(panelscale._is_built(profile) and run_query('select 1 from ' ~ profile ~ ' where is_drafted limit 1')) }}
{% endmacro %}


{% macro _parquet_files(paths) %}
    {% set patterns = [] %}
    {% for path in paths %}
        {% do patterns.append(panelscale._literal_path(path)) %}
    {% endfor %}
    {{ return(panelscale._parquet(patterns if patterns[1:] else patterns[0])) }}
{% endmacro %}


{# A query of how many dates the stored `files` have, and how many of them the table `dates` lacks.
   None if they lack the date column. #}
{% macro _dropped_dates(panel, files, dates) %}
    {% set stored = panelscale._parquet_files(files) %}
    {% for name, kind in panelscale._column_kinds(stored).items() if name | lower == panel.source.date | lower %}
        {{ return(
            'select count(*), count_if(not exists (from ' ~ dates ~ ' where trade_date = stored.typed))'
            ~ ' from (select ' ~ panelscale._as_time('saved', kind, panel.source) ~ ' as typed'
            ~ ' from (select distinct ' ~ panel.date ~ ' as saved from ' ~ stored ~ ')) as stored'
        ) }}
    {% endfor %}
    {{ return(none) }}
{% endmacro %}


{# A query of a published dataset. It names each month, as the folder may also hold months of the user's.
   After --empty there may be no dataset, so it has only the right columns. #}
{% macro _read_output(name, published) %}
    {% set panel = panelscale._panel() %}
    {% if not flags.EMPTY %}
        {% set is_listed = not name.endswith('.parquet') and panelscale._is_built(published) %}
        {% set months = is_listed and run_query(
            'select path from ' ~ published ~ " where name like '%/data.parquet' order by path"
        ) | map('first') | list %}
        {{ return('select * from ' ~ panelscale._parquet_files(months or [panel.output_dir ~ '/' ~ name])) }}
    {% endif %}
    {% set columns = panelscale._restored_columns(panel) %}
    {% for scaled in panel.scaled %}
        {% do columns.append('0e0 as ' ~ scaled.column) %}
    {% endfor %}
    {{ return(panelscale._select(columns, panelscale._whole_panel())) }}
{% endmacro %}


{# The table in which draft_dataset records how EM went. It is a second result of that model. #}
{% macro _em_runs() %}
    {{ return(this.incorporate(path={'identifier': panelscale._em_runs_name()}).render()) }}
{% endmacro %}


{% macro _em_runs_name() %}
    {{ return('draft_dataset_em_runs') }}
{% endmacro %}


{# What build.json says of the panel: all that scoring new rows needs, beyond the settings. #}
{% macro _layout(panel) %}
    {% set source, history, features, predictors = panel.source, panelscale._looking_back(panel), {}, [] %}
    {% for recipe in panel.recipes %}
        {% do features.update({recipe.name: recipe.features}) %}
        {% for feature in recipe.features | reject('in', panelscale._label_features(panel, recipe)) %}
            {% do predictors.append(feature ~ '_' ~ recipe.name) %}
        {% endfor %}
    {% endfor %}
    {{ return({
        'symbol': source.symbol,
        'date': {'day_of': source.date} if source.is_by_day else source.date,
        'notation': dict(source | items | selectattr(0, 'in', ['zone', 'dateformat', 'decimal_separator'])),
        'features': features,
        'input_columns': source.columns | list,
        'input_labels': panel.labels | select('in', source.columns) | list,
        'history_columns': history.source.columns | list if history.recipes else [],
        'new_columns': panel.output_columns[source.columns | length:] + panel.scaled | map(attribute='name') | list,
        'predictors': predictors,
    }) }}
{% endmacro %}
