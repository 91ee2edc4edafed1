{# The rows of `relation`, which has the input's columns, typed. A retyped column keeps its saved value under the name
   "_saved:<column>". `carried` is further items to select. #}
{% macro _typed_rows(panel, relation, carried) %}
    {% set typed = panelscale._typed_columns(panel.source, panel.roles) %}
    {{ return(panelscale._select(typed + carried, relation ~ ' as saved')) }}
{% endmacro %}


{# The query of joined_panel: `typed` with its side files and added columns. `returns` is the table forward_returns. #}
{% macro _joined_rows(panel, typed, returns=none) %}
    {% set queries = panelscale._with_sides(panel, 'select * from ' ~ typed) %}
    {% do queries.extend(panelscale._adding_queries(panel, queries[-1][0], returns)) %}
    {{ return(panelscale._with(queries, 'select * from ' ~ queries[-1][0])) }}
{% endmacro %}


{# The panel with only the input columns, side files and added columns that `names` are made from. #}
{% macro _narrowed(panel, names) %}
    {% set reads, needed, sides = {}, set([panel.source.symbol, panel.source.date] + names), [] %}
    {% for name, column in panel.added.items() %}
        {% do reads.update({name: column.reads}) %}
    {% endfor %}
    {% for name in names if name in reads %}
        {% do needed.update(panelscale._origins(name, reads)) %}
    {% endfor %}
    {% for side in panel.sides if not needed.isdisjoint(side.attributes) %}
        {% do sides.append(side) %}
    {% endfor %}
    {{ return(dict(
        panel,
        source=dict(panel.source, columns=dict(panel.source.columns | items | selectattr(0, 'in', needed))),
        sides=sides,
        added=dict(panel.added | items | selectattr(0, 'in', needed))
    )) }}
{% endmacro %}


{# The panel, narrowed to what these recipes read. #}
{% macro _narrowed_to(panel, recipes) %}
    {% set steps = recipes | sum(attribute='steps', start=[]) %}
    {% set names = panel.roles | items | selectattr(1, 'eq', 'flag') | map('first') | list
        + recipes | sum(attribute='features', start=[])
        + steps | sum(attribute='groups', start=[]) + steps | sum(attribute='numbers', start=[]) %}
    {{ return(dict(panelscale._narrowed(panel, names), recipes=recipes, steps=steps)) }}
{% endmacro %}


{# The panel, narrowed to the recipes that read earlier rows. #}
{% macro _looking_back(panel) %}
    {% set recipes = [] %}
    {% for recipe in panel.recipes if recipe.steps | selectattr('reach') | list %}
        {% do recipes.append(recipe) %}
    {% endfor %}
    {{ return(panelscale._narrowed_to(panel, recipes)) }}
{% endmacro %}


{# The output, typed as stg_panel is. It has the added columns already. #}
{% macro _staged_output(panel, output) %}
    {% set scaled = panel.scaled | map(attribute='column') | list %}
    {% set carried = panelscale._typed_columns(panelscale._added_source(panel), panel.roles) %}
    {% for column in scaled %}
        {% do carried.append('cast({0} as double) as {0}'.format(column) if panel.output_type == 'float' else column) %}
    {% endfor %}
    {% set queries = panelscale._with_sides(panel, panelscale._typed_rows(panel, output, carried)) %}
    {{ return(panelscale._with(
        queries, panelscale._select(panelscale._quote_all(panel.columns) + scaled, queries[-1][0])
    )) }}
{% endmacro %}


{% macro _with_sides(panel, typed) %}
    {% set queries = [('typed', typed)] %}
    {% for side in panel.sides %}
        {% do queries.extend(panelscale._join_side(panel, side, 'side_' ~ loop.index, queries[-1][0])) %}
    {% endfor %}
    {{ return(queries) }}
{% endmacro %}


{% macro _typed_columns(source, roles) %}
    {% set typed, saved = [], [] %}
    {% for name, kind in source.columns.items() %}
        {% set column = panelscale._quote(name) %}
        {% if name in roles %}
            {% do typed.append(panelscale._typed(column, kind, roles[name], source) ~ ' as ' ~ column) %}
            {% do saved.append('saved.' ~ column ~ ' as ' ~ panelscale._saved(name)) %}
        {% else %}
            {% do typed.append(column) %}
        {% endif %}
    {% endfor %}
    {{ return(typed + saved) }}
{% endmacro %}


{% macro _saved(name) %}
    {{ return(panelscale._quote('_saved:' ~ name)) }}
{% endmacro %}


{# Name -> SQL over _whole_panel() for that column as it was saved. #}
{% macro _saved_columns(panel, names) %}
    {% set columns = {} %}
    {% for name in names %}
        {% do columns.update({name: panelscale._saved(name) if name in panel.roles else panelscale._quote(name)}) %}
    {% endfor %}
    {{ return(columns) }}
{% endmacro %}


{# The panel's file, or the side file, that a column comes from. An added column has none, and gets {}. #}
{% macro _holder(panel, name) %}
    {% for file in [panel.source] + panel.sides if name in file.get('attributes', file.columns) %}
        {{ return(file) }}
    {% endfor %}
    {{ return({}) }}
{% endmacro %}


{# SQL over _whole_panel(): a feature as a number, before NaN and infinities become missing. #}
{% macro _saved_number(panel, feature) %}
    {% set source = panelscale._holder(panel, feature) %}
    {{ return(panelscale._as_number(panelscale._saved(feature), panel.columns[feature], source)) }}
{% endmacro %}
