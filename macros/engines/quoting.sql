{# These run for every column of a wide panel, where a dispatch each would take seconds. #}

{% macro _quote(name) %}
    {% set mark = '`' if target.type == 'spark' else '"' %}
    {{ return(('/* multi-line */' if '\n' in name | string) ~ mark ~ name | replace(mark, mark * 2) ~ mark) }}
{% endmacro %}


{% macro _quote_all(names) %}
    {% set quoted = [] %}
    {% for name in names %}
        {% do quoted.append(panelscale._quote(name)) %}
    {% endfor %}
    {{ return(quoted) }}
{% endmacro %}


{# A string literal, or a typed NULL. #}
{% macro _text(value) %}
    {% if value is none %}
        {{ return('cast(null as string)') }}
    {% endif %}
    {% set escaped = value | replace('\\', '\\\\') | replace("'", "\\'") if target.type == 'spark'
        else value | replace("'", "''") %}
    {{ return(('/* multi-line */' if '\n' in escaped) ~ "'" ~ escaped ~ "'") }}
{% endmacro %}


{# A DOUBLE literal: both engines read a number without an exponent as DECIMAL.
   Text is the name of a CLI macro's argument, and stays as it is. #}
{% macro _double(value) %}
    {% if value is string %}
        {{ return(value) }}
    {% endif %}
    {% set digits = value | float | string %}
    {% set literal = digits if 'e' in digits else digits ~ 'e0' %}
    {{ return('(' ~ literal ~ ')' if digits.startswith('-') else literal) }}
{% endmacro %}


{# What cells call a column that a step names. The role, such as group, keeps it apart from the step's own names. #}
{% macro _named(role, column) %}
    {{ return(panelscale._quote(role ~ ':' ~ column)) }}
{% endmacro %}


{# The user's own SQL, safe to set among ours: a comment at its end must not take in what follows. #}
{% macro _embedded(sql) %}
    {% set text = sql | string | trim %}
    {{ return(('/* multi-line */' if '\n' in text) ~ text ~ ('\n' if '--' in text)) }}
{% endmacro %}
