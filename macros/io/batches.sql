{# What panelscale/batches.py reads of the panel: SQL for the `saved` columns of the output, the `keys` of the cells,
   and each feature's `values`, which may still be NaN or outside the universe. `fold` is as for _cell_keys. #}
{% macro _batch_columns(panel, fold=none, needs_symbol=false) %}
    {% set saved, values = panelscale._saved_columns(panel, panel.output_columns), {} %}
    {% for name in panel.features %}
        {% set is_float = panel.columns[name] == 'float' %}
        {% do values.update({name: panelscale._saved(name) if is_float else panelscale._saved_number(panel, name)}) %}
    {% endfor %}
    {% set keys = panelscale._cell_keys(panel, panel.steps, fold) %}
    {% do keys.pop('symbol') if not (needs_symbol or panel.steps | selectattr('reach') | list) %}
    {{ return({'saved': saved, 'keys': keys, 'values': values}) }}
{% endmacro %}


{# What follows FROM, for the rows that meet `condition`, in date order and with the columns `added`. `rows` is
   _whole_panel(). If `typed`, which is base_panel, gives its rows in that order, they need no sort. A join loses the
   order, so what it brings is sorted on its own and set beside them. #}
{% macro _rows_by_date(panel, rows, typed, condition, added) %}
    {% set items, where = panelscale._aliased(added), '\nwhere ' ~ condition %}
    {% if not typed %}
        {{ return('(' ~ panelscale._select(['*'] + items, rows ~ where) ~ ')\norder by ' ~ panel.date ~ ', _row') }}
    {% elif rows == typed and not (added and panel.purged) %}
        {{ return('(' ~ panelscale._select(['*'] + items, rows ~ where) ~ ')') }}
    {% endif %}
    {% for name in panel.columns if name not in panel.source.columns %}
        {% do items.extend([panelscale._quote(name)] + ([panelscale._saved(name)] if name in panel.roles else [])) %}
    {% endfor %}
    {% set joined = panelscale._select(['_row as _copy'] + items, rows ~ where ~ '\norder by _row') %}
    {{ return(
        '(select * from ' ~ typed ~ where ~ ')\npositional join (' ~ joined ~ ')'
        ~ "\nwhere case when _row = _copy then true else error('panelscale: the input changed while it was read') end"
    ) }}
{% endmacro %}
