{# The panel as saved: {relation, columns, symbol, date, zone, ...}. #}
{% macro _open_input() %}
    {% set symbol = panelscale._var('panel_symbol') | string %}
    {% if panelscale._is_set('panel_relation') %}
        {% set relation = var('panel_relation') | string %}
        {% set source = {'relation': relation, 'columns': panelscale._column_kinds(relation), 'files': []} %}
    {% elif panelscale._is_set('panel_path') %}
        {% set source = panelscale._open_files(var('panel_path'), 'panel_path', symbol) %}
    {% else %}
        {% do log('panelscale: panel_path is not set, so this build scales the synthetic sample.', true) %}
        {% set sample = invocation_args_dict.project_dir ~ '/seeds/synthetic_panel.parquet' %}
        {% set source = dict(panelscale._open_files(sample, 'the sample'), is_sample=true) %}
    {% endif %}
    {% for column in source.columns if modules.re.match(
        '(?i)_(row|fold|copy|role|group|date|date_number)$|_saved:', column
    ) %}
        {% do panelscale._refuse('The column name "' ~ column ~ '" is reserved. Rename it in the input.') %}
    {% endfor %}
    {% do source.update(
        symbol=panelscale._find_column(symbol, source.columns, 'panel_symbol', source.get('header_hint', '')),
        date=panelscale._find_column(panelscale._var('panel_date') | string, source.columns, 'panel_date')
    ) %}
    {{ return(dict(source, zone=panelscale._zone(source))) }}
{% endmacro %}


{# The side file of panel_attributes, or none. #}
{% macro _open_attributes(source) %}
    {% set given = panelscale._var('panel_attributes') %}
    {% if given is none %}
        {{ return(none) }}
    {% endif %}
    {% do panelscale._refuse_unknown(given, ['path', 'date', 'static'], 'panel_attributes has the unknown key') %}
    {% if not given.path %}
        {% do panelscale._refuse('panel_attributes needs a path: {path: industries.parquet, date: effective_date}.') %}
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
    {{ return(dict(side, zone=panelscale._zone(side) or source.zone)) }}
{% endmacro %}


{# The zone whose clock the dates are read on, or none if nobody says. #}
{% macro _zone(source) %}
    {% set zone = panelscale._var('panel_timezone') %}
    {% if zone %}
        {% if zone not in modules.pytz.all_timezones_set %}
            {% do panelscale._refuse(
                'Unknown panel_timezone "' ~ zone ~ '".' ~ panelscale._did_you_mean(zone, modules.pytz.common_timezones)
            ) %}
        {% endif %}
        {{ return(zone) }}
    {% endif %}
    {% set recorded = source.get('zones', []) if source.columns.get(source.date) == 'zoned' else [] %}
    {% if recorded | length > 1 %}
        {% do panelscale._refuse(
            'The input records several time zones (' ~ recorded | join(', ') ~ '). Set panel_timezone to that of "'
                ~ source.date ~ '".'
        ) %}
    {% endif %}
    {{ return(recorded[0] if recorded else none) }}
{% endmacro %}
