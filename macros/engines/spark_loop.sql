{# Spark's recursive queries can't aggregate, so it has two other ways to repeat a pass. #}
{% macro spark___repeat(search, rows, start, partition, is_fitted) %}
    {% set repeat = panelscale._spark_unrolled if is_fitted else panelscale._spark_folded %}
    {{ return(repeat(search, rows, start, partition)) }}
{% endmacro %}


{# A cross-section fits in memory, so its values are collected, and the passes are a fold over them. #}
{% macro _spark_folded(search, rows, start, partition) %}
    {% set keys = partition | join(', ') %}
    {% set mean = 'aggregate(_ys, 0e0, (_total, _y) -> _total + {0}) / nullif(size(_ys), 0)' %}
    {% set reads, bindings = [], [] %}
    {% for name in search.reads %}
        {% do reads.append((name, '_value.' ~ name)) %}
    {% endfor %}
    {% for name in search.state %}
        {% do bindings.append((name, '_state.' ~ name)) %}
    {% endfor %}
    {% for name, sql in search.variances.items() %}
        {% set ys = 'transform(_values, _value -> ' ~ panelscale._let(reads, sql) ~ ')' %}
        {% do bindings.append((name, panelscale._let(
            [('_ys', ys), ('_mean', mean.format('_y'))], mean.format('(_y - _mean) * (_y - _mean)')
        ))) %}
    {% endfor %}
    {% set next = panelscale._let(
        bindings + search.derived.items() | list, 'struct(' ~ panelscale._next_state(search) | join(', ') ~ ')'
    ) %}
    {% set fold = 'aggregate(sequence(1, ' ~ search.times ~ '), struct(' ~ search.state | join(', ')
        ~ '), (_state, _pass) ->\n    case when _state.is_done then _state else ' ~ next ~ ' end\n)' %}
    {% set collected = panelscale._select(
        partition + ['collect_list(struct(' ~ search.reads | join(', ') ~ ')) as _values'],
        rows ~ '\nwhere x is not null\ngroup by ' ~ keys
    ) %}
    {{ return(panelscale._select(
        partition + ['inline(array(' ~ fold ~ '))'],
        start ~ '\ninner join ' ~ panelscale._bracketed(collected) ~ ' using (' ~ keys ~ ')'
    )) }}
{% endmacro %}


{# A training window may not fit in memory, so each pass is written out, and reads the rows again. #}
{% macro _spark_unrolled(search, rows, start, partition) %}
    {% set queries = [('pass_0', panelscale._select(partition + search.state, start))] %}
    {% set keys, match = [], [] %}
    {% for key in partition %}
        {% do keys.append('state.' ~ key) %}
        {% do match.append('state.' ~ key ~ ' = given.' ~ key) %}
    {% endfor %}
    {% for number in range(1, search.times + 1) %}
        {% set measured = panelscale._select(
            keys + search.state + panelscale._variances(search),
            queries[-1][0] ~ ' as state\nleft join ' ~ rows ~ ' as given on ' ~ match | join(' and ')
                ~ ' and not is_done\ngroup by all'
        ) %}
        {% set derived = panelscale._select(
            ['*'] + panelscale._aliased(search.derived), panelscale._bracketed(measured)
        ) %}
        {% do queries.append((
            'pass_' ~ number,
            panelscale._select(partition + panelscale._next_state(search), panelscale._bracketed(derived))
        )) %}
    {% endfor %}
    {{ return(panelscale._with(queries, 'select * from ' ~ queries[-1][0])) }}
{% endmacro %}
