{# The rows of `relation`, which has the input's columns, typed and joined to the side file.
   With keep_saved, a retyped column keeps its saved value under the name "_saved:<column>". #}
{% macro _staged_rows(relation, carried, keep_saved) %}
    {% set panel = panelscale._panel() %}
    {% if not panelscale._is_open() %}
        {{ return('select * from ' ~ relation) }}
    {% endif %}
    {% set typed = panelscale._typed_columns(panel.source, panel.roles) %}
    {% set queries = [('typed', panelscale._select(typed + carried, relation ~ ' as saved'))] %}
    {% if panel.side %}
        {% do queries.extend(panelscale._join_attributes(panel)) %}
    {% endif %}
    {% set columns = ['*'] if keep_saved else panelscale._quote_all(panel.columns) + carried %}
    {{ return(panelscale._with(queries, panelscale._select(columns, queries[-1][0]))) }}
{% endmacro %}


{% macro _typed_columns(source, roles) %}
    {% set typed, saved = [], [] %}
    {% for name, kind in source.columns.items() %}
        {% set column = panelscale._quote(name) %}
        {% if name in roles %}
            {% do typed.append(panelscale._typed(column, kind, roles[name], source) ~ ' as ' ~ column) %}
            {% do saved.append('saved.' ~ column ~ ' as ' ~ panelscale._saved(name)) %}
        {% else %}
            {% do typed.append(column) %}
        {% endif %}
    {% endfor %}
    {{ return(typed + saved) }}
{% endmacro %}


{% macro _saved(name) %}
    {{ return(panelscale._quote('_saved:' ~ name)) }}
{% endmacro %}


{# SQL over base_panel: a feature as a number, before NaN and infinities become missing. #}
{% macro _saved_number(panel, feature, is_plain=false) %}
    {% set source = panel.source if feature in panel.source.columns else panel.side %}
    {{ return(panelscale._as_number(panelscale._saved(feature), panel.columns[feature], source, is_plain)) }}
{% endmacro %}


{# True where a feature was saved as NaN or an infinity, and otherwise NULL. #}
{% macro _is_non_finite(panel, feature) %}
    {% set number = panelscale._saved_number(panel, feature, is_plain=true) %}
    {{ return('case when not ' ~ panelscale._dialect().finite.format(number) ~ ' then true end') }}
{% endmacro %}
