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
    {% set reach = panel.steps | map(attribute='reach') | select | max | default(0) %}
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
