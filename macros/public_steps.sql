{# Each step as an expression for your own models. Columns are SQL, as in any dbt macro. #}

{% macro _scale_column(name, column, date, by=none, symbol=none, options={}) %}
    {% set step = panelscale._parse_step({name: dict(options, by=by)}, 'The macro call') %}
    {% if step.scope == 'window' and not symbol or step.scope != 'row' and not date %}
        {% do panelscale._refuse(step.where ~ ' needs the date column' ~ (', and symbol= too.' if step.scope == 'window' else '.')) %}
    {% endif %}
    {% do step.placeholders.update(by=by) %}
    {% set x = panelscale._valid_number('cast(' ~ column ~ ' as double)', column) | replace('\n    ', ' ') | replace('\n', ' ') %}
    {{ return('(' ~ panelscale._inline(step, x, {'section': [date], 'series': [symbol], 'date': date}) ~ ')') }}
{% endmacro %}
