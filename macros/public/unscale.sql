{% macro unscale(relation, column, scaled_feature) %}
    {% set stg_panel, parameters = ref('panelscale', 'stg_panel'), panelscale._parameters() %}
    {% if not panelscale._is_open() %}
        {{ return('select 1') }}
    {% endif %}
    {% set panel = panelscale._panel() %}
    {% do panelscale._refuse_unknown(
        [scaled_feature], panel.scaled | map(attribute='name') | list, 'unscale: no recipe makes the column'
    ) %}
    {% set scaled = panel.scaled | selectattr('name', 'eq', scaled_feature) | first %}
    {% set recipe = dict(panel.recipes | selectattr('name', 'eq', scaled.recipe) | first, features=[scaled.feature]) %}
    {% for step in recipe.steps if not step.inverse %}
        {% do panelscale._refuse(step.where ~ ' loses information, so ' ~ scaled_feature ~ ' has no inverse.') %}
    {% endfor %}

    {% set given = panelscale._given_keys(relation, panel, recipe) %}
    {% set known = panelscale._scale_cells(
        panel, [recipe], panelscale._rows_with_given(stg_panel, relation, given, panel, recipe),
        panelscale._window_context(panel, parameters), keep=panelscale._for_inverse
    ) %}
    {% set joined = panelscale._select(
        [
            panelscale._dialect().whole_row.format('given') ~ ' as given_row',
            'cast(given.' ~ panelscale._quote(column) ~ ' as double) as y',
            'known.*',
        ],
        '(select * from ' ~ relation ~ ') as given\nleft join ' ~ known.last ~ ' as known'
        ~ '\n    on ' ~ given[panel.symbol] ~ ' = known.symbol and ' ~ given[panel.date] ~ ' = known.trade_date'
    ) %}
    {% set undone = panelscale._inverse_queries(recipe, 'given_with_known', ['given_row']) %}
    {{ return(panelscale._with(known.queries + [('given_with_known', joined)] + undone, panelscale._select(
        ['given_row.*', panelscale._finite('y') ~ ' as ' ~ panelscale._quote(column ~ '_unscaled')], undone[-1][0]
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
{% macro _rows_with_given(base, relation, given, panel, recipe) %}
    {% if 'window' in recipe.steps | map(attribute='scope') %}
        {{ return(base) }}
    {% endif %}
    {% set names = [panel.source.symbol, panel.source.date] + recipe.features
        + recipe.steps | sum(attribute='groups', start=[]) + recipe.steps | sum(attribute='numbers', start=[]) %}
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
