{# The panel as saved: {relation, columns, symbol, date, zone, ...}. #}
{% macro _open_input(settings) %}
    {% set symbol = settings.symbol | string %}
    {% if settings.has_relation %}
        {% set relation = panelscale._relation_to_read() %}
        {% set source = {'relation': relation, 'columns': panelscale._column_kinds(relation), 'files': []} %}
    {% elif settings.path is not none %}
        {% set source = panelscale._open_files(settings.path, 'panel_path', symbol) %}
    {% else %}
        {% do log('panelscale: panel_path is not set, so this build scales the synthetic sample.', true) %}
        {% set sample = panelscale._project().project_root ~ '/seeds/synthetic_panel.parquet' %}
        {% set source = dict(panelscale._open_files(panelscale._literal_path(sample), 'the sample'), is_sample=true) %}
    {% endif %}
    {% for column in source.columns if modules.re.match(
        '(?i)_(row|fold|copy|role|date|date_number|cells|id_[0-9])$|_saved:', column
    ) %}
        {% do panelscale._refuse('The column name "' ~ column ~ '" is reserved. Rename it in the input.') %}
    {% endfor %}
    {% do source.update(
        symbol=panelscale._find_column(symbol, source.columns, 'panel_symbol', source.get('header_hint', '')),
        date=panelscale._find_column(settings.date | string, source.columns, 'panel_date')
    ) %}
    {{ return(dict(source, zone=settings.timezone or panelscale._recorded_zone(source))) }}
{% endmacro %}


{# The side file of panel_attributes, or none. #}
{% macro _open_attributes(settings, source) %}
    {% set given = settings.attributes %}
    {% if given is none %}
        {{ return(none) }}
    {% endif %}
    {% set side = panelscale._open_files(given.path, 'panel_attributes.path', source.symbol) %}
    {% set is_dated = given.date or source.date | lower in side.columns | map('lower') %}
    {% if not is_dated and given.static is not true %}
        {% do panelscale._refuse(
            'panel_attributes has no date column, and today\'s values applied to past dates are look-ahead.'
            ~ ' Name the column that says when each row became known, as in {date: effective_date},'
            ~ ' or write static: true if the values never change.'
        ) %}
    {% endif %}
    {% do side.update(
        symbol=panelscale._find_column(source.symbol, side.columns, 'panel_attributes: panel_symbol'),
        date=panelscale._find_column(given.date or source.date, side.columns, 'panel_attributes.date') if is_dated
            else none,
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
    {{ return(dict(side, zone=settings.timezone or panelscale._recorded_zone(side) or source.zone)) }}
{% endmacro %}


{# The zone that the file gives its dates, or none. #}
{% macro _recorded_zone(source) %}
    {% set recorded = source.get('zones', []) if source.columns.get(source.date) == 'zoned' else [] %}
    {% if recorded | length > 1 %}
        {% do panelscale._refuse(
            'The input records several time zones (' ~ recorded | join(', ') ~ '). Set panel_timezone to that of "'
                ~ source.date ~ '".'
        ) %}
    {% endif %}
    {{ return(recorded[0] if recorded else none) }}
{% endmacro %}
