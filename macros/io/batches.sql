{# What panelscale/batches.py reads of base_panel: SQL for the `saved` columns of the output, the `keys` of the cells,
   and each feature's `values` and `non_finite` flags. `fold` is as for _cell_keys. #}
{% macro _batch_columns(panel, fold=none) %}
    {% set saved, values, flags = {}, {}, {} %}
    {% for name, column in panelscale._saved_columns(panel).items() %}
        {% do saved.update({name: panelscale._quote(column)}) %}
    {% endfor %}
    {% for feature in panel.features %}
        {% do values.update({feature: panelscale._in_universe(panelscale._quote(feature), panel.universe)}) %}
        {% do flags.update({feature: panelscale._is_non_finite(panel, feature)}) %}
    {% endfor %}
    {{ return({
        'saved': saved, 'keys': panelscale._cell_keys(panel, panel.steps, fold), 'values': values, 'non_finite': flags
    }) }}
{% endmacro %}
