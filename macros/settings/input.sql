{# How the panel and its side files were saved: {date, wide, csv_options, attributes}. #}
{% macro _input_settings(settings) %}
    {% set panel = panelscale._input_form(settings, 'panel_') %}
    {% if settings.has_relation and (panel.wide or panel.date.is_added) %}
        {% do panelscale._refuse(
            ('panel_wide' if panel.wide else 'That panel_date') ~ ' is for files. Give panel_relation a row per symbol'
            ~ ' and date.'
        ) %}
    {% endif %}
    {% set sides = [] %}
    {% for given in panelscale._listed(settings.attributes) %}
        {% do sides.append(panelscale._side_settings(given, panel.date.name, settings.csv_options)) %}
    {% endfor %}
    {{ return(dict(panel, attributes=sides)) }}
{% endmacro %}


{% macro _side_settings(given, panel_date, csv_options) %}
    {% if given is not mapping or not given.path %}
        {% do panelscale._refuse(
            'panel_attributes must be a mapping with a path, or a list of them, such as'
            ~ ' {path: industries.parquet, date: effective_date}, not ' ~ given ~ '.'
        ) %}
    {% endif %}
    {% set rules = {
        'static': {'kind': 'boolean'},
        'period': {'kind': 'column'},
        'max_age': {'kind': 'integer', 'between': [0, 100000]},
        'keep': {'kind': 'columns', 'default': []},
    } %}
    {% do panelscale._refuse_unknown(
        given, ['path', 'date', 'wide', 'csv_options'] + rules | list, 'panel_attributes has the unknown key'
    ) %}
    {% set side = panelscale._input_form({
        'path': given.path,
        'date': given.date or panel_date,
        'wide': given.get('wide', false),
        'csv_options': given.get('csv_options', csv_options),
    }, 'panel_attributes.') %}
    {% do side.update(panelscale._options(given, rules, 'panel_attributes'), path=given.path) %}
    {% if side.date.is_by_day %}
        {% do panelscale._refuse('panel_attributes.date can\'t take day_of: a value would be known before its time.') %}
    {% elif side.wide and side.period %}
        {% do panelscale._refuse('panel_attributes: a wide file has no column for period. Give it a row per report.') %}
    {% endif %}
    {% do side.date.update(is_optional=not (given.date or side.period or side.max_age is not none)) %}
    {{ return(side) }}
{% endmacro %}


{% macro _input_form(given, prefix) %}
    {% set date = panelscale._date_setting(given.date, prefix ~ 'date') %}
    {% if given.wide is not boolean %}
        {% do panelscale._refuse(prefix ~ 'wide must be true or false, not ' ~ given.wide ~ '.') %}
    {% elif target.type == 'duckdb' and '://' in given.path | string %}
        {% do panelscale._refuse(
            prefix ~ 'path is the URL ' ~ given.path ~ ', but on DuckDB it must be local. Download it, or read it in'
            ~ ' a model of your own and name that in panel_relation.'
        ) %}
    {% elif given.wide and date.is_added %}
        {% do panelscale._refuse('A wide file has its dates in its first column. Remove ' ~ prefix ~ 'date.') %}
    {% endif %}
    {% do panelscale._needs_duckdb(prefix ~ 'wide') if given.wide %}
    {% do panelscale._needs_duckdb(prefix ~ 'date: ' ~ given.date) if date.is_added %}
    {% set options = panelscale._csv_options(given.csv_options, prefix ~ 'csv_options') %}
    {{ return({'date': date, 'wide': given.wide, 'csv_options': options}) }}
{% endmacro %}


{# A column's name, {day_of: name}, {from: filename} or {value: 2025-03-04}. The last two add the column trade_date. #}
{% macro _date_setting(given, setting) %}
    {% set date = {'name': 'trade_date', 'value': none, 'is_added': false, 'is_by_day': false, 'is_optional': false} %}
    {% if given is not mapping %}
        {{ return(dict(date, name=given | string)) }}
    {% elif given == {'from': 'filename'} %}
        {{ return(dict(date, is_added=true)) }}
    {% elif given | list == ['value'] and given.value %}
        {{ return(dict(date, is_added=true, value=given.value | string)) }}
    {% elif given | list == ['day_of'] %}
        {{ return(dict(date, name=given.day_of | string, is_by_day=true)) }}
    {% endif %}
    {% do panelscale._refuse(
        setting ~ ' must be a column, {day_of: column}, {from: filename} or {value: 2025-03-04}, not ' ~ given ~ '.'
    ) %}
{% endmacro %}


{% macro _csv_options(given, setting) %}
    {% if given is not mapping and given is not none %}
        {% do panelscale._refuse(setting ~ ' must be a mapping such as {encoding: gbk}, not ' ~ given ~ '.') %}
    {% elif not given %}
        {{ return({}) }}
    {% endif %}
    {% set character, text = ('[\t -~]', 'one ASCII character'), ('.+', 'text') %}
    {% set forms = {
        'encoding': text, 'delim': character, 'quote': ('[ -~]?', character[1]), 'escape': ('[ -~]?', character[1]),
        'comment': ('.*', 'text'), 'skip': ('[0-9]+', 'a number of lines'), 'header': ('True|False', 'true or false'),
        'names': text, 'nullstr': ('.*', 'text'), 'dateformat': text, 'timestampformat': text,
        'decimal_separator': ('[.,]', 'a point or a comma'),
        'thousands': ("[., '’\xa0\u202f]", 'a point, a comma, a space or an apostrophe'),
    } %}
    {% set options = {} %}
    {% for key, value in given.items() %}
        {% set name = 'delim' if key in ['sep', 'delimiter'] else key %}
        {% do panelscale._refuse_unknown([name], forms, setting ~ ' has the unknown option') %}
        {% set written = '\t' if value == '\\t' else value | string %}
        {% if not modules.re.fullmatch(forms[name][0], written) %}
            {% do panelscale._refuse(setting ~ ': ' ~ key ~ ' must be ' ~ forms[name][1] ~ ', not "' ~ value ~ '".') %}
        {% endif %}
        {% set listed = panelscale._listed(value) | map('string') | list %}
        {% set typed = {'skip': value | int, 'header': written == 'True', 'names': listed, 'nullstr': listed} %}
        {% do options.update({name: typed.get(name, written)}) %}
    {% endfor %}
    {% if options.get('thousands') in [',', '.'] %}
        {% do options.setdefault('decimal_separator', ',' if options.thousands == '.' else '.') %}
    {% endif %}
    {% if options.thousands and options.thousands == options.decimal_separator %}
        {% do panelscale._refuse(setting ~ ': thousands and decimal_separator must differ.') %}
    {% elif options.header is false and not options.names %}
        {% do panelscale._refuse(setting ~ ': with header: false, give the columns, as in names: [symbol, day, pe].') %}
    {% endif %}
    {{ return(options) }}
{% endmacro %}
