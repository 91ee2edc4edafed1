{# The vars, checked against the input and resolved to its columns. Every model starts from this. #}
{% macro _panel() %}
    {% if not execute %}
        {# Reading the var now lets dbt see a ref() inside it. #}
        {% do var('panel_relation', none) %}
        {{ return({'source': {}, 'features': [], 'recipes': [], 'scaled': [], 'windows': [], 'folds': []}) }}
    {% endif %}
    {# graph is the one object that all of a run's nodes share, so the input is inspected once. #}
    {% if graph.get('panelscale', {}).get('invocation') != invocation_id %}
        {% do graph.update(panelscale=panelscale._resolve_panel()) %}
    {% endif %}
    {{ return(graph.panelscale) }}
{% endmacro %}


{% macro _resolve_panel() %}
    {% do panelscale._check_vars() %}
    {% do panelscale._refuse_spark_settings() if target.type == 'spark' %}
    {% set source = panelscale._open_input() %}
    {% set side = panelscale._open_attributes(source) %}
    {% set columns = dict(source.columns, **(side.attributes if side else {})) %}
    {% set recipes = panelscale._parse_recipes(panelscale._var('panel_recipes'), columns, source) %}
    {% set universe = panelscale._named_column('panel_universe', columns) %}
    {% set is_sample = source.get('is_sample') and not panelscale._is_set('panel_output_dir') %}
    {% set panel = {
        'invocation': invocation_id,
        'source': source,
        'side': side,
        'columns': columns,
        'symbol': panelscale._quote(source.symbol),
        'date': panelscale._quote(source.date),
        'universe': universe and panelscale._quote(universe),
        'label': panelscale._named_column('panel_label', columns),
        'market_cap': panelscale._named_column('panel_market_cap', columns),
        'industry': panelscale._named_column('panel_industry', columns),
        'recipes': recipes,
        'steps': recipes | sum(attribute='steps', start=[]),
        'features': recipes | sum(attribute='features', start=[]) | unique(case_sensitive=true) | list,
        'scaled': panelscale._scaled_columns(recipes, columns),
        'output_dir': panelscale._absolute('data/sample' if is_sample else panelscale._var('panel_output_dir')),
    } %}
    {% do panelscale._refuse_overlap(panel) %}
    {% do panel.update(roles=panelscale._column_roles(panel, universe)) %}
    {% do panel.update(panelscale._training_windows(panel)) %}
    {{ return(panel) }}
{% endmacro %}


{# A column that the user named must exist. One named only by a default may be absent. #}
{% macro _named_column(setting, columns) %}
    {% set name = panelscale._var(setting) %}
    {% if panelscale._is_set(setting) or name and name in columns | map('lower') %}
        {{ return(panelscale._find_column(name | string, columns, setting)) }}
    {% endif %}
    {{ return(none) }}
{% endmacro %}


{# Column -> how staging types it: key, time, number or flag. #}
{% macro _column_roles(panel, universe) %}
    {% set roles = {} %}
    {% set groups = panel.steps | sum(attribute='groups', start=[panel.industry]) %}
    {% set numbers = panel.steps | sum(attribute='numbers', start=panel.features + [panel.label]) %}
    {# A cap that only the reports use must not stop a build that never asked for it. #}
    {% if panelscale._is_set('panel_market_cap') or panel.columns.get(panel.market_cap) in ['float', 'integer'] %}
        {% do numbers.append(panel.market_cap) %}
    {% elif panel.market_cap not in numbers %}
        {% do panel.update(market_cap=none) %}
    {% endif %}
    {% for role, names in [('key', groups), ('number', numbers), ('flag', [universe])] %}
        {% for name in names | select %}
            {% if role != 'key' and name in [panel.source.symbol, panel.source.date] %}
                {% do panelscale._refuse(
                    '"' ~ name ~ '" is a key column, so it can\'t also be a feature or a value.'
                ) %}
            {% endif %}
            {% do roles.update({name: role}) %}
        {% endfor %}
    {% endfor %}
    {% do roles.update({panel.source.symbol: 'key', panel.source.date: 'time'}) %}
    {{ return(roles) }}
{% endmacro %}


{# A column of stg_panel as statistics see it: NULL outside the universe. #}
{% macro _in_universe(column, universe) %}
    {{ return('case when ' ~ universe ~ ' then ' ~ column ~ ' end' if universe else column) }}
{% endmacro %}


{# The column that reports weigh and group by, or NULL if the panel has none. #}
{% macro _market_cap(panel, prefix='') %}
    {{ return(prefix ~ panelscale._quote(panel.market_cap) if panel.market_cap else 'cast(null as double)') }}
{% endmacro %}
