{# The options of forecast_comparison, checked, with each recipe's columns and the dates to refit on. #}
{% macro _forecast_plan() %}
    {% set panel = panelscale._panel() %}
    {% set settings = panelscale._settings() %}
    {% set given = settings.reports.forecast_comparison %}
    {% set dates = run_query('select count(*) from ' ~ ref('panelscale', 'panel_dates'))[0][0] %}
    {% set window = [[dates // 3, 1260] | min, 1] | max %}
    {% set plan = panelscale._options(given, {
        'window': {'kind': 'integer', 'default': window, 'between': [1, 1000000]},
        'refit_every': {'kind': 'integer', 'default': [window // 2, 1] | max, 'between': [1, 1000000]},
    }, 'forecast_comparison') %}
    {% set choices = {
        'forecasters': ['ols', 'pcr', 'scaled_pcr', 'trees', 'network'],
        'fits': ['pooled', 'by_size'] if panel.market_cap else ['pooled'],
        'components': [1, 3],
    } %}
    {% do panelscale._refuse_unknown(given, plan | list + choices | list, 'forecast_comparison has no option') %}
    {% for name, default in choices.items() %}
        {% do plan.update({name: given.get(name, default)}) %}
        {% if plan[name] is string or plan[name] is not sequence or not plan[name] %}
            {% do panelscale._refuse('forecast_comparison: ' ~ name ~ ' must be a list, such as ' ~ default ~ '.') %}
        {% endif %}
        {% for value in plan[name] if name == 'components' %}
            {% do panelscale._option_value(
                value, {'kind': 'integer', 'between': [1, 5000]}, 'forecast_comparison: ' ~ name
            ) %}
        {% else %}
            {% do panelscale._refuse_unknown(plan[name], default, 'forecast_comparison: ' ~ name ~ ' can\'t hold') %}
        {% endfor %}
    {% endfor %}

    {% set recipes = {} %}
    {% for column in panelscale._predictors() %}
        {% do recipes.setdefault(column.recipe, []).append('x' ~ loop.index) %}
    {% endfor %}
    {% set horizon = panelscale._label_span(panel.judged[0]).reach %}
    {% set first = [plan.window + horizon + 1, panelscale._first_date_after_fitting(panel)] | max %}
    {% if first > dates and not flags.EMPTY %}
        {% do panelscale._refuse(
            'forecast_comparison has no date left to forecast: the window, the label\'s horizon'
            ~ ' and any training period take '
            ~ (first - 1) ~ ' dates, and the panel has ' ~ dates ~ '. Shorten the window.'
        ) %}
    {% endif %}
    {{ return(dict(plan, recipes=recipes, horizon=horizon, first=first, last=dates)) }}
{% endmacro %}


{# A fitted recipe has seen its whole training window, so no date in that is out of sample. #}
{% macro _first_date_after_fitting(panel) %}
    {% if not panel.recipes | selectattr('is_fitted') | list %}
        {{ return(1) }}
    {% endif %}
    {% set window = panel.windows | selectattr('fold', 'eq', '') | first or panel.windows | min(attribute='end.last') %}
    {{ return(run_query(
        'select count(*) + 1 from ' ~ ref('panelscale', 'panel_dates') ~ ' where '
            ~ panelscale._until_end('trade_date', window)
    )[0][0]) }}
{% endmacro %}
