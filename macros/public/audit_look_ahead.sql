{% macro audit_look_ahead(cut=none) %}
    {% do panelscale._needs_duckdb('audit_look_ahead') %}
    {% set panel = panelscale._panel() %}
    {% set until = {'end': panelscale._bound(panelscale._default_cut(panel) if cut is none else cut, 'cut')} %}
    {% set is_known = panelscale._until_end(panel.date, until) %}
    {% set rows = '(select * from ' ~ ref('panelscale', 'base_panel') ~ ' where ' ~ is_known ~ ') as cut' %}
    {# A macro can't run Python, so where a recipe ends in fill_em, the values that it was given are compared. #}
    {% set recipes = panelscale._without_em(panel.recipes) %}
    {% set applied = panelscale._apply_recipes(recipes, rows, parameters=panelscale._refit(panel, rows, until.end)) %}

    {# The export used batches and joins; this uses window functions, so it checks that route too. #}
    {% set counts = ['count(*)', 'count(cut.' ~ panel.date ~ ')', 'count(built.' ~ panel.date ~ ')'] %}
    {% for scaled in panel.scaled %}
        {% set cut, built = 'cut.' ~ applied.columns[scaled.name], 'built.' ~ scaled.column %}
        {% set differs = '(' ~ cut ~ ' is null) <> (' ~ built ~ ' is null) or abs(' ~ cut ~ ' - ' ~ built
            ~ ') > 1e-7 * (1 + abs(' ~ built ~ '))' %}
        {% set is_given = cut ~ ' is not null and ' if scaled.recipe.steps[-1].name == 'fill_em' %}
        {% do counts.append('count_if(' ~ is_given ~ '(' ~ differs ~ '))') %}
    {% endfor %}
    {% set found = run_query(panelscale._with(applied.queries, panelscale._select(
        counts,
        applied.last ~ ' as cut\nfull outer join (select * from ' ~ ref('panelscale', 'scaled_panel') ~ ' where '
            ~ is_known ~ ') as built'
        ~ ' on cut.' ~ panel.symbol ~ ' = built.' ~ panel.symbol ~ ' and cut.' ~ panel.date ~ ' = built.' ~ panel.date
    )))[0] | list %}
    {% do run_query('drop table if exists ' ~ panelscale._audit_parameters()) %}

    {% if not found[0] or found[:3] | unique | list | length > 1 %}
        {% do panelscale._refuse(
            'Up to ' ~ until.end.text ~ ' the input has ' ~ found[1] ~ ' rows and the output ' ~ found[2]
            ~ '. Choose a cut inside the panel, and run dbt build with the same vars first.'
        ) %}
    {% endif %}
    {% set changed = [] %}
    {% for scaled, count in zip(panel.scaled, found[3:]) if count %}
        {% do changed.append(scaled.name ~ ' (' ~ count ~ ' rows)') %}
    {% endfor %}
    {% if changed %}
        {% do panelscale._refuse(
            'Look-ahead: with the panel cut at ' ~ until.end.text ~ ', earlier values change in ' ~ changed | join(', ')
            ~ '.'
        ) %}
    {% endif %}
    {% do log('panelscale: no look-ahead. With the panel cut at ' ~ until.end.text ~ ', all ' ~ panel.scaled | length
        ~ ' scaled columns are unchanged on ' ~ found[0] ~ ' rows.', true) %}
    {% if 'fill_em' in panel.steps | map(attribute='name') %}
        {% do log('panelscale: fill_em, which is given one date at a time, was not run again.', true) %}
    {% endif %}
{% endmacro %}


{# The middle date, of those after panel_train if there is one. #}
{% macro _default_cut(panel) %}
    {% set train = panel.windows | selectattr('fold', 'eq', '') | list %}
    {% set dates = run_query(
        'select cast(trade_date as string) from ' ~ ref('panelscale', 'panel_dates')
        ~ (' where not ' ~ panelscale._until_end('trade_date', train[0]) if train) ~ ' order by trade_date'
    ) %}
    {% if dates | length < 2 %}
        {% do panelscale._refuse('The audit needs two dates outside the training window, to cut between them.') %}
    {% endif %}
    {{ return(dates[(dates | length - 1) // 2][0][:19]) }}
{% endmacro %}


{% macro _audit_parameters() %}
    {{ return(ref('panelscale', 'panel_dates').incorporate(path={'identifier': 'audit_parameters'})) }}
{% endmacro %}


{# Parameters learned again from the cut panel. Returns none where nothing is learned. #}
{% macro _refit(panel, rows, cut) %}
    {% if not panelscale._learns_parameters() %}
        {{ return(none) }}
    {% endif %}
    {% for window in panel.windows if window.fold == '' and window.end.last > cut.last %}
        {% do panelscale._refuse(
            'Training rows see each other by design. Choose a cut on or after ' ~ window.end.text ~ '.'
        ) %}
    {% endfor %}
    {% set parameters = panelscale._audit_parameters() %}
    {% do run_query('drop table if exists ' ~ parameters) %}
    {% do run_query(
        'create table ' ~ parameters ~ ' as select * from ' ~ ref('panelscale', 'scaler_parameters') ~ ' limit 0'
    ) %}
    {% do panelscale._fit_parameters(parameters, rows, panel.windows | selectattr('end.last', 'le', cut.last) | list) %}
    {{ return(parameters) }}
{% endmacro %}
