{# The panel as saved: {relation, columns, symbol, date, zone, ...}. `read` is its files, if it is no relation. #}
{% macro _open_input(settings, read) %}
    {% set relation = panelscale._relation_to_read() if not read %}
    {% set source = read or {'relation': relation, 'columns': panelscale._column_kinds(relation), 'files': []} %}
    {% if settings.is_sample %}
        {% do log('panelscale: panel_path is not set, so this build scales the synthetic sample.', true) %}
    {% endif %}
    {% do source.update(
        symbol=panelscale._find_column(settings.symbol | string, source.columns, 'panel_symbol'),
        date=panelscale._find_column(settings.date.name, source.columns, 'panel_date'),
        is_by_day=settings.date.is_by_day
    ) %}
    {{ return(dict(source, zone=panelscale._zone(settings, source), day_place=panelscale._day_place(source))) }}
{% endmacro %}


{% macro _refuse_reserved_names(columns) %}
    {% set own = 'row|fold|copy|role|date|date_number|cells|id_[0-9]|known_for|known_from|label|label_name'
        ~ '|file_place|file_stamp|saved_hash' %}
    {% for column in columns if modules.re.match('(?i)_(' ~ own ~ ')$|_saved:', column) %}
        {% do panelscale._refuse('The column name "' ~ column ~ '" is reserved. Rename it.') %}
    {% endfor %}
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
        'select 1 from ' ~ panelscale._saved_keys(source) ~ ' where not ' ~ panelscale._has_offset(text) ~ ' limit 1'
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
        ~ ' from ' ~ panelscale._saved_keys(source) ~ ') as dates'
    )[0] %}
    {{ return(none if first == second else 1 if first else 2) }}
{% endmacro %}
