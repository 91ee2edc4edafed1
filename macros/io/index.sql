{# In the monthly layout, panelscale/reading/index.py keeps a narrow table of all the input's rows. What has to see
   every row reads that, and so opens no file. #}

{% macro _index_name() %}
    {{ return('read_input_index') }}
{% endmacro %}


{# The columns, folded, that the checks and the forward returns read even if they are numbers. #}
{% macro _indexed_names(settings) %}
    {% set names = [settings.symbol, settings.date.name, settings.universe] | select | list %}
    {% if settings.returns %}
        {% set reads = panelscale._folded_reads(panelscale._reads_of_columns(settings)) %}
        {% do names.extend(panelscale._origins(panelscale._folded(settings.returns.price), reads)) %}
    {% endif %}
    {{ return(panelscale._all_folded(names)) }}
{% endmacro %}


{# A query that a condition on file_index may follow. `stamps` has a number for each file. #}
{% macro _index_rows(source, names, stamps) %}
    {{ return(panelscale._select(panelscale._quote_all(names) + [
        source.row_number ~ ' as _row',
        panelscale._row_hash(panelscale._quote_all(source.columns)) ~ ' as _saved_hash',
        'cast(' ~ stamps ~ ' as bigint[])[cast(file_index as bigint) + 1] as _file_stamp',
    ], source.relation)) }}
{% endmacro %}


{% macro _row_hash(columns) %}
    {# One round leaves too little of each column in a sum of hashes. #}
    {{ return('hash(hash(' ~ columns | join(', ') ~ '))') }}
{% endmacro %}


{# The cheapest relation that has a source's keys and text columns, as they were saved. #}
{% macro _saved_keys(source) %}
    {{ return((source.get('index') or source).relation) }}
{% endmacro %}


{# The cheapest model that has those columns typed, and the ones that a price is made from. #}
{% macro _typed_keys() %}
    {{ return(ref('panelscale', 'panel_keys' if panelscale._settings().is_monthly else 'base_panel')) }}
{% endmacro %}


{# SQL over base_panel that leaves unopened each file outside these two values of _row. #}
{% macro _in_files_of(first_row, last_row) %}
    {% set rows = panelscale._rows_per_file() %}
    {{ return('_file_place between ' ~ (first_row | int // rows) ~ ' and ' ~ (last_row | int // rows)) }}
{% endmacro %}
