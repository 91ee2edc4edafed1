{# Spark takes minutes to plan a loop that is written out as one query. These are two ways round that. #}

{# A fit can run several queries, so each pass is stored in a table, and replaces the queries after the first `kept`. #}
{% macro _spark_store_pass(queries, kept, schema) %}
    {% set name = queries[-1][0] %}
    {% set table = schema ~ '.panelscale_' ~ name %}
    {% do run_query('drop table if exists ' ~ table) %}
    {% do run_query('create table ' ~ table ~ ' as ' ~ panelscale._with(queries, 'select * from ' ~ name)) %}
    {% for _ in queries[kept:] %}
        {% do queries.pop() %}
    {% endfor %}
    {% do queries.append((name, 'select * from ' ~ table)) %}
{% endmacro %}


{# A cross-section fits in memory, so one of its rows collects its values, and runs the passes as a fold over them. #}
{% macro _spark_folded_loop(search) %}
    {% set own = 'case when {x} is not null then ' ~ panelscale._struct_of(search.reads) ~ ' end' %}
    {% set values = 'array_compact(array_append({others}, ' ~ own ~ '))' %}
    {% set fold = panelscale._let([('_values', values)], panelscale._spark_fold(search)) %}
    {{ return([
        {'passes': [search.start]},
        {
            'shared': {'collects': 'cast(row_number() over (partition by {partition} order by 1) = 1 as int)'},
            'layers': [
                {
                    'others': 'collect_list(' ~ own ~ ') over (partition by {partition}'
                        ~ ' order by {collects} range between unbounded preceding and 1 preceding)',
                },
                {search.result: 'case when {collects} = 1 then ' ~ fold ~ ' end'},
            ],
        },
    ]) }}
{% endmacro %}


{# The state is whatever both the start and a pass set. Each layer of a pass becomes a lambda argument. #}
{% macro _spark_fold(search) %}
    {% set layers = [search.pass.statistics] + search.pass.derived %}
    {% set state = search.start.derived[-1] | select('in', layers | map('list') | sum(start=[])) | list %}
    {% set names = {} %}
    {% for argument, fields in {'_value': search.reads, '_state': state}.items() %}
        {% for name in fields %}
            {% do names.update({name: argument ~ '.' ~ name}) %}
        {% endfor %}
    {% endfor %}
    {% set is_needed = panelscale._replace_names(search.pass.needed, names) %}

    {% set bound = [] %}
    {% for layer in layers %}
        {% set argument, fields = '_layer_' ~ (bound | length + 1), {} %}
        {% for name, template in layer.items() %}
            {% do fields.update({name: panelscale._replace_names(panelscale._over_array(template), names)}) %}
        {% endfor %}
        {% do bound.append((argument, panelscale._struct(fields))) %}
        {% for name in layer %}
            {% do names.update({name: argument ~ '.' ~ name}) %}
        {% endfor %}
    {% endfor %}

    {% set first = panelscale._struct_of(state) %}
    {% set next = panelscale._replace_names(first, names) %}
    {{ return(
        'aggregate(sequence(1, ' ~ search.times ~ '), ' ~ first ~ ', (_state, _pass) ->'
        ~ ' case when ' ~ is_needed ~ ' then ' ~ panelscale._let(bound, next)
        ~ ' else _state end).' ~ search.result
    ) }}
{% endmacro %}


{# A template of the struct that holds these columns. #}
{% macro _struct_of(names) %}
    {% set fields = {} %}
    {% for name in names %}
        {% do fields.update({name: '{' ~ name ~ '}'}) %}
    {% endfor %}
    {{ return(panelscale._struct(fields)) }}
{% endmacro %}


{# The template, with its var_pop taken over the array _values. #}
{% macro _over_array(template) %}
    {% set mean = 'aggregate(ys, 0e0, (total, y) -> total + {0}) / nullif(size(ys), 0)' %}
    {% set variance = panelscale._let(
        [('ys', 'transform(_values, _value -> \\1)'), ('m', mean.format('y'))], mean.format('(y - m) * (y - m)')
    ) %}
    {{ return(modules.re.sub('var_pop[(](.*)[)][{]over[}]', variance, template)) }}
{% endmacro %}


{# str.format, but leaving the other placeholders as they are. #}
{% macro _replace_names(template, names) %}
    {% set text = namespace(sql=template) %}
    {% for name, sql in names.items() %}
        {% set text.sql = text.sql.replace('{' ~ name ~ '}', sql) %}
    {% endfor %}
    {{ return(text.sql) }}
{% endmacro %}
