{% macro _var_defaults() %}
    {{ return({
        'panel_path': none,
        'panel_relation': none,
        'panel_csv_options': {},
        'panel_symbol': 'symbol',
        'panel_date': 'trade_date',
        'panel_timezone': none,
        'panel_features': ['pe', 'pb', 'roe', 'momentum_5', 'momentum_20', 'volatility_20', 'amount_ratio_20'],
        'panel_recipes': {'zscore': ['zscore'], 'robust': ['robust'], 'minmax': ['minmax']},
        'panel_output_dir': 'data/processed',
        'panel_universe': none,
        'panel_attributes': none,
        'panel_train': none,
        'panel_folds': none,
        'panel_parameters': none,
        'panel_drift_threshold': 0.1,
        'panel_label': none,
        'panel_label_horizon': none,
        'panel_market_cap': 'market_cap',
        'panel_industry': 'industry',
        'panel_top_n': none,
        'panel_reports': {},
        'panel_layout': 'file',
    }) }}
{% endmacro %}


{% macro _var(name) %}
    {% set value = var(name, none) %}
    {{ return(panelscale._var_defaults()[name] if value is none else value) }}
{% endmacro %}


{% macro _is_set(name) %}
    {{ return(var(name, none) is not none) }}
{% endmacro %}


{# In another project the pipeline stays off until that project names a panel. #}
{% macro _is_on(engine=none) %}
    {% set has_panel = project_name == 'panelscale' or panelscale._is_set('panel_path')
        or panelscale._is_set('panel_relation') %}
    {{ return(has_panel and engine in [none, target.type]) }}
{% endmacro %}


{% macro _check_vars() %}
    {% set given = invocation_args_dict.get('vars') or {} %}
    {% for name in given if name.startswith('panel_') %}
        {% do panelscale._refuse_unknown([name], panelscale._var_defaults(), 'Unknown var') %}
    {% endfor %}
    {% do panelscale._refuse_duckdb_only() %}
    {% if panelscale._is_set('panel_path') and panelscale._is_set('panel_relation') %}
        {% do panelscale._refuse('panel_path and panel_relation are both set. Keep one.') %}
    {% endif %}
    {% for name in ['panel_csv_options', 'panel_recipes', 'panel_attributes', 'panel_train'] %}
        {% if panelscale._is_set(name) and var(name) is not mapping %}
            {% do panelscale._refuse(name ~ ' must be a mapping such as {name: value}, not ' ~ var(name) ~ '.') %}
        {% endif %}
    {% endfor %}
    {% for name in ['panel_path', 'panel_output_dir', 'panel_parameters'] %}
        {% if panelscale._is_set(name) and (var(name) is not string and var(name) is not number or var(name) == '') %}
            {% do panelscale._refuse(name ~ ' must be one path, not "' ~ var(name) ~ '".') %}
        {% endif %}
    {% endfor %}
    {% set reports = panelscale._var('panel_reports') %}
    {% do panelscale._refuse_unknown(
        [reports] if reports is string else reports, ['imputation_error', 'forecast_comparison', 'plots'],
            'panel_reports has no report'
    ) %}
    {% for name, rule in {
        'panel_label_horizon': {'kind': 'integer', 'between': [1, 100000]},
        'panel_top_n': {'kind': 'integer', 'between': [1, 100000]},
        'panel_drift_threshold': {'kind': 'number', 'between': [0, 100]},
    }.items() if panelscale._is_set(name) %}
        {% do panelscale._option_value({'where': 'vars'}, name, var(name), rule) %}
    {% endfor %}
    {% if panelscale._is_requested('forecast_comparison')
        and not (panelscale._has_label() and panelscale._label_horizon()) %}
        {% do panelscale._refuse(
            'forecast_comparison needs panel_label, and panel_label_horizon to know when a label is complete.'
        ) %}
    {% endif %}
    {% do panelscale._refuse_unknown([panelscale._var('panel_layout')], ['file', 'monthly'], 'Unknown panel_layout') %}
{% endmacro %}


{% macro _has_em() %}
    {% set is_a_step = modules.re.search("'fill_em'", panelscale._var('panel_recipes') | string) is not none %}
    {{ return(panelscale._is_on() and is_a_step or panelscale._is_requested('imputation_error')) }}
{% endmacro %}


{% macro _is_requested(report) %}
    {{ return(panelscale._is_on() and report in panelscale._var('panel_reports') | string) }}
{% endmacro %}
