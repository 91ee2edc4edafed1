{% macro unscale(relation, column, scaled_feature) %}
    {% set dependencies = panelscale._recipe_dependencies() ~ ref('panelscale', 'base_panel') %}
    {% if not execute %}
        {{ return('select 1') }}
    {% endif %}
    {% set panel = panelscale._panel() %}
    {% do panelscale._refuse_unknown(
        [scaled_feature], panel.scaled | map(attribute='name') | list, 'unscale: no recipe makes the column'
    ) %}
    {% set scaled = panel.scaled | selectattr('name', 'eq', scaled_feature) | first %}
    {% for step in scaled.recipe.steps if not step.inverse %}
        {% do panelscale._refuse(step.where ~ ' loses information, so ' ~ scaled_feature ~ ' has no inverse.') %}
    {% endfor %}

    {% set given = panelscale._given_keys(relation, panel, scaled.recipe) %}
    {% set rows = panelscale._rows_with_given(relation, given, panel, scaled) %}
    {% set applied = panelscale._apply_recipes([dict(scaled.recipe, features=[scaled.feature])], rows) %}
    {% set walk = namespace(sql='cast(given.' ~ panelscale._quote(column) ~ ' as double)') %}
    {% for node in applied.plan.nodes | reverse %}
        {% set names = {} %}
        {% for name, sql in node.names[scaled.feature].items() %}
            {% do names.update({name: sql if name in node.step.placeholders else 'known.' ~ sql}) %}
        {% endfor %}
        {% set walk.sql = '(' ~ node.step.inverse.format(**dict(names, y=walk.sql)) ~ ')' %}
    {% endfor %}
    {{ return(panelscale._with(applied.queries, panelscale._select(
        ['given.*', panelscale._finite(walk.sql) ~ ' as ' ~ panelscale._quote(column ~ '_unscaled')],
        '(select * from ' ~ relation ~ ') as given\nleft join ' ~ applied.last ~ ' as known'
        ~ '\n    on ' ~ given[panel.symbol] ~ ' = known.' ~ panel.symbol ~ ' and ' ~ given[panel.date] ~ ' = known.'
        ~ panel.date
    ))) }}
{% endmacro %}


{# Key or group column of the panel -> SQL that reads it from the relation `given`, as staging would. #}
{% macro _given_keys(relation, panel, recipe) %}
    {% set kinds = panelscale._column_kinds(relation) %}
    {% set keys = {} %}
    {% for name in [panel.source.symbol, panel.source.date]
        + recipe.steps | sum(attribute='groups', start=[]) | select('in', kinds) | list %}
        {% set found = panelscale._find_column(name, kinds, 'unscale') %}
        {% set sql = panelscale._typed(
            'given.' ~ panelscale._quote(found), kinds[found], panel.roles[name], panel.source
        ) %}
        {% do keys.update({panelscale._quote(name): sql}) %}
    {% endfor %}
    {{ return(keys) }}
{% endmacro %}


{# The panel, plus an empty row for each given key that it lacks: fitted parameters cover those too.
   A rolling window counts rows, so it gets none. #}
{% macro _rows_with_given(relation, given, panel, scaled) %}
    {% set base = ref('panelscale', 'base_panel') %}
    {% if 'window' in scaled.recipe.steps | map(attribute='scope') %}
        {{ return(base) }}
    {% endif %}
    {% set names = scaled.recipe.steps | sum(
        attribute='groups', start=[panel.source.symbol, panel.source.date, scaled.feature]
    ) %}
    {% set columns, extra = [panel.universe] | select | list, ['null'] if panel.universe else [] %}
    {% for name in names | unique(case_sensitive=true) %}
        {% do columns.append(panelscale._quote(name)) %}
        {% do extra.append(given.get(columns[-1], 'null')) %}
    {% endfor %}
    {{ return(
        '(\nselect ' ~ columns | join(', ') ~ ' from ' ~ base ~ '\nunion all\nselect distinct ' ~ extra | join(', ')
        ~ ' from (select * from ' ~ relation ~ ') as given\nwhere not exists (select 1 from (select * from ' ~ base
        ~ ') as known where '
        ~ given[panel.symbol] ~ ' = known.' ~ panel.symbol ~ ' and ' ~ given[panel.date] ~ ' = known.' ~ panel.date
        ~ ')\n) as all_keys'
    ) }}
{% endmacro %}
