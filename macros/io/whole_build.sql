{# Files are published only by a run that made and tested all that they come from, out of one input. #}

{% macro _are_tests_asked_for() %}
    {{ return(flags.WHICH == 'build') }}
{% endmacro %}


{# The project's nodes that publishing waits for: the models upstream of it and, in `dbt build`, their tests. #}
{% macro _needed_to_publish() %}
    {% set own, upstream = panelscale._own_nodes(), [panelscale._publishing_node()] %}
    {# The list grows while it is walked. #}
    {% for id in upstream %}
        {% do upstream.extend(graph.nodes[id].depends_on.nodes | select('in', own) | reject('in', upstream)) %}
    {% endfor %}
    {% set kinds = ['model', 'seed', 'test'] if panelscale._are_tests_asked_for() else ['model'] %}
    {% set needed = [] %}
    {% for id, node in graph.nodes.items()
        if node.package_name == 'panelscale' and node.resource_type in kinds and node.config.enabled %}
        {% set parents = node.depends_on.nodes if node.resource_type == 'test' else [id] %}
        {% do needed.append(id) if parents and not parents | reject('in', upstream) | list %}
    {% endfor %}
    {{ return(needed) }}
{% endmacro %}


{% macro _publishing_node() %}
    {{ return('model.panelscale.' ~ panelscale._dialect().publish_model) }}
{% endmacro %}


{% macro _refuse_partial_run() %}
    {% set left_out = [] %}
    {% for id in panelscale._needed_to_publish() if id not in selected_resources %}
        {% do left_out.append(graph.nodes[id].name) %}
    {% endfor %}
    {% if left_out %}
        {% do panelscale._refuse_publishing(
            'this run leaves out ' ~ (left_out | sort)[:5] | join(', ')
            ~ (' and ' ~ (left_out | length - 5) ~ ' more' if left_out[5:])
        ) %}
    {% endif %}
{% endmacro %}


{% macro _refuse_publishing(reason) %}
    {% do panelscale._refuse(
        'Nothing is published, as ' ~ reason ~ '. The files must come from one whole run: use dbt build with no'
        ~ ' --select or --exclude, or dbt run to go without the tests.'
    ) %}
{% endmacro %}


{# `dbt retry` has no selection to check, but it reuses the table `dates`, which all the others follow. #}
{% macro _refuse_earlier_tables(dates) %}
    {% if execute and not flags.EMPTY and (
        not selected_resources or run_query('select max(build_id) from ' ~ dates)[0][0] != invocation_id
    ) %}
        {% do panelscale._refuse_publishing('it would use tables that an earlier run left') %}
    {% endif %}
    {{ return('') }}
{% endmacro %}


{# Runs after the last read of the input. #}
{% macro _refuse_unsound_build(dates, audit) %}
    {% if not panelscale._is_open() or flags.EMPTY %}
        {{ return('') }}
    {% endif %}
    {% do panelscale._refuse_earlier_tables(dates) %}
    {# `dbt run` skips the test that holds this. #}
    {% if audit and run_query('select 1 from ' ~ audit ~ ' limit 1') %}
        {% do panelscale._refuse('The draft differs from the models, so it is not published. See draft_audit.') %}
    {% endif %}
    {% for source in panelscale._file_sources(panelscale._panel()) %}
        {% set before, now = source.listed, panelscale._list_files(source.listing) %}
        {% for name in (before | list + now | list) if before.get(name) != now.get(name) %}
            {% do panelscale._refuse_changed_input(name) %}
        {% endfor %}
    {% endfor %}
    {{ return('') }}
{% endmacro %}


{% macro _refuse_changed_input(name) %}
    {% do panelscale._refuse(
        'Nothing is published, as the input ' ~ name ~ ' changed during the build. Run it again.'
    ) %}
{% endmacro %}
