{# No output may be a file that the input's path or glob matches, now or on the next build. #}
{% macro _refuse_overlap(locations, output_dir) %}
    {% for location in locations %}
        {% set pattern = modules.re.escape(panelscale._normal_path(location)) %}
        {% set pattern = pattern.replace('\\*\\*/', '(.*/)?').replace('\\*\\*', '.*')
            .replace('\\*', '[^/]*').replace('\\?', '[^/]') %}
        {% set pattern = modules.re.sub('\\\\\\[[^/]+?\\\\\\]', '(\\g<0>|[^/])', pattern) %}
        {% for name in panelscale._output_names() %}
            {% set output = panelscale._normal_path(output_dir ~ '/' ~ name) %}
            {% if modules.re.fullmatch(pattern ~ '(/.*)?', output)
                or panelscale._normal_path(location).startswith(output ~ '/') %}
                {% do panelscale._refuse(
                    'The output ' ~ output ~ ' would match the input ' ~ location
                    ~ '. Set panel_output_dir to a folder outside the input, or narrow the input\'s path.'
                ) %}
            {% endif %}
        {% endfor %}
    {% endfor %}
{% endmacro %}


{% macro _output_names() %}
    {{ return([
        'ml_dataset_scaled.parquet', 'ml_dataset_scaled/panel_month=2025-01/data.parquet', 'ml_dataset_folds.parquet',
        'scaler_parameters.parquet', 'scaling_report.csv', 'panelscale.sql', 'build.json',
        'previous/scaler_parameters-1.parquet',
    ]) }}
{% endmacro %}


{% macro _normal_path(path) %}
    {% set parts = [] %}
    {% for part in path.replace('\\', '/').split('/') if part != '.' %}
        {% if part == '..' and parts and parts[-1] != '..' %}
            {% do parts.pop() %}
        {% elif part or loop.first %}
            {% do parts.append(part) %}
        {% endif %}
    {% endfor %}
    {{ return(parts | join('/')) }}
{% endmacro %}
