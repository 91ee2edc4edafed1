{# The recipes over one batch of whole dates, and what the next batch and the tests need from it. #}
{% macro _batch_query(recipes) %}
    {% set applied = panelscale._apply_recipes(
        recipes, 'query_table(batch)', keep=['_row'], grouped=true, history='query_table(history)'
    ) %}
    {% set columns = ['_row'] + panelscale._output_columns(applied) + panelscale._rounding_columns(applied) %}
    {% for column, name in applied.carried.items() %}
        {% do columns.append(column ~ ' as ' ~ name) %}
    {% endfor %}
    {# The batch is in memory already, so reading it twice is cheaper than copying it. #}
    {{ return(panelscale._with(applied.queries, panelscale._select(columns, applied.last), inlined='panel')) }}
{% endmacro %}


{# The most rows that one step looks back, and the most steps of one recipe that do. #}
{% macro _reach(panel) %}
    {% set rows, depths = [0], [0] %}
    {% for recipe in panel.recipes %}
        {% set reaches = recipe.steps | map(attribute='reach') | select | list %}
        {% do rows.extend(reaches) %}
        {% do depths.append(reaches | length) %}
    {% endfor %}
    {{ return({'rows': rows | max, 'depth': depths | max}) }}
{% endmacro %}


{# A rolling step's inputs: the columns that one batch leaves for the next. The keys come first. #}
{% macro _carried_columns(plan) %}
    {% set panel = panelscale._panel() %}
    {% set columns = [panel.symbol, panel.date, '_date_number'] %}
    {% for node in plan.nodes if node.step.scope == 'window' %}
        {% do columns.extend(node.inputs.values() | reject('in', columns) | list) %}
    {% endfor %}
    {% set carried = {} %}
    {% for column in columns if columns[3:] %}
        {% do carried.update({column: '_carried_' ~ loop.index}) %}
    {% endfor %}
    {{ return(carried) }}
{% endmacro %}


{# How many earlier rows of a symbol a batch needs, and the queries that start and renew them. #}
{% macro _history_plan(rows) %}
    {% set panel = panelscale._panel() %}
    {% set carried = panelscale._carried_columns(panelscale._plan(panel.recipes)) %}
    {% set reach = panelscale._reach(panel).rows %}
    {% set empty = [] %}
    {% for column, name in carried.items() %}
        {% do empty.append((column if loop.index < 3 else '0' if loop.index == 3 else '0e0') ~ ' as ' ~ name) %}
    {% endfor %}
    {{ return({
        'reach': reach,
        'first': 'select ' ~ (empty | join(', ') or 1) ~ ' from ' ~ rows ~ ' limit 0',
        'next': 'from (from history union all select ' ~ carried.values() | join(', ') ~ ' from scaled)'
            ~ ' qualify row_number() over (partition by _carried_1 order by _carried_3 desc) <= ' ~ reach,
    }) }}
{% endmacro %}
