{# What panelscale/reading is asked to read: `panel`, if it is files, and side_1, side_2 and so on. #}
{% macro _input_requests(settings) %}
    {% set requests = {} %}
    {% if not settings.has_relation %}
        {% set sample = panelscale._project().project_root ~ '/seeds/synthetic_panel.parquet' %}
        {% set path = sample if settings.is_sample else settings.path %}
        {% do requests.update(panel=panelscale._request(settings, dict(settings, path=path), 'panel_path')) %}
    {% endif %}
    {% for side in settings.attributes %}
        {% do requests.update({'side_' ~ loop.index: panelscale._request(settings, side, 'panel_attributes.path')}) %}
    {% endfor %}
    {% do panelscale._refuse_overlap(requests.values() | map(attribute='location'), panelscale._output_dir(settings)) %}
    {{ return(requests) }}
{% endmacro %}


{% macro _request(settings, input, setting) %}
    {% set is_side = setting != 'panel_path' %}
    {{ return({
        'setting': setting,
        'path': input.path | string,
        'location': panelscale._absolute(input.path).rstrip('/'),
        'symbol': settings.symbol | string,
        'date': input.date,
        'is_wide': input.wide,
        'is_side': is_side,
        'csv_options': input.csv_options,
        'timezone': settings.timezone,
        'bound_to_their_date': panelscale._bound_to_their_date(settings, panelscale._reads_of_columns(settings))
            if is_side and input.wide else [],
        'indexed': ([] if is_side else panelscale._indexed_names(settings)) if settings.is_monthly else none,
    }) }}
{% endmacro %}


{# The source that the model read_input made of a request. None where a command only compiles, and can't know it. #}
{% macro _read_source(name, request) %}
    {% set table = panelscale._built_model('read_input') if target.type == 'duckdb' %}
    {% set read = table and run_query(
        'select description_json from ' ~ table.render() ~ ' where input = ' ~ panelscale._text(name)
    ) %}
    {% set source = fromjson(read[0][0]) if read else {} %}
    {% if source.get('request') == request %}
        {{ return(source) }}
    {% endif %}

    {% set is_plain = request.location.endswith('.parquet') and not request.is_wide and not request.date.is_added %}
    {% if target.type == 'spark' or is_plain %}
        {% set is_sample = name == 'panel' and panelscale._settings().is_sample %}
        {{ return(panelscale._open_files(
            panelscale._literal_path(request.path) if is_sample else request.path, request.setting
        )) }}
    {% elif flags.WHICH in ['build', 'run', 'test', 'show', 'run-operation'] %}
        {% do panelscale._refuse(
            request.location ~ ' has not been read with these settings. Run dbt build, or select read_input too.'
        ) %}
    {% endif %}
    {{ return(none) }}
{% endmacro %}
