{# The side files of panel_attributes, each with its `attributes`: the columns that it adds to the panel. #}
{% macro _open_sides(settings, source, read) %}
    {% set sides, holders = [], {}.fromkeys(source.columns | map('lower'), 'The panel') %}
    {% for given in settings.attributes %}
        {% set side = panelscale._open_side(settings, given, source, read['side_' ~ loop.index]) %}
        {% for name in side.attributes %}
            {% do panelscale._refuse(
                holders[name | lower] ~ ' and ' ~ side.pattern ~ ' both have the column "' ~ name ~ '".'
                ~ ' Drop or rename one.'
            ) if name | lower in holders %}
        {% endfor %}
        {% do holders.update({}.fromkeys(side.attributes | map('lower'), side.pattern)) %}
        {% do sides.append(side) %}
    {% endfor %}
    {% do source.update(has_instants=panelscale._has_instants(source)) if sides | selectattr('date') | list %}
    {{ return(sides) }}
{% endmacro %}


{% macro _open_side(settings, given, source, side) %}
    {% set is_dated = not given.date.is_optional or given.date.name | lower in side.columns | map('lower') %}
    {% if not is_dated and not given.static %}
        {% do panelscale._refuse(
            'panel_attributes has no date column in ' ~ side.pattern ~ ', and today\'s values applied to past dates are'
            ~ ' look-ahead. Name the column that says when each row became known, as in {date: effective_date}, or use'
            ~ ' {date: {from: filename}}, or write static: true if the values never change.'
        ) %}
    {% elif given.wide and given.max_age is not none and side.files[1:] %}
        {% do panelscale._refuse(
            'panel_attributes: the wide files of ' ~ side.pattern ~ ' each have dates of their own, so max_age'
            ~ ' needs them as separate entries of the list.'
        ) %}
    {% endif %}
    {% set found = {'keep': []} %}
    {% for key, name in [('symbol', source.symbol), ('date', is_dated and given.date.name), ('period', given.period)] %}
        {% do found.update({key: panelscale._side_column(name, key, side) if name else none}) %}
    {% endfor %}
    {% for name in given.keep | unique %}
        {% do found.keep.append(panelscale._side_column(name, 'keep', side)) %}
    {% endfor %}
    {% do side.update(found, max_age=given.max_age, attributes={}) %}
    {% if side.period and side.period == side.date %}
        {% do panelscale._refuse(
            'panel_attributes has "' ~ side.date ~ '" as both date and period, but a report comes out after its period'
            ~ ' ends. Name the day that it was announced as date.'
        ) %}
    {% endif %}
    {% for name, kind in side.columns.items()
        if name in side.keep or name not in [side.symbol, side.date, side.period, '__index_level_0__'] %}
        {% do side.attributes.update({name: kind}) %}
    {% endfor %}
    {% do side.update(has_instants=panelscale._has_instants(side)) if side.date %}
    {% set zone = source.zone or panelscale._zone(settings, side) %}
    {{ return(dict(side, zone=zone, day_place=panelscale._day_place(side))) }}
{% endmacro %}


{% macro _side_column(name, key, side) %}
    {{ return(panelscale._find_column(name, side.columns, 'panel_attributes: ' ~ key, holder=side.pattern)) }}
{% endmacro %}
