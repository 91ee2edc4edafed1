{# SQL that reads a column, as people save it, in its role. What can't be read becomes NULL,
   and the input checks then refuse it. #}
{% macro _typed(column, kind, role, source) %}
    {% if role == 'time' %}
        {{ return(panelscale._as_time(column, kind, source)) }}
    {% elif role == 'period' %}
        {{ return(panelscale._as_period(column, kind, source)) }}
    {% elif role == 'number' and panelscale._is_text_number(kind) %}
        {% set parsed = [('_number', panelscale._as_number(column, kind, source))] %}
        {{ return(panelscale._let(parsed, panelscale._valid_number('_number', column))) }}
    {% elif role == 'number' %}
        {{ return(panelscale._valid_number(panelscale._as_number(column, kind, source), column)) }}
    {% elif role == 'flag' %}
        {% set text = 'trim(cast(' ~ column ~ ' as string))' %}
        {{ return(column if kind == 'boolean' else "try_cast(regexp_replace(" ~ text ~ ", '[.]0+$', '') as boolean)") }}
    {% elif role == 'key' and kind == 'text' %}
        {% set text = panelscale._dialect().one_spelling.format('cast(' ~ column ~ ' as string)') %}
        {{ return('nullif(trim(' ~ text ~ "), '')") }}
    {% elif role == 'key' and kind == 'float' %}
        {# pandas turns integer codes into floats as soon as one is missing. #}
        {{ return('regexp_replace(cast(' ~ panelscale._finite(column) ~ " as string), '[.]0+$', '')") }}
    {% endif %}
    {{ return(column) }}
{% endmacro %}
