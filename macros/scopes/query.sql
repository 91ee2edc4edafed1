{# The recipes applied to `rows`, which has base_panel's columns.
   Returns {queries, last, columns}: the queries for _with, the name of the last, and scaled name -> SQL.

   keep      columns to pass through beside the keys
   fold      SQL for the fold whose parameters scale a row; by default the newest that the row may see
   by_fold   `rows` holds one copy of the panel per fold, told apart by _copy
   grouped   group and join, in place of window functions: faster, but for a batch that fits in memory
   history   the rows that earlier batches left for rolling steps #}
{% macro _apply_recipes(
    recipes, rows, keep=[], fold=none, by_fold=false, grouped=false, history=none, parameters=none
) %}
    {% set panel = panelscale._panel() %}
    {% set copies = ['_copy'] if by_fold else [] %}
    {% set plan = panelscale._plan(recipes) %}
    {% set context = {
        'section': copies + [panel.date], 'series': copies + [panel.symbol], 'date': panel.date, 'symbol': panel.symbol,
        'universe': panel.universe, 'grouped': grouped, 'history': history,
            'carried': panelscale._carried_columns(plan),
        'parameters': parameters, 'by_fold': by_fold,
    } %}
    {% set inputs = panelscale._step_inputs(panel, recipes, rows, keep, fold) %}
    {% set queries = panelscale._render(plan.nodes, context, inputs) %}

    {% set columns = {} %}
    {% for recipe in recipes %}
        {% for feature in recipe.features %}
            {% set node = plan.last[recipe.name] %}
            {% do columns.update({
                feature ~ '_' ~ recipe.name: node.outputs[feature] if node else panelscale._quote(feature)
            }) %}
        {% endfor %}
    {% endfor %}
    {{ return({
        'queries': queries, 'last': queries[-1][0], 'columns': columns, 'plan': plan, 'carried': context.carried
    }) }}
{% endmacro %}


{# dbt must see a model's refs before any recipe can be read. #}
{% macro _recipe_dependencies(with_em=true) %}
    {{ return([
        ref('panelscale', 'panel_dates'),
        ref('panelscale', 'scaler_parameters') if panelscale._has_training(),
        ref('panelscale', 'em_filled') if with_em and panelscale._has_em(),
    ] | select | join(', ')) }}
{% endmacro %}


{# Just the columns that the steps read. #}
{% macro _step_inputs(panel, recipes, rows, keep, fold) %}
    {% set steps = recipes | sum(attribute='steps', start=[]) %}
    {% set columns = {panel.symbol: none, panel.date: none} %}
    {% for column in keep + [panel.universe] if column %}
        {% do columns.update({column: none}) %}
    {% endfor %}
    {% for name in steps | sum(attribute='groups', start=[]) + steps | sum(attribute='numbers', start=[]) %}
        {% do columns.update({panelscale._quote(name): none}) %}
    {% endfor %}
    {% for name in recipes | sum(attribute='features', start=[]) | unique(case_sensitive=true) %}
        {% set column = panelscale._quote(name) %}
        {% do columns.update({column: panel.universe and panelscale._in_universe(column, panel.universe)}) %}
    {% endfor %}
    {% if fold or 'fit' in steps | map(attribute='scope') %}
        {% do columns.update(_fold=fold or panelscale._fold_in_force(panel)) %}
    {% endif %}

    {% set join = '' %}
    {% if 'window' in steps | map(attribute='scope') %}
        {% do columns.update(_date_number=none) %}
        {% set join = '\ninner join (select trade_date as _date, date_number as _date_number from '
            ~ ref('panelscale', 'panel_dates') ~ ') as dates\n    on ' ~ panel.date ~ ' = _date' %}
    {% endif %}
    {% set selected = [] %}
    {% for column, sql in columns.items() %}
        {% do selected.append(sql ~ ' as ' ~ column if sql else column) %}
    {% endfor %}
    {{ return(panelscale._select(selected, rows ~ join)) }}
{% endmacro %}


{# "sql as name" for each scaled column of the panel, given the result of _apply_recipes. #}
{% macro _output_columns(applied) %}
    {% set columns = [] %}
    {% for scaled in panelscale._panel().scaled %}
        {% do columns.append('cast(' ~ applied.columns[scaled.name] ~ ' as double) as ' ~ scaled.column) %}
    {% endfor %}
    {{ return(columns) }}
{% endmacro %}


{# The select list of scaled_zscore and its siblings: one step over each feature, as window functions. #}
{% macro _window_columns(name) %}
    {% set panel = panelscale._panel() %}
    {% set columns = [panel.symbol, panel.date] %}
    {% set step = panelscale._parse_step(name, name) if execute %}
    {% for feature in panel.features %}
        {% set x = panelscale._in_universe(panelscale._quote(feature), panel.universe) %}
        {% do columns.append(
            panelscale._inline(step, x, {'section': [panel.date]}) ~ ' as ' ~ panelscale._quote(feature ~ '_' ~ name)
        ) %}
    {% endfor %}
    {{ return(panelscale._indent(columns | join(',\n'))) }}
{% endmacro %}
