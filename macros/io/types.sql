{# SQL that reads a column, as people save it, in its role. What can't be read becomes NULL,
   and the input checks then refuse it. #}
{% macro _typed(column, kind, role, source) %}
    {% if role == 'time' %}
        {{ return(panelscale._as_time(column, kind, source)) }}
    {% elif role == 'number' %}
        {{ return(panelscale._valid_number(panelscale._as_number(column, kind, source), column)) }}
    {% elif role == 'flag' %}
        {% set text = 'trim(cast(' ~ column ~ ' as string))' %}
        {{ return(column if kind == 'boolean' else "try_cast(regexp_replace(" ~ text ~ ", '[.]0+$', '') as boolean)") }}
    {% elif role == 'key' and kind == 'text' %}
        {{ return('nullif(trim(cast(' ~ column ~ " as string)), '')") }}
    {% elif role == 'key' and kind == 'float' %}
        {# pandas turns integer codes into floats as soon as one is missing. #}
        {{ return('regexp_replace(cast(' ~ panelscale._finite(column) ~ " as string), '[.]0+$', '')") }}
    {% endif %}
    {{ return(column) }}
{% endmacro %}


{# NaN and infinities are missing. A value whose square overflows would spoil a variance, so it is refused.
   Parquet statistics hide NaN from a comparison, so the finite check can't be left out. #}
{% macro _valid_number(number, name, in_window=false) %}
    {% set dialect = panelscale._dialect() %}
    {% set message = 'concat(' ~ panelscale._text('panelscale: ' ~ name ~ ' holds ') ~ ', ' ~ number
        ~ ", ', and the limit is 1e150. If it marks a missing value, save it as NULL.')" %}
    {# DuckDB won't order a window by error(), so there a cast that must fail carries the message. #}
    {% set stop = 'cast(' ~ message ~ ' as double)' if in_window else dialect.error.format(message) %}
    {{ return(
        'case\n    when not ' ~ dialect.finite.format(number) ~ ' then null'
        ~ '\n    when abs(' ~ number ~ ') > 1e150\n        then ' ~ stop ~ '\n    else ' ~ number ~ '\nend'
    ) }}
{% endmacro %}


{% macro _as_number(column, kind, source) %}
    {% if kind in ['float', 'integer', 'boolean', 'empty'] %}
        {{ return('cast(' ~ column ~ ' as double)') }}
    {% endif %}
    {% set text = 'trim(cast(' ~ column ~ ' as string))' %}
    {% if source.get('thousands') %}
        {% set text = 'replace(' ~ text ~ ', ' ~ panelscale._text(source.thousands) ~ ", '')" %}
    {% endif %}
    {% if source.get('decimal_separator') == ',' %}
        {# Swapped, not replaced: beside decimal commas, 1.234 must not pass as a number. #}
        {% set text = 'translate(' ~ text ~ ", ',.', '.,')" %}
    {% endif %}
    {{ return('try_cast(' ~ text ~ ' as double)') }}
{% endmacro %}


{% macro _is_blank(column) %}
    {{ return(
        'coalesce(lower(trim(cast(' ~ column ~ " as string))), '')"
        ~ " in ('', '-', '--', 'na', 'n/a', '#n/a', '<na>', 'nan', 'none', 'null')"
    ) }}
{% endmacro %}


{% macro _as_time(column, kind, source) %}
    {% if kind == 'date' %}
        {{ return(column) }}
    {% elif kind == 'timestamp' %}
        {{ return('cast(' ~ column ~ ' as timestamp)') }}
    {% elif kind == 'zoned' %}
        {{ return(panelscale._wall_clock(column, source.zone or 'UTC')) }}
    {% endif %}

    {% set dialect = panelscale._dialect() %}
    {% set text = 'trim(cast(' ~ column ~ ' as string))' %}
    {% set branches = [] %}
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
        {% set offset = "'(Z|[+-][0-9]{2}:?[0-9]{2})$'" %}
        {% if source.zone %}
            {% do branches.append((dialect.matches.format(text, offset), panelscale._wall_clock(iso, source.zone))) %}
        {% endif %}
        {% do branches.append((
            dialect.matches.format(text, "'^[12][0-9]{3}[-/年]'"),
            'try_cast(regexp_replace(' ~ iso ~ ', ' ~ offset ~ ", '') as timestamp)"
        )) %}
    {% endif %}
    {% if source.get('dateformat') %}
        {% set branches = [('true', dialect.parse_time.format(text, panelscale._text(source.dateformat)))] %}
    {% endif %}
    {{ return('case\n    when ' ~ branches | map('join', '\n        then ') | join('\n    when ') ~ '\nend') }}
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
