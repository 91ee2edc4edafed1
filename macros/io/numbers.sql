{# NaN and infinities are missing. A value whose square overflows would spoil a variance, so it is refused.
   Parquet statistics hide NaN from a comparison, so the finite check can't be left out. #}
{% macro _valid_number(number, name, in_window=false) %}
    {% set dialect, largest = panelscale._dialect(), panelscale._largest_number() %}
    {% set message = 'concat(' ~ panelscale._text('panelscale: ' ~ name ~ ' holds ') ~ ', ' ~ number
        ~ ", ', and the limit is " ~ largest ~ ". If it marks a missing value, save it as NULL.')" %}
    {# DuckDB won't order a window by error(), so there a cast that must fail carries the message. #}
    {% set stop = 'cast(' ~ message ~ ' as double)' if in_window else dialect.error.format(message) %}
    {{ return(
        'case\n    when not ' ~ dialect.finite.format(number) ~ ' then null'
        ~ '\n    when abs(' ~ number ~ ') > ' ~ largest ~ '\n        then ' ~ stop
        ~ '\n    else ' ~ number ~ '\nend'
    ) }}
{% endmacro %}


{% macro _largest_number() %}
    {{ return('1e150') }}
{% endmacro %}


{# SQL for the scaled column `name` in the output's type. #}
{% macro _as_output(sql, name, output_type) %}
    {% set stop = panelscale._dialect().error.format(panelscale._text('panelscale: ' ~ panelscale._overflows(name))) %}
    {{ return(sql if output_type == 'double' else
        'case when abs(' ~ sql ~ ') > 3.4028235e38 then ' ~ stop ~ ' else cast(' ~ sql ~ ' as float) end'
    ) }}
{% endmacro %}


{% macro _overflows(name) %}
    {{ return(
        name ~ ' has a value beyond ±3.4e38, which panel_output_type: float cannot hold. Clip it, or store doubles.'
    ) }}
{% endmacro %}


{# SQL that reads a column as numbers. Text is NULL unless it is one, plain or as vendors print it. #}
{% macro _as_number(column, kind, source, is_plain=false) %}
    {% if not panelscale._is_text_number(kind) %}
        {{ return('cast(' ~ column ~ ' as double)') }}
    {% endif %}
    {% set text = panelscale._number_text(column, source) %}
    {% set plain = panelscale._dialect().parse_number.format(text) %}
    {% if is_plain %}
        {{ return(plain) }}
    {% endif %}
    {{ return('coalesce(' ~ plain ~ ', ' ~ panelscale._printed_number(text) ~ ')') }}
{% endmacro %}


{% macro _is_text_number(kind) %}
    {{ return(kind not in ['float', 'integer', 'boolean', 'empty']) }}
{% endmacro %}


{# With a decimal point. Swapped, not replaced: beside decimal commas, 1.5 must not pass as a number. #}
{% macro _number_text(column, source) %}
    {% set text = 'cast(' ~ column ~ ' as string)' %}
    {{ return('translate(' ~ text ~ ", ',.', '.,')" if source.get('decimal_separator') == ',' else text) }}
{% endmacro %}


{# 26.70%, 286.86M, 1.2亿, $1,137,452 or (3.5). The unit becomes an exponent, so the digits are rounded once. #}
{% macro _printed_number(text) %}
    {% set powers = {
        '%': -2, '％': -2, 'k': 3, 'K': 3, 'M': 6, 'B': 9, 'T': 12, '万亿': 12, '万': 4, '百万': 6, '千万': 7, '亿': 8
    } %}
    {% set dialect, units = panelscale._dialect(), '(' ~ powers | join('|') ~ ')' %}
    {% set whole = '([1-9][0-9]?[0-9]?(M[0-9][0-9][0-9]?)*M[0-9]{3}|[0-9]*)'.replace('M', "[, '’\xa0\u202f]") %}
    {% set amount = '[$¥￥€£]?' ~ whole ~ '([.][0-9]+)? ?' ~ units ~ '?' %}
    {% set spaces = '[ \t\xa0\u3000]*' %}
    {% set form = panelscale._text('^' ~ spaces ~ '([-−+]?' ~ amount ~ '|[(]' ~ amount ~ '[)])' ~ spaces ~ '$') %}
    {% set digits = dialect.delete_matches.format("replace(replace(" ~ text ~ ", '−', '-'), '(', '-')", "'[^-0-9.]'") %}
    {% set exponents = [] %}
    {% for unit, power in powers.items() %}
        {% do exponents.append("when '" ~ unit ~ "' then 'e" ~ power ~ "'") %}
    {% endfor %}
    {{ return(
        'case when ' ~ dialect.matches.format(text, form) ~ ' then try_cast(\n    ' ~ digits
        ~ '\n    || case regexp_extract(' ~ text ~ ", '" ~ units ~ "', 1) " ~ exponents | join(' ')
        ~ " else '' end\nas double) end"
    ) }}
{% endmacro %}


{% macro _blanks() %}
    {{ return(['', '-', '--', '—', 'na', 'n/a', '#n/a', '#n/a n/a', '#div/0!', '<na>', 'nan', 'none', 'null']) }}
{% endmacro %}


{% macro _is_blank(column) %}
    {{ return(
        'coalesce(lower(trim(cast(' ~ column ~ " as string))), '') in ('" ~ panelscale._blanks() | join("', '") ~ "')"
    ) }}
{% endmacro %}
