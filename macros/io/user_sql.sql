{# SQL that the user wrote may see one row, and no more. DuckDB's own parser and binder decide that. #}

{# `texts` maps where an expression stands, for messages, to its SQL. Returns, by the same keys, the columns that each
   reads, as name -> whether it is treated as text. With `are_aggregates`, each must be one aggregate over such SQL. #}
{% macro _columns_read(texts, are_aggregates=false) %}
    {% set reads = {} %}
    {% for where in texts %}
        {% do reads.update({where: {}}) %}
    {% endfor %}
    {% for where, error, class, name, kind, is_root, is_text in (
        run_query(panelscale._syntax_nodes(texts)) if texts else []
    ) %}
        {% set problem = 'is not one SQL expression: ' ~ error ~ '.' if error
            else panelscale._node_problem(class, name, kind, is_root and are_aggregates) %}
        {% do panelscale._refuse(where ~ ' (' ~ texts[where] ~ ') ' ~ problem) if problem %}
        {% do reads[where].update({name: is_text or reads[where].get(name, false)}) if class == 'COLUMN_REF' %}
    {% endfor %}
    {{ return(reads) }}
{% endmacro %}


{% macro _node_problem(class, name, kind, must_aggregate) %}
    {% set seeing_others = {'WINDOW': 'a window', 'SUBQUERY': 'a subquery'} %}
    {% set plain = [
        'COLUMN_REF', 'CONSTANT', 'FUNCTION', 'OPERATOR', 'COMPARISON', 'CONJUNCTION', 'BETWEEN', 'CASE', 'CAST',
        'COLLATE', 'TYPE',
    ] %}
    {% if class in seeing_others or kind in ['aggregate', 'window'] and not must_aggregate %}
        {{ return(
            'has ' ~ seeing_others.get(class, 'the ' ~ kind ~ ' ' ~ name) ~ ', which reads other rows and so could look'
            ~ ' ahead. For a statistic of the date or of past rows, use the statistics of the step formula.'
        ) }}
    {% elif must_aggregate %}
        {{ return(none if kind == 'aggregate' else 'must be one aggregate, such as median(x). Combine them in sql.') }}
    {% elif class == 'FUNCTION' and kind != 'scalar' %}
        {% set fault = 'may change from run to run' if kind else "is no function of DuckDB's own" %}
        {{ return('calls ' ~ name ~ ', which ' ~ fault ~ '.') }}
    {% endif %}
    {{ return(none if class in plain else 'has a ' ~ class | lower ~ '. Write it with named columns and functions.') }}
{% endmacro %}


{# A query of each node of each expression's syntax tree, or of the error that leaves it without one.
   Text that parses both bare and in brackets, as one item, can't reach outside the brackets that it is set in. #}
{% macro _syntax_nodes(texts) -%}
{%- set rows = [] %}
{%- for where, sql in texts.items() %}
{%- do rows.append({'number': loop.index, 'place': panelscale._text(where), 'sql': panelscale._text(sql)}) %}
{%- endfor -%}
with

parsed as (
    select
        *,
        json_serialize_sql('select ' || sql) as bare,
        json_serialize_sql('select (' || sql || chr(10) || ')') as bracketed,
        coalesce(bare ->> 'error_message', bracketed ->> 'error_message', case
            when json_exists(bare, '$.statements[0].node.select_list[1]') then 'it is a list'
        end) as error,
        bracketed -> '$.statements[0].node.select_list[0]' as tree
    from ({{ panelscale._values(rows) }})
),

nodes as (
    select
        place,
        fullkey,
        value ->> 'class' as class,
        coalesce(
            value ->> '$.column_names[0]', lower(value ->> 'function_name'), lower(value ->> 'type_name'),
            value ->> '$.literal.kind'
        ) as name
    from parsed, json_tree(tree)
    where type = 'OBJECT' and class is not null
),

functions as (
    select
        function_name,
        case
            when not bool_and(internal) then null
            when bool_and(stability <> 'CONSISTENT') then 'unstable'
            when bool_or(function_type in ('scalar', 'macro')) then 'scalar'
            else min(function_type)
        end as kind,
        function_name in ('concat', '||')
        or bool_or(parameter_types[1] = 'VARCHAR') and not bool_or('DOUBLE' in parameter_types) as takes_text
    from duckdb_functions()
    where function_type in ('scalar', 'macro', 'aggregate', 'window')
    group by function_name
),

placed as (
    select
        nodes.*,
        functions.kind,
        functions.takes_text,
        (
            select max(outer_node.fullkey) from nodes as outer_node
            where outer_node.place = nodes.place and starts_with(nodes.fullkey, outer_node.fullkey || '.')
        ) as parent
    from nodes
    left join functions on nodes.class = 'FUNCTION' and nodes.name = functions.function_name
)

select
    parsed.place,
    parsed.error,
    node.class,
    node.name,
    node.kind,
    node.parent is null as is_root,
    coalesce(parent.takes_text, false) or bool_or(
        (node.class, node.name) in (('CONSTANT', 'STRING'), ('TYPE', 'varchar'), ('TYPE', 'text'), ('TYPE', 'string'))
    ) over (partition by parsed.place, node.parent) as is_text
from parsed
left join placed as node on parsed.place = node.place
left join placed as parent on node.place = parent.place and node.parent = parent.fullkey
order by parsed.number, node.fullkey
{%- endmacro %}


{# Refuses SQL with the wrong types or arguments. A macro such as geomean may hide an aggregate from the parser, so
   `query` should have the SQL where DuckDB allows none. #}
{% macro _refuse_unbound(query, where, sql) %}
    {% set error = run_query(
        'select json_serialize_plan(' ~ panelscale._text(query) ~ ") ->> 'error_message'"
    )[0][0] %}
    {% if error %}
        {% do panelscale._refuse(where ~ ' (' ~ sql ~ ') can\'t be worked out: ' ~ error.splitlines()[0]) %}
    {% endif %}
{% endmacro %}


{% macro _refuse_bad_formulas(steps) %}
    {% for step in steps | selectattr('name', 'eq', 'formula') | unique(attribute='text', case_sensitive=true) %}
        {% do panelscale._needs_duckdb('The step formula') %}
        {% set given, statistics = step.options.statistics, {} %}
        {% for name, sql in given.items() %}
            {% do statistics.update({step.where ~ ': the statistic ' ~ name: sql}) %}
        {% endfor %}
        {% for where, reads in panelscale._columns_read(statistics, are_aggregates=true).items() %}
            {% do panelscale._refuse_unknown(reads | map('lower'), ['x'], where ~ ' reads') %}
        {% endfor %}
        {% for where, reads in panelscale._columns_read({step.where: step.options.sql}).items() %}
            {% do panelscale._refuse_unknown(reads | map('lower'), ['x'] + given | list, where ~ ' reads') %}
        {% endfor %}

        {% set cells, measured = '(select 0e0 as x)', ['x'] %}
        {% for name, where in zip(given, statistics) %}
            {% do measured.append(step.statistics[name] ~ ' over () as ' ~ name) %}
            {% do panelscale._refuse_unbound(
                'select abs(' ~ name ~ ') from (select ' ~ measured[-1] ~ ' from ' ~ cells ~ ')', where, given[name]
            ) %}
        {% endfor %}
        {% do panelscale._refuse_unbound(
            'from (' ~ panelscale._select(measured, cells) ~ ') where ' ~ step.terms[0]['_result'] ~ ' > 0',
            step.where, step.options.sql
        ) %}
    {% endfor %}
{% endmacro %}
