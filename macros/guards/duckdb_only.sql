{% macro _refuse_duckdb_only() %}
    {% for feature, is_used in {
        'The step fill_em': panelscale._has_em() and not panelscale._is_requested('imputation_error'),
        'panel_layout: monthly': panelscale._var('panel_layout') == 'monthly',
        'panel_label': panelscale._has_label(),
        'panel_reports': panelscale._var('panel_reports'),
    }.items() if is_used %}
        {% do panelscale._needs_duckdb(feature) %}
    {% endfor %}
{% endmacro %}


{% macro _needs_duckdb(feature) %}
    {% if target.type != 'duckdb' %}
        {% do panelscale._refuse(
            feature ~ ' works on DuckDB only. Leave it out, or run without --target ' ~ target.name ~ '.'
        ) %}
    {% endif %}
{% endmacro %}
