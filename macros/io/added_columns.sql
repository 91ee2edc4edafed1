{# The SQL of panel_columns and panel_returns, in the order that settings/added.sql gives them. #}

{# Name -> what each of panel_columns reads, as _columns_read gives it. #}
{% macro _reads_of_columns(settings) %}
    {% set texts = {} %}
    {% for name, sql in settings.columns.items() %}
        {% do texts.update({'panel_columns: ' ~ name: sql}) %}
    {% endfor %}
    {{ return(dict(zip(settings.columns, panelscale._columns_read(texts).values()))) }}
{% endmacro %}


{# How to type the input's columns for that SQL. NaN must not pass `volume > 0`, and one "--" in a CSV must not make
   `close > open` compare text. #}
{% macro _roles_of_read_columns(panel, reads) %}
    {% set roles, as_text = {}, [] %}
    {% for name, read in reads.items() %}
        {% for column, is_text in zip(panel.added[name].reads, read.values()) if is_text %}
            {% do as_text.append(column) %}
        {% endfor %}
    {% endfor %}
    {% for name in panel.added.values() | sum(attribute='reads', start=[]) | unique(case_sensitive=true)
        if name not in panel.added and name not in panel.roles and panel.columns[name] in ['float', 'text', 'empty'] %}
        {% set is_text = name in as_text and panel.columns[name] != 'float'
            or panel.columns[name] == 'text' and not panelscale._holds_numbers(panelscale._holder(panel, name), name) %}
        {% do roles.update({name: 'key' if is_text else 'number'}) %}
    {% endfor %}
    {{ return(roles) }}
{% endmacro %}


{# Whether at least half of a text column's values read as numbers, and none as a code such as 000300. #}
{% macro _holds_numbers(source, name) %}
    {{ return(run_query(
        'select 2 * count(' ~ panelscale._as_number('saved', 'text', source) ~ ') >= count(*)'
        ~ ' and count(*) filter (where ' ~ panelscale._dialect().matches.format('saved', "'^0[0-9]'") ~ ') = 0'
        ~ ' from (select cast(' ~ panelscale._quote(name) ~ ' as string) as saved'
        ~ ' from ' ~ panelscale._saved_keys(source) ~ ') where not ' ~ panelscale._is_blank('saved')
    )[0][0]) }}
{% endmacro %}


{# panel.columns with the kind of each added column, once its SQL is known to bind. #}
{% macro _kinds_with_added(panel) %}
    {% set kinds, known = dict(panel.columns), {} %}
    {% set typed = panel.added and panelscale._bracketed(panelscale._typed_rows(panel, panel.source.relation, [])) %}
    {% for depth, layer in panel.added | items | groupby('1.depth') %}
        {% set returns = known | items | rejectattr('1.sql') | map('first') | list %}
        {% set before = panelscale._joined_rows(
            dict(panel, columns=kinds, added=known), typed, panelscale._no_returns(returns)
        ) %}
        {% set types, selected = {}, {} %}
        {% for row in run_query('describe ' ~ before) %}
            {% do types.update({row[0]: row[1]}) %}
        {% endfor %}
        {% for name, column in layer if column.sql %}
            {% set sql = '(' ~ panelscale._embedded(column.sql) ~ ')' %}
            {% do panelscale._refuse_unbound(
                'from ' ~ panelscale._row_of_nulls(column.reads, types) ~ ' where ' ~ sql ~ ' is null',
                'panel_columns: ' ~ name, column.sql
            ) %}
            {% do selected.update({panelscale._quote(name): sql}) %}
        {% endfor %}
        {% do kinds.update(panelscale._column_kinds(panelscale._bracketed(
            panelscale._select(panelscale._aliased(selected), panelscale._row_of_nulls(types, types))
        ))) if selected %}
        {% do known.update(layer) %}
    {% endfor %}
    {{ return(kinds) }}
{% endmacro %}


{% macro _row_of_nulls(names, types) %}
    {% set columns = ['0 as _row'] %}
    {% for name in names | unique if name != '_row' %}
        {% do columns.append('cast(null as ' ~ types[name] ~ ') as ' ~ panelscale._quote(name)) %}
    {% endfor %}
    {{ return('(select ' ~ columns | join(', ') ~ ')') }}
{% endmacro %}


{# Stands in for forward_returns before it is built. #}
{% macro _no_returns(names) %}
    {% set nulls = {'symbol': 'null', 'trade_date': 'null'} %}
    {% do nulls.update({}.fromkeys(names, 'cast(null as double)')) %}
    {{ return('(select ' ~ panelscale._aliased(nulls) | join(', ') ~ ')') }}
{% endmacro %}


{# The added columns as a source, for the macros that type and check one. #}
{% macro _added_source(panel) %}
    {% set kinds = {} %}
    {% for name in panel.added %}
        {% do kinds.update({name: panel.columns[name]}) %}
    {% endfor %}
    {{ return({'columns': kinds}) }}
{% endmacro %}


{# Queries that add the columns to the query `rows`, a depth at a time. `returns` is as for _joined_rows. #}
{% macro _adding_queries(panel, rows, returns) %}
    {% set queries = [] %}
    {% for depth, layer in panel.added | items | groupby('1.depth') %}
        {% set joined, saved, typed = {}, {}, {} %}
        {% for name, column in layer %}
            {% set kind, value = panel.columns[name], panelscale._saved(name) %}
            {% if column.sql %}
                {% set sql = '(' ~ panelscale._embedded(column.sql) ~ ')' %}
                {% do saved.update({value: panelscale._finite(sql ~ '::double') if kind == 'float' else sql}) %}
            {% else %}
                {% do joined.update({value: 'returns.' ~ name}) %}
            {% endif %}
            {% do typed.update({panelscale._quote(name): panelscale._typed(value, kind, panel.roles.get(name), {})}) %}
        {% endfor %}
        {% for name, columns in {'returns': joined, 'columns': saved, 'typed': typed}.items() if columns %}
            {% set source = queries[-1][0] if queries else rows %}
            {% set keys = {'symbol': source ~ '.' ~ panel.symbol, 'trade_date': source ~ '.' ~ panel.date} %}
            {% set join = '\nleft join ' ~ returns ~ ' as returns on ' ~ panelscale._equal_keys('returns', keys) %}
            {% do queries.append((name ~ '_' ~ depth, panelscale._select(
                [source ~ '.*'] + panelscale._aliased(columns), source ~ (join if name == 'returns')
            ))) %}
        {% endfor %}
    {% endfor %}
    {{ return(queries) }}
{% endmacro %}


{# Runs after joined_panel is built. #}
{% macro _refuse_bad_added(rows) %}
    {% if panelscale._is_open() %}
        {% set panel = panelscale._panel() %}
        {% do panelscale._refuse_unreadable(panelscale._added_source(panel), panel.roles, rows) %}
    {% endif %}
    {{ return('') }}
{% endmacro %}
