{# The settings, checked against the input and resolved to its columns. Every model starts from this. #}
{% macro _panel() %}
    {# graph is the one object that all of a run's nodes share, so the input is inspected once. #}
    {% if execute and graph.get('panelscale', {}).get('invocation') != invocation_id %}
        {% do graph.update(panelscale={'invocation': invocation_id, 'panel': panelscale._open_panel()}) %}
    {% endif %}
    {{ return(execute and graph.panelscale.panel or {
        'source': {}, 'features': [], 'recipes': [], 'steps': [], 'scaled': [], 'windows': [], 'folds': [],
        'judged': [], 'labels': {},
    }) }}
{% endmacro %}


{# False while dbt parses, and while it compiles for an input whose columns only a build can find. #}
{% macro _is_open() %}
    {{ return('columns' in panelscale._panel()) }}
{% endmacro %}


{% macro _open_panel() %}
    {% set settings = panelscale._settings() %}
    {% do panelscale._refuse_spark_settings() if settings.is_spark %}
    {% set read = {} %}
    {% for name, request in panelscale._input_requests(settings).items() %}
        {% do read.update({name: panelscale._read_source(name, request)}) %}
    {% endfor %}
    {% if none in read.values() %}
        {% do log('panelscale: the input has not been read, so the models compile without its columns.', true) %}
        {{ return(none) }}
    {% endif %}
    {% set parameters = none if settings.parameters is none else panelscale._open_parameters(settings.parameters) %}
    {% set panel = panelscale._checked_panel(settings, read, parameters) %}
    {{ return(dict(panel, output_dir=panelscale._output_dir(settings))) }}
{% endmacro %}


{# `read` has a source for each name of _input_requests, and `parameters` is the source of saved ones, or none. #}
{% macro _checked_panel(settings, read, parameters) %}
    {% set source = panelscale._open_input(settings, read.get('panel')) %}
    {% set sides, reads = panelscale._open_sides(settings, source, read), panelscale._reads_of_columns(settings) %}
    {% set panel = panelscale._describe_panel(settings, source, sides, reads) %}
    {% do panelscale._refuse_reserved_names(panel.columns) %}
    {% do panelscale._refuse_bad_formulas(panel.steps) %}
    {% do panel.update(
        bound_to_their_date=panelscale._bound_to_their_date(settings, reads),
        roles=dict(panelscale._roles_of_read_columns(panel, reads), **panel.roles)
    ) %}
    {% for each in [source] + sides %}
        {% do panelscale._refuse_ambiguous_columns(each, panel.roles) %}
    {% endfor %}
    {% do panel.update(columns=panelscale._kinds_with_added(panel), parameters=parameters) %}
    {% do panel.update(windows=panelscale._saved_windows(panel)) if parameters %}
    {{ return(panel) }}
{% endmacro %}


{% macro _output_dir(settings) %}
    {% set is_default_sample = settings.is_sample and 'output_dir' not in settings.given %}
    {{ return(panelscale._absolute('data/sample' if is_default_sample else settings.output_dir).rstrip('/')) }}
{% endmacro %}


{# The sources that are files. #}
{% macro _file_sources(panel) %}
    {{ return(([panel.source] + panel.get('sides', []) + [panel.parameters]) | select | selectattr('listing') | list) }}
{% endmacro %}


{# The model that has all the panel's columns, with their saved values. #}
{% macro _whole_panel() %}
    {{ return(ref('panelscale', 'joined_panel' if panelscale._settings().has_joins else 'base_panel')) }}
{% endmacro %}


{# The table of fitted parameters, or none. #}
{% macro _parameters() %}
    {{ return(ref('panelscale', 'scaler_parameters') if panelscale._settings().has_training else none) }}
{% endmacro %}


{# The panel, for what writes or fits folds: with the table purged_rows, if it has one. #}
{% macro _purged_panel() %}
    {% set purged = ref('panelscale', 'purged_rows').render() if panelscale._settings().has_purge else none %}
    {{ return(dict(panelscale._panel(), purged=purged)) }}
{% endmacro %}


{# The project must compile before any build, when there is no table to ask. #}
{% macro _is_built(relation) %}
    {{ return(panelscale._is_open() and load_relation(relation) is not none) }}
{% endmacro %}


{# One of the project's models, for a macro that must not depend on it. None before it is built. #}
{% macro _built_model(name) %}
    {% set node = graph.nodes['model.panelscale.' ~ name] %}
    {{ return(adapter.get_relation(node.database, node.schema, node.alias)) }}
{% endmacro %}
