{# A plan as a list of (name, sql) queries. Each adds columns to the one before; the first reads `panel`. #}
{% macro _render(nodes, context) %}
    {% set stages = [] %}
    {% for node in nodes %}
        {% for stage in panelscale._stages(node, context) %}
            {% if stages and panelscale._can_share(stages[-1], stage) %}
                {% do stages[-1].update(label=stages[-1].label ~ '_' ~ stage.label) %}
                {% do stages[-1].passes[0].statistics.extend(stage.passes[0].statistics) %}
                {% do stages[-1].layers[0].extend(stage.layers[0]) %}
                {% do stages[-1].inputs.extend(stage.inputs) %}
            {% else %}
                {% do stages.append(stage) %}
            {% endif %}
        {% endfor %}
    {% endfor %}

    {% set queries = [] %}
    {% for stage in stages %}
        {% if stage.node.step.name == 'fill_em' %}
            {% do queries.append(panelscale._join_em(stage, queries[-1][0] if queries else 'panel', context)) %}
        {% endif %}
        {% set rows = queries[-1][0] if queries else 'panel' %}
        {% set form = {'grouped': panelscale._grouped, 'fitted': panelscale._fitted}.get(stage.form, panelscale._windowed) %}
        {% set source = form(stage, rows, context, queries) if stage.passes else rows %}
        {% do panelscale._add_layers(queries, 'after_' ~ stage.label, stage.layers or [[]], source) %}
    {% endfor %}
    {{ return(queries) }}
{% endmacro %}


{# Simple sibling steps over the same rows take their statistics in one pass. #}
{% macro _can_share(first, second) %}
    {% for stage in [first, second] %}
        {% if stage.form == 'fitted' or stage.node.step.prepare or stage.node.step.across_features
            or stage.passes | length != 1 or stage.layers | length != 1 %}
            {{ return(false) }}
        {% endif %}
    {% endfor %}
    {{ return(first.node.depth == second.node.depth and first.form == second.form and first.partition == second.partition) }}
{% endmacro %}


{# One query per layer of columns; the last is called `name`. #}
{% macro _add_layers(queries, name, layers, source) %}
    {% for layer in layers %}
        {% do queries.append((
            name if loop.last else name ~ '_term_' ~ loop.index,
            panelscale._select(['*'] + layer, source if loop.first else queries[-1][0])
        )) %}
    {% endfor %}
{% endmacro %}


{# Each form appends its queries, and returns a FROM clause: the rows with their statistics. #}

{% macro _windowed(stage, rows, context, queries) %}
    {% set layers = [] %}
    {% for pass in stage.passes %}
        {% do layers.extend([pass.statistics] + pass.derived) %}
    {% endfor %}
    {% set name = stage.label ~ '_statistics' %}
    {% if stage.form == 'rolling' and context.history %}
        {# A batch's windows reach back into the rows that earlier batches left behind. #}
        {% set columns = [] %}
        {% for column in ([context.symbol, context.date, '_date_number'] + stage.inputs) | unique(case_sensitive=true) %}
            {% do columns.append(context.carried[column] ~ ' as ' ~ column) %}
        {% endfor %}
        {% set past = 'select ' ~ columns | join(', ') ~ ' from ' ~ context.history %}
        {% do panelscale._add_layers(queries, name, layers, '(from ' ~ rows ~ ' union all by name ' ~ past ~ ')') %}
        {{ return(name ~ '\nwhere _row is not null') }}
    {% endif %}
    {% do panelscale._add_layers(queries, name, layers, rows) %}
    {{ return(name) }}
{% endmacro %}


{% macro _grouped(stage, rows, context, queries) %}
    {% set keys = stage.partition | join(', ') %}
    {% set earlier = namespace(join='') %}
    {% for pass in stage.passes %}
        {% set name = stage.label ~ ('_statistics' if loop.last else '_pass_' ~ loop.index) %}
        {% set aggregated = panelscale._select(stage.partition + pass.statistics, rows ~ earlier.join) ~ '\ngroup by ' ~ keys %}
        {% if pass.derived or not loop.first %}
            {% do queries.append((name ~ '_sums', aggregated)) %}
            {% do panelscale._add_layers(queries, name, pass.derived or [[]], name ~ '_sums' ~ earlier.join) %}
        {% else %}
            {% do queries.append((name, aggregated)) %}
        {% endif %}
        {% set earlier.join = '\nleft join ' ~ name ~ ' using (' ~ keys ~ ')' %}
    {% endfor %}
    {{ return(rows ~ earlier.join) }}
{% endmacro %}
