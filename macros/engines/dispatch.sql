{# Everything that differs between engines goes through this file. #}

{# SQL fragments, as templates for str.format. #}
{% macro _dialect() %}
    {{ return(adapter.dispatch('_dialect', 'panelscale')()) }}
{% endmacro %}


{% macro _quote(name) %}
    {% set mark = panelscale._dialect().quote %}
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
    {% set escaped = namespace(text=value | string) %}
    {% for character, escape in panelscale._dialect().escapes %}
        {% set escaped.text = escaped.text | replace(character, escape) %}
    {% endfor %}
    {{ return(('/* multi-line */' if '\n' in escaped.text) ~ "'" ~ escaped.text ~ "'") }}
{% endmacro %}


{# A DOUBLE literal: both engines read a number without an exponent as DECIMAL. #}
{% macro _double(value) %}
    {% set digits = value | float | string %}
    {% set literal = digits if 'e' in digits else digits ~ 'e0' %}
    {{ return('(' ~ literal ~ ')' if digits.startswith('-') else literal) }}
{% endmacro %}


{# Templates of the exact quantiles of `x`. They share one aggregate. #}
{% macro _quantiles(probabilities, step=none, x='{x}') %}
    {% set dialect = panelscale._dialect() %}
    {% if dialect.pooled_quantiles and step and step.given.get('fit') %}
        {{ return(dialect.pooled_quantiles(probabilities, step, x)) }}
    {% endif %}
    {% set templates = [] %}
    {% for _ in probabilities %}
        {% do templates.append(
            dialect.quantile.format(x, probabilities | join(', '), loop.index0 + dialect.first_index)
        ) %}
    {% endfor %}
    {{ return(templates) }}
{% endmacro %}


{# `body`, which may use the names of `bindings`: a list of (name, sql), each of which sees those before it. #}
{% macro _let(bindings, body) %}
    {% set nested = namespace(sql=body) %}
    {% for name, value in bindings | reverse %}
        {% set nested.sql = panelscale._dialect().let.format(name, value, nested.sql) %}
    {% endfor %}
    {{ return(nested.sql) }}
{% endmacro %}


{# Stages that run the pass `start`, then `pass` up to `times` times, and leave the column `result`.
   The only aggregate that `pass` may take is var_pop, over the row-level columns that it `reads`. #}
{% macro _loop(step, search) %}
    {% set folded = panelscale._dialect().folded_loop %}
    {% if folded and not step.given.get('fit') %}
        {{ return(folded(search)) }}
    {% endif %}
    {{ return([{'passes': [search.start] + [search.pass] * search.times}]) }}
{% endmacro %}


{# A left join to the last row of `table` that starts at or before `value`, among those with equal keys.
   `keys` maps a column of the table to the SQL that it must equal. #}
{% macro _asof_join(table, alias, keys, start, value) %}
    {{ return(adapter.dispatch('_asof_join', 'panelscale')(table, alias, keys, start, value)) }}
{% endmacro %}


{% macro _equal_keys(alias, keys) %}
    {% set conditions = [] %}
    {% for column, sql in keys.items() %}
        {% do conditions.append(sql ~ ' = ' ~ alias ~ '.' ~ column) %}
    {% endfor %}
    {{ return(conditions | join(' and ')) }}
{% endmacro %}


{# {relation, columns: name -> kind, pattern, files, zone, ...} for the file(s) at a path. #}
{% macro _open_files(path, setting, symbol=none) %}
    {{ return(adapter.dispatch('_open_files', 'panelscale')(path, setting, symbol)) }}
{% endmacro %}


{% macro _csv_ending() %}
    {{ return('(?i)\\.(csv|tsv|txt)(\\.gz|\\.zst)?$') }}
{% endmacro %}


{% macro _parquet(path) %}
    {{ return(adapter.dispatch('_parquet', 'panelscale')(path)) }}
{% endmacro %}


{% macro _absolute(path) %}
    {% set home = env_var('HOME', env_var('USERPROFILE', '~')) if (path | string).startswith('~/') %}
    {{ return(adapter.dispatch('_absolute', 'panelscale')(home ~ path[1:] if home else path | string)) }}
{% endmacro %}


{# Column name -> one of text, float, integer, boolean, date, timestamp, zoned, empty, other. #}
{% macro _column_kinds(relation) %}
    {% set kinds = {} %}
    {% set patterns = panelscale._dialect().kinds %}
    {% for row in run_query('describe select * from ' ~ relation) %}
        {% for kind, pattern in patterns.items() if modules.re.fullmatch(pattern, row[1] | lower) %}
            {% do kinds.setdefault(row[0], kind) %}
        {% endfor %}
        {% do kinds.setdefault(row[0], 'other') %}
    {% endfor %}
    {{ return(kinds) }}
{% endmacro %}


{% macro _struct(fields) %}
    {% set dialect = panelscale._dialect() %}
    {% set parts = [] %}
    {% for name, sql in fields.items() %}
        {% do parts.append(dialect.field.format(name, sql)) %}
    {% endfor %}
    {{ return(dialect.struct.format('\n    ' ~ panelscale._indent(parts | join(',\n')) ~ '\n')) }}
{% endmacro %}


{# In a select list: one row for each of `items`. #}
{% macro _unnest(items) %}
    {{ return(panelscale._dialect().unnest.format('\n    ' ~ panelscale._indent(items | join(',\n')) ~ '\n')) }}
{% endmacro %}
