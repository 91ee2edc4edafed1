{# The panel as saved: {relation, columns, symbol, date, zone, ...}. `read` is its files, if it is no relation. #}
{% macro _open_input(settings, read) %}
    {% set relation = panelscale._relation_to_read() if not read %}
    {% set source = read or {'relation': relation, 'columns': panelscale._column_kinds(relation), 'files': []} %}
    {% if settings.is_sample %}
        {% do log('panelscale: panel_path is not set, so this build scales the synthetic sample.', true) %}
    {% endif %}
    {% for column in source.columns if modules.re.match(
        '(?i)_(row|fold|copy|role|date|date_number|cells|id_[0-9])$|_saved:', column
    ) %}
        {% do panelscale._refuse('The column name "' ~ column ~ '" is reserved. Rename it in the input.') %}
    {% endfor %}
    {% do source.update(
        symbol=panelscale._find_column(settings.symbol | string, source.columns, 'panel_symbol'),
        date=panelscale._find_column(settings.date.name, source.columns, 'panel_date'),
        is_by_day=settings.date.is_by_day
    ) %}
    {{ return(dict(source, zone=panelscale._zone(settings, source), day_place=panelscale._day_place(source))) }}
{% endmacro %}


{# The side file of panel_attributes. #}
{% macro _open_attributes(settings, source, side) %}
    {% set given = settings.attributes %}
    {% set is_dated = not given.date.is_optional or given.date.name | lower in side.columns | map('lower') %}
    {% if not is_dated and given.static is not true %}
        {% do panelscale._refuse(
            'panel_attributes has no date column, and today\'s values applied to past dates are look-ahead.'
            ~ ' Name the column that says when each row became known, as in {date: effective_date}, or use'
            ~ ' {date: {from: filename}}, or write static: true if the values never change.'
        ) %}
    {% endif %}
    {% do side.update(
        symbol=panelscale._find_column(source.symbol, side.columns, 'panel_attributes: panel_symbol'),
        date=panelscale._find_column(given.date.name, side.columns, 'panel_attributes.date') if is_dated else none,
        attributes={}
    ) %}
    {% for name, kind in side.columns.items() if name not in [side.symbol, side.date, '__index_level_0__'] %}
        {% if name | lower in source.columns | map('lower') %}
            {% do panelscale._refuse(
                'The panel and panel_attributes both have the column "' ~ name ~ '". Drop or rename one.'
            ) %}
        {% endif %}
        {% do side.attributes.update({name: kind}) %}
    {% endfor %}
    {% do source.update(has_instants=panelscale._has_instants(source)) if side.date %}
    {% do side.update(has_instants=panelscale._has_instants(side)) if side.date %}
    {% set zone = source.zone or panelscale._zone(settings, side) %}
    {{ return(dict(side, zone=zone, day_place=panelscale._day_place(side))) }}
{% endmacro %}


{# The clock that zoned dates are read on, or none. #}
{% macro _zone(settings, source) %}
    {% set recorded = source.get('zone') or '' %}
    {% set is_known = recorded in modules.pytz.all_timezones_set or recorded.startswith(('+', '-')) %}
    {{ return(settings.timezone or (recorded if is_known else none)) }}
{% endmacro %}


{# Whether its dates are moments in time, and not readings of some clock: zoned, or text that all has an offset. #}
{% macro _has_instants(source) %}
    {% set kind = source.columns[source.date] %}
    {% set text = 'trim(cast(' ~ panelscale._quote(source.date) ~ ' as string))' %}
    {{ return(kind == 'zoned' or kind == 'text' and not source.get('dateformat') and not run_query(
        'select 1 from ' ~ source.relation ~ ' where not ' ~ panelscale._has_offset(text) ~ ' limit 1'
    )) }}
{% endmacro %}


{# 1 where dates such as 31/01/2025 show that the day comes first, 2 for 1/31/2025, and otherwise none. #}
{% macro _day_place(source) %}
    {% if source.columns.get(source.date) != 'text' or source.get('dateformat') %}
        {{ return(none) }}
    {% endif %}
    {% set day, month = panelscale._year_last('saved').parts[:2] %}
    {% set first, second = run_query(
        'select max(try_cast(' ~ day ~ ' as int)) > 12, max(try_cast(' ~ month ~ ' as int)) > 12'
        ~ ' from (select distinct trim(cast(' ~ panelscale._quote(source.date) ~ ' as string)) as saved'
        ~ ' from ' ~ source.relation ~ ') as dates'
    )[0] %}
    {{ return(none if first == second else 1 if first else 2) }}
{% endmacro %}
