{# The columns that the build adds to the input: those of panel_columns, and the labels of panel_returns. #}

{% macro _added_settings(settings) %}
    {% set columns = panelscale._option_value(settings.columns, {'kind': 'named_sql'}, 'panel_columns') %}
    {% if settings.returns is none %}
        {{ return({'columns': columns}) }}
    {% endif %}
    {% set given, dates = settings.returns, {'kind': 'integer', 'between': [1, 100000]} %}
    {% do panelscale._refuse_unknown(given, ['price', 'horizons', 'delay'], 'panel_returns has the unknown key') %}
    {% if not given.price or given.get('horizons') in [none, []] %}
        {% do panelscale._refuse('panel_returns needs a price and horizons, as in {price: close, horizons: [1, 5]}.') %}
    {% endif %}
    {% set returns = panelscale._options(
        given, {'price': {'kind': 'column'}, 'delay': dict(dates, default=1, between=[0, 100000])}, 'panel_returns'
    ) %}
    {% set horizons = {} %}
    {% for each in panelscale._listed(given.horizons) %}
        {% set horizon = panelscale._option_value(each, dates, 'panel_returns: a horizon') %}
        {% do horizons.update({'forward_return_' ~ horizon: horizon}) %}
    {% endfor %}
    {{ return({'columns': columns, 'returns': dict(returns, horizons=horizons)}) }}
{% endmacro %}


{# Each added column, as name -> {sql, reads, depth}. `reads` has the names that the SQL of each of panel_columns has.
   A column reads only the input's `columns` and those of a lesser depth. A forward return has no SQL. #}
{% macro _order_added(settings, reads, columns) %}
    {% set names = settings.columns | list + (settings.returns.horizons | list if settings.returns else []) %}
    {% set known, waiting, added = columns | list, {}, {} %}
    {% for name in names %}
        {% if name | lower in known | map('lower') %}
            {% do panelscale._refuse(
                ('panel_columns' if loop.index <= settings.columns | length else 'panel_returns')
                ~ ' would add the column "' ~ name ~ '", which is there already. Rename one.'
            ) %}
        {% endif %}
        {% do known.append(name) %}
    {% endfor %}
    {% for name in names %}
        {% set sql, found = settings.columns.get(name), [] %}
        {% for read in (reads[name] if sql else [settings.returns.price]) %}
            {% set where = 'panel_columns: ' ~ name if sql else 'panel_returns' %}
            {% do found.append(panelscale._find_column(read, known, where)) %}
        {% endfor %}
        {% do waiting.update({name: {'sql': sql, 'reads': found}}) %}
    {% endfor %}

    {% for depth in range(1, names | length + 1) if waiting %}
        {% set before = set(waiting) %}
        {% for name in waiting | list if before.isdisjoint(waiting[name].reads) %}
            {% do added.update({name: dict(waiting.pop(name), depth=depth)}) %}
        {% endfor %}
    {% endfor %}
    {% if waiting %}
        {% do panelscale._refuse('panel_columns goes round in a circle, among ' ~ waiting | join(', ') ~ '.') %}
    {% endif %}
    {{ return(dict({}.fromkeys(names), **added)) }}
{% endmacro %}


{# `name`, and all that it is made from. `reads` maps a column to those that it reads. #}
{% macro _origins(name, reads) %}
    {% set found = [name] %}
    {% for each in found %}
        {% do found.extend(reads.get(each, []) | reject('in', found) | list) %}
    {% endfor %}
    {{ return(found) }}
{% endmacro %}


{# The same map for _origins, in folded names, as the settings' own may be spelled otherwise than the columns. #}
{% macro _folded_reads(reads) %}
    {% set folded = {} %}
    {% for name, read in reads.items() %}
        {% do folded.setdefault(panelscale._folded(name), []).extend(panelscale._all_folded(read)) %}
    {% endfor %}
    {{ return(folded) }}
{% endmacro %}
