{% macro _closing_line(results) %}
    {% set is_on = panelscale._settings().is_on %}
    {% do config(enabled=is_on) %}
    {% set dates = ref('panelscale', 'panel_dates') if is_on %}
    {% if execute and not flags.EMPTY %}
        {% for result in results
            if result.node.unique_id == 'model.panelscale.ml_dataset_scaled' and result.status == 'success' %}
            {% set panel = panelscale._panel() %}
            {% set size = run_query('select sum(row_count), count(*) from ' ~ dates)[0] %}
            {% do log(
                'panelscale: scaled ' ~ panel.features | length ~ ' features by '
                    ~ panel.recipes | map(attribute='name') | join(', ')
                ~ ' over {:,} rows and {:,} dates'.format(size[0] | int, size[1])
                ~ (' of the synthetic sample' if panel.source.is_sample else '')
                ~ '. Wrote ' ~ panel.output_dir ~ '/' ~ panelscale._dataset_name() ~ ' and scaling_report.csv.',
                true
            ) %}
        {% endfor %}
    {% endif %}
    {{ return('') }}
{% endmacro %}
