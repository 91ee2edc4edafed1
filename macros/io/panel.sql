{# The settings, checked against the input and resolved to its columns. Every model starts from this. #}
{% macro _panel() %}
    {% if not execute %}
        {{ return({
            'source': {}, 'features': [], 'recipes': [], 'steps': [], 'scaled': [], 'windows': [], 'folds': []
        }) }}
    {% endif %}
    {# graph is the one object that all of a run's nodes share, so the input is inspected once. #}
    {% if graph.get('panelscale', {}).get('invocation') != invocation_id %}
        {% do graph.update(panelscale={'invocation': invocation_id, 'panel': panelscale._open_panel()}) %}
    {% endif %}
    {{ return(graph.panelscale.panel) }}
{% endmacro %}


{% macro _open_panel() %}
    {% set settings = panelscale._settings() %}
    {% do panelscale._refuse_spark_settings() if settings.is_spark %}
    {% set source = panelscale._open_input(settings) %}
    {% set panel = panelscale._describe_panel(settings, source, panelscale._open_attributes(settings, source)) %}
    {% set is_sample = source.is_sample and 'output_dir' not in settings.given %}
    {% set output_dir = panelscale._absolute('data/sample' if is_sample else settings.output_dir) %}
    {% set parameters = none if settings.parameters is none else panelscale._open_parameters(settings.parameters) %}
    {% do panel.update(
        output_dir=output_dir.rstrip('/'),
        parameters=parameters,
        inputs=[source, panel.side, parameters] | select | selectattr('listing') | list
    ) %}
    {% do panelscale._refuse_overlap(panel) %}
    {% do panel.update(windows=panelscale._saved_windows(panel)) if parameters %}
    {{ return(panel) }}
{% endmacro %}


{# The table of fitted parameters, or none. #}
{% macro _parameters() %}
    {{ return(ref('panelscale', 'scaler_parameters') if panelscale._settings().has_training else none) }}
{% endmacro %}


{# The project must compile before any build, when there is no table to ask. #}
{% macro _is_built(relation) %}
    {{ return(execute and load_relation(relation) is not none) }}
{% endmacro %}
