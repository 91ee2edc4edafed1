{# Conditions on dates, for training and test windows. #}

{% macro _from_start(date, window) %}
    {{ return(date ~ " >= timestamp '" ~ window.start.first ~ "'" if window.start else 'true') }}
{% endmacro %}


{% macro _until_end(date, window) %}
    {{ return(date ~ " <= timestamp '" ~ window.end.last ~ "'") }}
{% endmacro %}


{% macro _within(date, window) %}
    {{ return(panelscale._from_start(date, window) ~ ' and ' ~ panelscale._until_end(date, window)) }}
{% endmacro %}


{# SQL for the fold whose parameters a row of the main output may use. That is panel_train from its start
   on, as earlier rows would see the future. With folds alone, it is the last one to end before the row. #}
{% macro _fold_in_force(panel) %}
    {% set branches = [] %}
    {% for window in panel.windows if window.fold == '' %}
        {% do branches.append(panelscale._from_start(panel.date, window) ~ " then ''") %}
    {% else %}
        {% for window in panel.windows | sort(attribute='end.last', reverse=true) %}
            {% do branches.append(
                'not ' ~ panelscale._until_end(panel.date, window) ~ ' then ' ~ panelscale._text(window.fold)
            ) %}
        {% endfor %}
    {% endfor %}
    {{ return('case when ' ~ branches | join(' when ') ~ ' end') }}
{% endmacro %}


{# One fold's rows: {rows, fold, role}. `rows` is a FROM clause, which goes back before the window where a step does.
   `fold` and `role` are SQL for whose parameters scale a row, and for train, test or NULL. #}
{% macro _fold_rows(panel, fold, relation) %}
    {% set since = panelscale._from_start(panel.date, fold) %}
    {% set until = panelscale._until_end(panel.date, fold.test or fold) %}
    {% set looks_back = 'window' in panel.steps | map(attribute='scope') %}
    {% set is_read = until if looks_back else until ~ ' and ' ~ since %}
    {{ return({
        'rows': '(select * from ' ~ relation ~ ' where ' ~ is_read ~ ') as known',
        'fold': 'case when ' ~ since ~ ' then ' ~ panelscale._text(fold.fold) ~ ' end',
        'role': none if not fold.test else 'case\n    when ' ~ panelscale._within(panel.date, fold) ~ " then 'train'"
            ~ '\n    when ' ~ panelscale._within(panel.date, fold.test) ~ " then 'test'\nend",
    }) }}
{% endmacro %}
