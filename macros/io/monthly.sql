{# A query of each row's date and hash. `keys` is panel_keys, and `returns` is as for _joined_rows.
   panel_columns need no hash, as they follow from the rest of the row and from their SQL. #}
{% macro _row_fingerprints(panel, keys, returns) %}
    {% set labels = dict(panel.added | items | rejectattr('1.sql')) %}
    {% set names = panel.sides | map(attribute='attributes') | map('list') | sum(start=[]) + labels | list %}
    {% set joined = panelscale._saved_columns(panel, names).values() | list %}
    {% set hash = panelscale._row_hash(['_saved_hash'] + joined) if joined else '_saved_hash' %}
    {{ return(panelscale._select(
        [panel.date ~ ' as trade_date', hash ~ ' as hash'],
        panelscale._bracketed(panelscale._joined_rows(dict(panel, added=labels), keys, returns))
    )) }}
{% endmacro %}


{# All that shapes the output besides the rows. The SQL stands in for the version of panelscale. #}
{% macro _settings_fingerprint(panel, rows) %}
    {% set types = run_query('describe select * from ' ~ rows).columns[:2] | map('list') | list %}
    {{ return(local_md5([
        panelscale._recipe_cells(panel, 'stg_panel', 'scaler_parameters'),
        panel.recipes | map(attribute='text') | list,
        panel.windows, types, panel.source.zone, panel.source.get('arrow_schema'),
        ([panel.source] + panel.sides) | map(attribute='decimal_separator', default='') | list,
        panel.output_columns, panel.output_type, panel.added,
    ] | string)) }}
{% endmacro %}


{# The most rows that one step looks back, and the most steps of one recipe that do. #}
{% macro _reach(panel) %}
    {% set rows, depths = [0], [0] %}
    {% for recipe in panel.recipes %}
        {% set reaches = recipe.steps | map(attribute='reach') | select | list %}
        {% do rows.extend(reaches) %}
        {% do depths.append(reaches | length) %}
    {% endfor %}
    {{ return({'rows': rows | max, 'depth': depths | max}) }}
{% endmacro %}


{# A query for a hash of what fitted steps learn from. Refitting can change a parameter's last digit,
   so it is the training rows that are hashed, unless the parameters come from a file. #}
{% macro _training_fingerprint(panel, parameters) %}
    {% if not panel.recipes | selectattr('is_fitted') | list %}
        {{ return('select 0') }}
    {% elif not panel.learns %}
        {{ return('select sum(hash(saved)) from (from ' ~ parameters ~ ') as saved') }}
    {% endif %}
    {% set is_training = [] %}
    {% for window in panel.windows %}
        {% set test = panelscale._until_end if panelscale._reach(panel).rows else panelscale._within %}
        {% do is_training.append(test('trade_date', window)) %}
    {% endfor %}
    {% set purged = ', (select sum(hash(fold, symbol, trade_date)) from ' ~ panel.purged ~ ')' if panel.purged %}
    {{ return('select concat(sum(fingerprint)' ~ purged ~ ') from dates where ' ~ is_training | join(' or ')) }}
{% endmacro %}
