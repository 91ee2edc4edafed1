{# The fills that imputation_error tries. Each falls back on the mean, so all are scored on the same values. #}
{% macro _trial_recipes() %}
    {% set panel = panelscale._panel() %}
    {% set methods = {'mean': ['fill_mean'], 'median': ['fill_median'], 'last': ['fill_last', 'fill_mean']} %}
    {% if panel.industry %}
        {% do methods.update(industry_mean=[{'fill_mean': {'by': panel.industry}}, 'fill_mean']) %}
    {% endif %}
    {% set recipes = {} %}
    {% for name, steps in dict(methods, em=['fill_em']).items() %}
        {% do recipes.update({'trial:' ~ name: {'features': panel.features, 'steps': steps}}) %}
    {% endfor %}
    {{ return(panelscale._parse_recipes(recipes, panel.columns, panel.source)) }}
{% endmacro %}


{# The panel with a tenth of its values moved to "_hidden:<feature>", where no step looks.
   A hash of the row's keys decides, so every query hides the same ones. #}
{% macro _rows_with_hidden_values() %}
    {% set panel = panelscale._panel() %}
    {% set columns = [] %}
    {% for name in panel.roles if name not in panel.features %}
        {% do columns.append(panelscale._quote(name)) %}
    {% endfor %}
    {% for feature in panel.features %}
        {% set x = panelscale._in_universe(panelscale._quote(feature), panel.universe) %}
        {% set is_hidden = 'md5_number_lower(concat('
            ~ [panel.symbol, panel.date, panelscale._text(feature)] | join(", '/', ") ~ ')) % 10 = 0' %}
        {% do columns.extend([
            'case when ' ~ is_hidden ~ ' then ' ~ x ~ ' end as ' ~ panelscale._quote('_hidden:' ~ feature),
            'case when not ' ~ is_hidden ~ ' then ' ~ x ~ ' end as ' ~ panelscale._quote(feature),
        ]) %}
    {% endfor %}
    {% set cap = panelscale._in_universe(panelscale._market_cap(panel), panel.universe) %}
    {% set decile = panelscale._inline(panelscale._parse_step('bucket', 'deciles'), cap, {'section': [panel.date]}) %}
    {% do columns.append('cast(' ~ decile ~ ' as int) as _cap_decile') %}
    {{ return('(' ~ panelscale._select(columns, ref('panelscale', 'base_panel')) ~ ') as with_hidden') }}
{% endmacro %}
