{# A plan as a list of (name, sql) queries. The first, `panel`, is given; the others each add columns. #}
{% macro _render(nodes, context, panel) %}
    {% set stages = [] %}
    {% for node in nodes %}
        {% for stage in panelscale._stages(node, context) %}
            {% if stages and panelscale._can_share(stages[-1], stage) %}
                {% do stages[-1].update(label=stages[-1].label ~ '_' ~ stage.label) %}
                {% do stages[-1].passes[0].statistics.extend(stage.passes[0].statistics) %}
                {% do stages[-1].passes[0].derived.extend(stage.passes[0].derived) %}
                {% do stages[-1].layers[0].extend(stage.layers[0]) %}
                {% do stages[-1].nodes.append(node) %}
            {% else %}
                {% do stages.append(stage) %}
            {% endif %}
        {% endfor %}
    {% endfor %}

    {% set queries = [('panel', panel)] %}
    {% for stage in stages %}
        {% if stage.node.step.name == 'fill_em' %}
            {% do queries.append(panelscale._join_em(stage, queries[-1][0], context)) %}
        {% endif %}
        {% set rows = queries[-1][0] %}
        {% set form = {'grouped': panelscale._grouped, 'fitted': panelscale._fitted}.get(stage.form,
            panelscale._windowed) %}
        {% set source = form(stage, rows, context, queries) if stage.passes else rows %}
        {% do panelscale._add_layers(queries, 'after_' ~ stage.label, stage.layers or [[]], source) %}
    {% endfor %}
    {{ return(queries) }}
{% endmacro %}


{# Simple sibling steps over the same rows take their statistics in one pass. #}
{% macro _can_share(first, second) %}
    {% for stage in [first, second] %}
        {% if stage.form == 'fitted' and 'r' in stage.node.step.statistics
            or stage.node.step.prepare or stage.node.step.across_features
            or stage.passes | length != 1 or stage.layers | length != 1 %}
            {{ return(false) }}
        {% endif %}
    {% endfor %}
    {{ return(
        first.node.depth == second.node.depth and first.form == second.form and first.partition == second.partition
    ) }}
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
        {% set needed = [context.symbol, context.date, '_date_number'] %}
        {% for node in stage.nodes %}
            {% do needed.extend(node.inputs.values()) %}
        {% endfor %}
        {% for column in needed | unique(case_sensitive=true) %}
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
    {% set join = '\nleft join {} using (' ~ keys | replace('{', '{{') | replace('}', '}}') ~ ')' %}
    {% set before = queries | length %}
    {% for pass in stage.passes %}
        {% set name = stage.label ~ ('_statistics' if loop.last else '_pass_' ~ loop.index) %}
        {% set earlier = none if loop.first else queries[-1][0] %}
        {% set source = rows ~ (join.format(earlier) if earlier) ~ (
            '\nwhere ' ~ pass.needed | join(' or ') if pass.needed
        ) %}
        {% set aggregated = panelscale._select(stage.partition + pass.statistics, source) ~ '\ngroup by ' ~ keys %}
        {% if pass.derived or earlier %}
            {% set sums = name ~ '_sums' %}
            {% do queries.append((sums, aggregated)) %}
            {% do panelscale._add_layers(
                queries, name, pass.derived or [[]], earlier ~ join.format(sums) if earlier else sums
            ) %}
        {% else %}
            {% do queries.append((name, aggregated)) %}
        {% endif %}
        {% do context.store(queries, before, context.parameters.schema) if context.store %}
    {% endfor %}
    {{ return(rows ~ join.format(queries[-1][0])) }}
{% endmacro %}
