{# SQL that reads a date column, as people save it. #}
{% macro _as_time(column, kind, source) %}
    {% set time = panelscale._saved_time(column, kind, source) %}
    {{ return('cast(' ~ time ~ ' as date)' if source.get('is_by_day') else time) }}
{% endmacro %}


{# The end of the period that a report is about: any date or month, a quarter such as 2024Q1, or a year. #}
{% macro _as_period(column, kind, source) %}
    {% set text, form = 'upper(trim(cast(' ~ column ~ ' as string)))', "'^([12][0-9]{3})(?:[- ]?Q([1-4])|[.]0)?$'" %}
    {% set parts = [] %}
    {% for place in [1, 2] %}
        {% do parts.append('try_cast(regexp_extract(' ~ text ~ ', ' ~ form ~ ', ' ~ place ~ ') as int)') %}
    {% endfor %}
    {{ return(
        'coalesce(\n    cast(last_day(make_date({}, 3 * coalesce({}, 4), 1)) as timestamp),'.format(*parts)
        ~ '\n    cast(' ~ panelscale._indent(panelscale._saved_time(column, kind, source)) ~ ' as timestamp)\n)'
    ) }}
{% endmacro %}


{% macro _saved_time(column, kind, source) %}
    {% if kind == 'date' %}
        {{ return(column) }}
    {% elif kind == 'timestamp' %}
        {{ return('cast(' ~ column ~ ' as timestamp)') }}
    {% elif kind == 'zoned' %}
        {{ return(panelscale._wall_clock(column, source.zone or 'UTC')) }}
    {% endif %}

    {% set dialect = panelscale._dialect() %}
    {% set text = 'trim(cast(' ~ column ~ ' as string))' %}
    {# The commonest form skips the regular expressions. #}
    {% set iso_day = (text ~ " like '____-__-__'", 'try_cast(' ~ text ~ ' as timestamp)') %}
    {% set branches = [iso_day] if kind == 'text' else [] %}
    {% for length, format in dialect.time_formats.items() %}
        {% set digits = 'cast(try_cast(' ~ column ~ ' as bigint) as string)' if kind == 'float' else text %}
        {% set time = dialect.parse_time.format(digits, panelscale._text(format)) %}
        {# A month is known only once it has ended. #}
        {% do branches.append((
            dialect.matches.format(digits, "'^[12][0-9]{" ~ (length - 1) ~ "}$'"),
            'cast(last_day(' ~ time ~ ') as timestamp)' if length == 6 else time
        )) %}
    {% endfor %}
    {% if kind == 'text' %}
        {% set iso = "replace(translate(" ~ text ~ ", '/年月日', '---'), 'T', ' ')" %}
        {% do branches.append((
            dialect.matches.format(text, "'^[12][0-9]{3}[-/][0-9]{1,2}$'"),
            'cast(last_day(try_cast(' ~ iso ~ " || '-1' as date)) as timestamp)"
        )) %}
        {% set offset = panelscale._text(panelscale._offset()) %}
        {% if source.zone %}
            {% do branches.append((panelscale._has_offset(text), panelscale._wall_clock(iso, source.zone))) %}
        {% endif %}
        {% do branches.append((
            dialect.matches.format(text, "'^[12][0-9]{3}[-/年]'"),
            'try_cast(regexp_replace(' ~ iso ~ ', ' ~ offset ~ ", '') as timestamp)"
        )) %}
        {% for form, format in zip(['[0-9]{1,2}[- ][A-Za-z]{3}', '[A-Za-z]{3} [0-9]{1,2},?'], dialect.named_months) %}
            {% do branches.append((
                dialect.matches.format(text, "'^" ~ form ~ "[- ][12][0-9]{3}$'"),
                dialect.parse_time.format('translate(' ~ text ~ ", '-,', ' ')", panelscale._text(format))
            )) %}
        {% endfor %}
    {% endif %}
    {% if source.get('day_place') %}
        {% set year_last = panelscale._year_last(text) %}
        {% set first, second, year, time = year_last.parts %}
        {% set parts = [year, second, first] if source.day_place == 1 else [year, first, second] %}
        {% do branches.append((
            year_last.matches, "try_cast(concat_ws('-', " ~ parts | join(', ') ~ ') || ' ~ time ~ ' as timestamp)'
        )) %}
    {% endif %}
    {% if source.get('dateformat') %}
        {% set branches = [('true', dialect.parse_time.format(text, panelscale._text(source.dateformat)))] %}
    {% endif %}
    {{ return('case\n    when ' ~ branches | map('join', '\n        then ') | join('\n    when ') ~ '\nend') }}
{% endmacro %}


{# A pattern for the end of a time that says its zone. #}
{% macro _offset() %}
    {{ return('(Z|[+-][0-9]{2}:?[0-9]{2})$') }}
{% endmacro %}


{# The year must come first, or that of 31-01-2025 would pass for an offset. #}
{% macro _has_offset(text) %}
    {{ return(panelscale._dialect().matches.format(text, panelscale._text('^[12][0-9]{3}.*' ~ panelscale._offset()))) }}
{% endmacro %}


{# SQL over text such as 31/01/2025 9:30: whether it `matches`, and its four `parts`. #}
{% macro _year_last(text) %}
    {% set form = "'^([0-9]{1,2})[-/.]([0-9]{1,2})[-/.]([12][0-9]{3})(| [0-9:]+)$'" %}
    {% set parts = [] %}
    {% for place in range(1, 5) %}
        {% do parts.append('regexp_extract(' ~ text ~ ', ' ~ form ~ ', ' ~ place ~ ')') %}
    {% endfor %}
    {{ return({'matches': panelscale._dialect().matches.format(text, form), 'parts': parts}) }}
{% endmacro %}


{% macro _wall_clock(instant, zone) %}
    {% set template = panelscale._dialect().wall_clock %}
    {% set offset = modules.re.fullmatch('([+-])(\\d\\d):(\\d\\d)', zone) %}
    {% if offset %}
        {% set minutes = offset[2] | int * 60 + offset[3] | int %}
        {{ return('(' ~ template.format(instant, "'UTC'") ~ ' ' ~ offset[1] ~ ' interval ' ~ minutes ~ ' minute)') }}
    {% endif %}
    {{ return(template.format(instant, panelscale._text(zone))) }}
{% endmacro %}
