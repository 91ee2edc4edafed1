{# The side file, typed like the panel. #}
{% macro _typed_attributes(panel) %}
    {% set side = panel.side %}
    {% set typed = panelscale._typed_columns(side, panelscale._side_roles(panel)) %}
    {{ return(panelscale._select(typed, side.relation ~ ' as saved')) }}
{% endmacro %}


{% macro _side_roles(panel) %}
    {{ return(dict(panel.roles, **{panel.side.symbol: 'key', panel.side.date or '': 'time'})) }}
{% endmacro %}


{# A symbol in the form in which the panel and the side file can be compared: 1 is 000001. #}
{% macro _matching_symbol(column, panel) %}
    {% for file in [panel.source, panel.side] if file.columns[file.symbol] != 'text' or file.has_unpadded_symbols %}
        {{ return('try_cast(' ~ column ~ ' as bigint)') }}
    {% endfor %}
    {{ return(column) }}
{% endmacro %}


{# SQL for a row's time, on a clock that the panel and the side file share. `alias` has the file's typed columns. #}
{% macro _matching_time(alias, file, panel) %}
    {% if not (panel.source.has_instants and panel.side.has_instants) or panel.source.is_by_day %}
        {{ return('cast(' ~ alias ~ '.' ~ panelscale._quote(file.date) ~ ' as timestamp)') }}
    {% endif %}
    {% set saved = alias ~ '.' ~ panelscale._saved(file.date) %}
    {{ return(panelscale._as_time(saved, file.columns[file.date], dict(file, zone='UTC'))) }}
{% endmacro %}


{% macro _join_attributes(panel) %}
    {% set side = panel.side %}
    {% set keys = {'_known_for': panelscale._matching_symbol('typed.' ~ panel.symbol, panel)} %}
    {% set known = [panelscale._matching_symbol(panelscale._quote(side.symbol), panel) ~ ' as _known_for'] %}
    {% set join = 'left join known as attributes on ' ~ panelscale._equal_keys('attributes', keys) %}
    {% set time = panelscale._matching_time('typed', panel.source, panel) %}
    {% if side.date %}
        {% do known.append(panelscale._matching_time('side_file', side, panel) ~ ' as _known_from') %}
        {% set join = panelscale._asof_join('known', 'attributes', keys, '_known_from', time) %}
    {% endif %}

    {% set columns = ['typed.*'] %}
    {% for name in side.attributes %}
        {% for column in [panelscale._quote(name)] + ([panelscale._saved(name)] if name in panel.roles else []) %}
            {# A label belongs to its own date, and is never carried forward. #}
            {% do columns.append(
                'case when attributes._known_from = ' ~ time ~ ' then attributes.' ~ column ~ ' end as ' ~ column
                if name == panel.label else 'attributes.' ~ column
            ) %}
        {% endfor %}
    {% endfor %}
    {{ return([
        ('side_file', panelscale._typed_attributes(panel)),
        ('known', panelscale._select(['*'] + known, 'side_file')),
        ('joined', panelscale._select(columns, 'typed\n' ~ join)),
    ]) }}
{% endmacro %}
