{# The query of base_panel: the input typed, with its side files and its added columns. A retyped or added column keeps
   its saved value under the name "_saved:<column>". `returns` is the table forward_returns. Without it, this stops
   short of the first column that needs it. #}
{% macro _staged_rows(panel, returns=none) %}
    {# Spark's rows have no order, and it would shuffle a view that numbers them anew. #}
    {% set row_number = '0' if target.type == 'spark' else panel.source.row_number or panelscale._dialect().row_number %}
    {% set saved = '(select *, ' ~ row_number ~ ' as _row from ' ~ panel.source.relation ~ ')' %}
    {% set queries = panelscale._with_sides(panel, saved, ['_row']) %}
    {% do queries.extend(panelscale._adding_queries(panel, queries[-1][0], returns)) %}
    {{ return(panelscale._with(queries, 'select * from ' ~ queries[-1][0])) }}
{% endmacro %}


{# The output, typed as stg_panel is. It has the added columns already. #}
{% macro _staged_output(panel, output) %}
    {% set scaled = panel.scaled | map(attribute='column') | list %}
    {% set added = panelscale._typed_columns(panelscale._added_source(panel), panel.roles) %}
    {% set queries = panelscale._with_sides(panel, output, added + scaled) %}
    {{ return(panelscale._with(
        queries, panelscale._select(panelscale._quote_all(panel.columns) + scaled, queries[-1][0])
    )) }}
{% endmacro %}


{# Queries that type the input's columns in `relation`, and join each side file. `carried` is further items to select. #}
{% macro _with_sides(panel, relation, carried) %}
    {% set typed = panelscale._typed_columns(panel.source, panel.roles) %}
    {% set queries = [('typed', panelscale._select(typed + carried, relation ~ ' as saved'))] %}
    {% for side in panel.sides %}
        {% do queries.extend(panelscale._join_side(panel, side, 'side_' ~ loop.index, queries[-1][0])) %}
    {% endfor %}
    {{ return(queries) }}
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


{# The panel's file, or the side file, that a column comes from. An added column has none, and gets {}. #}
{% macro _holder(panel, name) %}
    {% for file in [panel.source] + panel.sides if name in file.get('attributes', file.columns) %}
        {{ return(file) }}
    {% endfor %}
    {{ return({}) }}
{% endmacro %}


{# SQL over base_panel: a feature as a number, before NaN and infinities become missing. #}
{% macro _saved_number(panel, feature, is_plain=false) %}
    {% set source = panelscale._holder(panel, feature) %}
    {{ return(panelscale._as_number(panelscale._saved(feature), panel.columns[feature], source, is_plain)) }}
{% endmacro %}


{# True where a feature was saved as NaN or an infinity, and otherwise NULL. #}
{% macro _is_non_finite(panel, feature) %}
    {% set number = panelscale._saved_number(panel, feature, is_plain=true) %}
    {{ return('case when not ' ~ panelscale._dialect().finite.format(number) ~ ' then true end') }}
{% endmacro %}
