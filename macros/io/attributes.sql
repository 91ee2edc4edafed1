{# The point-in-time join of a side file. #}

{# The side file, typed like the panel. #}
{% macro _typed_side(panel, side) %}
    {% set typed = panelscale._typed_columns(side, panelscale._side_roles(panel, side)) %}
    {{ return(panelscale._select(typed, side.relation ~ ' as saved')) }}
{% endmacro %}


{% macro _side_roles(panel, side) %}
    {{ return(dict(panel.roles, **{side.symbol: 'key', side.date or '': 'time', side.period or '': 'period'})) }}
{% endmacro %}


{# A symbol in the form in which the panel and the side file can be compared: 1 is 000001. #}
{% macro _matching_symbol(column, panel, side) %}
    {% for file in [panel.source, side] if file.columns[file.symbol] != 'text' or file.has_unpadded_symbols %}
        {{ return('try_cast(' ~ column ~ ' as bigint)') }}
    {% endfor %}
    {{ return(column) }}
{% endmacro %}


{# SQL for a row's time, on a clock that the panel and the side file share. `alias` has the file's typed columns. #}
{% macro _matching_time(alias, file, panel, side) %}
    {% if not (panel.source.has_instants and side.has_instants) or panel.source.is_by_day %}
        {{ return('cast(' ~ alias ~ '.' ~ panelscale._quote(file.date) ~ ' as timestamp)') }}
    {% endif %}
    {% set saved = alias ~ '.' ~ panelscale._saved(file.date) %}
    {{ return(panelscale._as_time(saved, file.columns[file.date], dict(file, zone='UTC'))) }}
{% endmacro %}


{# Queries that end in `name`: the side file's rows that ever come into force, with _known_for and _known_from.
   One that restates a period, after a later period has come out, never does. #}
{% macro _known_rows(panel, side, name) %}
    {% set keys = {'_known_for': panelscale._matching_symbol(panelscale._quote(side.symbol), panel, side)} %}
    {% do keys.update(_known_from=panelscale._matching_time(name ~ '_file', side, panel, side)) if side.date %}
    {% set queries = [
        (name ~ '_file', panelscale._typed_side(panel, side)),
        (name ~ ('_reports' if side.period), panelscale._select(['*'] + panelscale._aliased(keys), name ~ '_file')),
    ] %}
    {% if side.period %}
        {% set period = panelscale._quote(side.period) %}
        {% set latest = 'max(' ~ period ~ ') over (partition by _known_for order by _known_from) as _latest_period' %}
        {% do queries.extend([
            (name ~ '_periods', panelscale._select(['*', latest], name ~ '_reports')),
            (name, 'select * from ' ~ name ~ '_periods\nwhere ' ~ period ~ ' = _latest_period'),
        ]) %}
    {% endif %}
    {{ return(queries) }}
{% endmacro %}


{# Queries that add the side file's attributes to the query `rows`. #}
{% macro _join_side(panel, side, name, rows) %}
    {% set keys = {'_known_for': panelscale._matching_symbol(rows ~ '.' ~ panel.symbol, panel, side)} %}
    {% set time = panelscale._matching_time(rows, panel.source, panel, side) %}
    {% set join = panelscale._asof_join(name, 'attributes', keys, '_known_from', time) if side.date
        else 'left join ' ~ name ~ ' as attributes on ' ~ panelscale._equal_keys('attributes', keys) %}
    {% set is_fresh = side.max_age is not none
        and time ~ ' < attributes._known_from + interval ' ~ (side.max_age + 1) ~ ' day' %}

    {% set columns = [rows ~ '.*'] %}
    {% for attribute in side.attributes %}
        {% set is_bound = side.date and panel.bound_to_their_date
            and panelscale._folded(attribute) in panel.bound_to_their_date %}
        {% set holds = 'attributes._known_from = ' ~ time if is_bound else is_fresh %}
        {% for column in [panelscale._quote(attribute), attribute in panel.roles and panelscale._saved(attribute)]
            if column %}
            {% do columns.append(
                'case when ' ~ holds ~ ' then attributes.' ~ column ~ ' end as ' ~ column if holds
                else 'attributes.' ~ column
            ) %}
        {% endfor %}
    {% endfor %}
    {{ return(
        panelscale._known_rows(panel, side, name) + [('with_' ~ name, panelscale._select(columns, rows ~ '\n' ~ join))]
    ) }}
{% endmacro %}
