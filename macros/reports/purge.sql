{# A query of each window of the folds that another follows. #}
{% macro _purge_windows(folds) %}
    {% set rows = [] %}
    {% for fold in folds %}
        {% for window, next in zip(fold.roles, fold.roles[1:]) %}
            {% do rows.append({
                'fold': panelscale._text(fold.fold),
                'role': panelscale._text(window.role),
                'first_moment': "timestamp '" ~ (window.start.first if window.start else '-infinity') ~ "'",
                'last_moment': "timestamp '" ~ window.end.last ~ "'",
                'next_start': "timestamp '" ~ next.start.first ~ "'",
            }) %}
        {% endfor %}
    {% endfor %}
    {{ return(panelscale._values(rows)) }}
{% endmacro %}


{# How far the longest label reaches: in the panel's `dates`, and in its symbol's own `rows`. #}
{% macro _label_reach() %}
    {% set dates, rows = [0], [0] %}
    {% for name, label in panelscale._panel().labels.items() %}
        {% do dates.append(panelscale._label_span(name).reach or 0) %}
        {% do rows.append(dates[-1]) if label.may_skip %}
    {% endfor %}
    {{ return({'dates': dates | max, 'rows': rows | max}) }}
{% endmacro %}


{# Runs after purged_rows is built. #}
{% macro _report_purge(purged, dates) %}
    {% if not panelscale._is_open() or flags.EMPTY %}
        {{ return('') }}
    {% endif %}
    {% set panel = panelscale._panel() %}
    {% set unknown = panel.labels | items | rejectattr('1.spans') | map('first') | join('", "') %}
    {% set query %}
        select
            fold,
            role,
            (select count(*) from {{ purged }} where (fold, role) = (windows.fold, windows.role)),
            (select sum(row_count) from {{ dates }} where trade_date between first_moment and last_moment),
            (select count(*) from {{ dates }} where trade_date > last_moment and trade_date < next_start),
            (select max(trade_date) from {{ dates }}) >= next_start
        from ({{ panelscale._purge_windows(panel.folds) }}) as windows
        order by fold, role
    {% endset %}
    {% for fold, role, dropped, rows, gap, has_next in run_query(query) if rows %}
        {% set fix = ' Set panel_label_horizon to the number of dates that "' ~ unknown ~ '" spans.' %}
        {% if unknown and has_next and not gap %}
            {% do panelscale._refuse(
                'Fold "' ~ fold ~ '" has no gap after its ' ~ role ~ ' rows, so some must be purged.' ~ fix
            ) %}
        {% elif dropped == rows and has_next %}
            {% do panelscale._refuse(
                'Fold "' ~ fold ~ '" has no ' ~ role ~ ' row left: each has a label that reaches into the next window.'
                ~ ' The longest label reaches ' ~ panelscale._label_reach().dates ~ ' dates, so make the window longer.'
            ) %}
        {% endif %}
        {% do log(
            'panelscale: fold "{}": purged {:,} of {:,} {} rows, whose labels reach into the next window.'
                .format(fold, dropped | int, rows | int, role)
            ~ (' Whether its gap of ' ~ gap | int ~ ' dates is enough is unknown.' ~ fix if unknown), true
        ) %}
    {% endfor %}
    {{ return('') }}
{% endmacro %}
