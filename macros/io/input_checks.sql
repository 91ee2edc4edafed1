{# Column -> {found: SQL that is true where its value can't be used, fix: what to tell the user}. #}
{% macro _unreadable_values(source, roles) %}
    {% set checks = {} %}
    {% for name, kind in source.columns.items() if name in roles %}
        {% set column, saved = panelscale._quote(name), panelscale._saved(name) %}
        {% if name == source.symbol %}
            {% do checks.update({name: {
                'found': column ~ ' is null',
                'fix': 'is a key, and has NULL or blank values: {}. Fill or drop those rows.',
            }}) %}
        {% elif name == source.date %}
            {% do checks.update({name: {
                'found': column ~ ' is null or year(' ~ column ~ ') < 1000',
                'fix': 'is a key, and has dates that are NULL, unreadable or ambiguous: {}. Write the year first,'
                    ~ ' as in 2025-03-04 or 20250304, or for a CSV set panel_csv_options: {{dateformat: "%d/%m/%Y"}}.',
            }}) %}
        {% elif roles[name] == 'number' and kind not in ['float', 'integer', 'boolean', 'empty'] %}
            {% do checks.update({name: {
                'found': panelscale._as_number(saved, kind, source) ~ ' is null and not ' ~ panelscale._is_blank(saved),
                'fix': 'has text that is not a number: {}. Correct or blank those values. If a CSV writes 1,5'
                    ~ ' or 1,000, set decimal_separator or thousands in panel_csv_options.',
            }}) %}
        {% elif roles[name] == 'flag' and kind != 'boolean' %}
            {% do checks.update({name: {
                'found': column ~ ' is null and not ' ~ panelscale._is_blank(saved),
                'fix': 'is panel_universe, and has values that are not true, false, 1 or 0: {}. Correct them.',
            }}) %}
        {% endif %}
    {% endfor %}
    {{ return(checks) }}
{% endmacro %}


{# Runs after panel_dates is built. That model only counts problems; examples cost a scan, so they are
   fetched here, once there is something to report. #}
{% macro _refuse_bad_input(dates, rows) %}
    {% if not execute or flags.EMPTY %}
        {{ return('') }}
    {% endif %}
    {% set panel = panelscale._panel() %}
    {% set totals = run_query(
        'select count(*), sum(unreadable_count), sum(row_count - symbol_count), max(symbol_count) from ' ~ dates
    )[0] %}
    {% if not totals[0] %}
        {% do panelscale._refuse('The input has no rows. Check ' ~ (panel.source.pattern or 'panel_relation') ~ '.') %}
    {% endif %}
    {% if panel.side %}
        {% do panelscale._refuse_bad_attributes(panel, rows) %}
    {% endif %}
    {% if totals[1] %}
        {% do panelscale._refuse_unreadable(panel.source, panel.roles, rows, 'The column') %}
    {% endif %}
    {% if totals[2] %}
        {% do panelscale._refuse_repeats([panel.symbol, panel.date], rows, 'The input') %}
    {% endif %}
    {% for step in panel.steps if totals[3] == 1 and step.scope == 'date' %}
        {% do panelscale._refuse(
            step.where ~ ' compares the symbols of one date, but every value of ' ~ panel.date ~ ' has a single symbol.'
            ~ ' Check panel_symbol and panel_date, or scale along time with window: 60 or fit: true.'
        ) %}
    {% endfor %}
    {% do panelscale._refuse_unknown_zone(panel, dates) %}
    {% do panelscale._refuse_empty_windows(panel, dates) if panelscale._settings().parameters is none %}
    {{ return('') }}
{% endmacro %}


{% macro _refuse_empty_windows(panel, dates) %}
    {% for window in panel.windows %}
        {% set count, first, last = run_query(
            'select count_if(' ~ panelscale._within('trade_date', window) ~ '),'
            ~ ' cast(min(trade_date) as string), cast(max(trade_date) as string) from ' ~ dates
        )[0] %}
        {% if not count %}
            {% do panelscale._refuse(
                'The training window ' ~ ('of fold "' ~ window.fold ~ '"' if window.fold else 'panel_train')
                ~ ' is empty: the panel runs from ' ~ first ~ ' to ' ~ last ~ ', and has no row from '
                ~ (window.start.text if window.start else 'its start') ~ ' to ' ~ window.end.text ~ '.'
            ) %}
        {% endif %}
    {% endfor %}
{% endmacro %}


{% macro _refuse_unreadable(source, roles, rows, subject) %}
    {% for name, check in panelscale._unreadable_values(source, roles).items() %}
        {% set examples = panelscale._examples([panelscale._saved(name)], rows ~ ' where ' ~ check.found) %}
        {% if examples %}
            {% do panelscale._refuse(subject ~ ' "' ~ name ~ '" ' ~ check.fix.format(examples)) %}
        {% endif %}
    {% endfor %}
{% endmacro %}


{% macro _refuse_repeats(keys, rows, subject) %}
    {% set examples = panelscale._examples(keys, rows ~ ' group by ' ~ keys | join(', ') ~ ' having count(*) > 1') %}
    {% if examples %}
        {% do panelscale._refuse(
            subject ~ ' has a repeated (' ~ keys | join(', ') ~ '): ' ~ examples ~ '. Keep one row for each.'
        ) %}
    {% endif %}
{% endmacro %}


{% macro _refuse_bad_attributes(panel, panel_rows) %}
    {% set side = panel.side %}
    {% set rows = '(' ~ panelscale._typed_attributes(panel) ~ ') as side_file' %}
    {% set symbol = panelscale._matching_symbol(panelscale._quote(side.symbol), panel) %}
    {% set roles = dict(panel.roles, **{side.symbol: 'key', side.date or '': 'time'}) %}
    {% do panelscale._refuse_unreadable(side, roles, rows, 'In panel_attributes, the column') %}
    {% set matched = rows ~ ' where ' ~ symbol ~ ' in (select '
        ~ panelscale._matching_symbol(panel.symbol, panel) ~ ' from ' ~ panel_rows ~ ')' %}
    {% if not run_query('select 1 from ' ~ matched ~ ' limit 1') %}
        {% do panelscale._refuse(
            'No symbol of panel_attributes is in the panel. It has '
                ~ (panelscale._examples([panelscale._quote(side.symbol)], rows) or 'no rows')
            ~ '; the panel has ' ~ panelscale._examples([panel.symbol], panel_rows) ~ '. Spell them the same way.'
        ) %}
    {% endif %}
    {% do panelscale._refuse_repeats(
        [symbol] + ([panelscale._quote(side.date)] if side.date else []), matched, 'panel_attributes'
    ) %}
{% endmacro %}


{# Midnight in Shanghai is the day before in UTC. That matters once dates are compared with a calendar. #}
{% macro _refuse_unknown_zone(panel, dates) %}
    {% set uses_calendar = panel.windows or panel.side and panel.side.date or panelscale._settings().is_monthly %}
    {% if uses_calendar and panel.columns[panel.source.date] == 'zoned' and not panel.source.zone %}
        {% set examples = panelscale._examples(
            ['trade_date'], dates ~ " where trade_date <> date_trunc('day', trade_date)"
        ) %}
        {% if examples %}
            {% do panelscale._refuse(
                'The column ' ~ panel.date ~ ' holds instants (' ~ examples
                    ~ ' in UTC) but no time zone was found in the input,'
                ~ ' so their days are ambiguous. Set panel_timezone, for example to Asia/Shanghai.'
            ) %}
        {% endif %}
    {% endif %}
{% endmacro %}


{# A few distinct values, as text for a message; '' if there are none. #}
{% macro _examples(columns, source) %}
    {% set shown = [] %}
    {% for column in columns %}
        {% do shown.append("coalesce('\"' || cast(" ~ column ~ " as string) || '\"', 'NULL')") %}
    {% endfor %}
    {% set rows = run_query(
        "select distinct concat_ws(' ', " ~ shown | join(', ') ~ ') as example from ' ~ source ~ ' order by 1 limit 3'
    ) %}
    {{ return(rows.columns[0].values() | join(', ')) }}
{% endmacro %}
