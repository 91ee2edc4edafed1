{# They usually lie in an output folder, so their path is literal too. #}
{% macro _open_parameters(path) %}
    {{ return(panelscale._open_files(panelscale._literal_path(panelscale._absolute(path)), 'panel_parameters')) }}
{% endmacro %}


{# The training windows of panel_parameters, once the file is known to fit this build. #}
{% macro _saved_windows(panel) %}
    {% set saved = panel.parameters %}
    {% set format = panelscale._parameters_format() %}
    {% set where = 'panel_parameters (' ~ saved.pattern ~ ')' %}
    {% set version = run_query('select max(format_version) from ' ~ saved.relation)[0][0]
        if 'format_version' in saved.columns %}
    {% if version and version | int > format.version %}
        {% do panelscale._refuse(
            where ~ ' has format version ' ~ version ~ ', and this panelscale reads up to ' ~ format.version
                ~ '. Upgrade panelscale.'
        ) %}
    {% elif not version or saved.files | length > 1 or format.columns | reject('in', saved.columns) | list %}
        {% do panelscale._refuse(where ~ ' is not one scaler_parameters.parquet that a build wrote.') %}
    {% endif %}
    {% do panelscale._refuse_other_recipes(panel.recipes, saved.relation, where) %}

    {% set windows = [] %}
    {% for row in run_query(
        "select distinct coalesce(fold, ''), train_start, train_end from " ~ saved.relation ~ ' order by 1'
    ) %}
        {% do windows.append(panelscale._window(row[0], row[1], row[2], where)) %}
    {% endfor %}
    {% for fold in panel.folds if {'fold': fold.fold, 'start': fold.start, 'end': fold.end} not in windows %}
        {% do panelscale._refuse(
            where ~ ' has no fold "' ~ fold.fold ~ '" with that training window. Fit it, or drop the fold.'
        ) %}
    {% endfor %}
    {{ return(windows) }}
{% endmacro %}


{% macro _refuse_other_recipes(recipes, saved, where) %}
    {% set held = {} %}
    {% for row in run_query(
        'select distinct recipe, steps, feature from ' ~ saved ~ ' where recipe is not null order by 1, 3'
    ) %}
        {% do held.setdefault(row[0], {'steps': row[1], 'features': []}).features.append(row[2]) %}
    {% endfor %}
    {% for recipe in recipes if recipe.is_fitted %}
        {% do panelscale._refuse_unknown([recipe.name], held, where ~ ' was not fitted for the recipe') %}
        {% set fitted = held[recipe.name] %}
        {% if fitted.steps != recipe.text %}
            {% do panelscale._refuse(
                where ~ ' was fitted for recipe "' ~ recipe.name ~ '" as [' ~ fitted.steps ~ '], but it is now ['
                ~ recipe.text ~ ']. Restore the recipe, or fit again with panel_train.'
            ) %}
        {% elif set(fitted.features) != set(recipe.features) %}
            {% do panelscale._refuse(
                where ~ ' was fitted for recipe "' ~ recipe.name ~ '" on the features ' ~ fitted.features | join(', ')
                ~ ', but they are now ' ~ recipe.features | join(', ')
                ~ '. Restore the list, or fit again with panel_train.'
            ) %}
        {% endif %}
    {% else %}
        {% do panelscale._refuse(
            where ~ ' would go unused: no step has fit: true. Give panel_recipes as it was when fitted ('
                ~ held | join(', ') ~ ').'
        ) %}
    {% endfor %}
{% endmacro %}


{# How many features one query fits. An exact quantile holds its values in memory on DuckDB, so they are limited. #}
{% macro _features_per_fit(panel, dates) %}
    {% set limit = panelscale._dialect().values_per_fit %}
    {% if not limit or not panelscale._is_built(dates) %}
        {{ return(panel.features | length) }}
    {% endif %}
    {% set last = panel.windows | max(attribute='end.last') %}
    {% set rows = run_query(
        'select sum(row_count) from ' ~ dates ~ ' where ' ~ panelscale._until_end('trade_date', last)
    )[0][0] %}
    {{ return([limit // (rows or 1) | int, 1] | max) }}
{% endmacro %}
