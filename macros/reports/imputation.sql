{# The fills that imputation_error tries. Each falls back on the mean, so all are scored on the same values. #}
{% macro _trial_recipes(panel) %}
    {% set methods = {'mean': ['fill_mean'], 'median': ['fill_median'], 'last': ['fill_last', 'fill_mean']} %}
    {% if panel.industry %}
        {% do methods.update(industry_mean=[{'fill_mean': {'by': panel.industry}}, 'fill_mean']) %}
    {% endif %}
    {% set recipes = {} %}
    {% for name, steps in dict(methods, em=['fill_em']).items() %}
        {% do recipes.update({name: {'features': panel.features, 'steps': steps}}) %}
    {% endfor %}
    {{ return(panelscale._parse_recipes({'recipes': recipes}, panel.columns, [])) }}
{% endmacro %}


{# As _batch_columns, for those fills, with a tenth of the values hidden from them.
   A hash of the row's keys decides, so every query hides the same ones. #}
{% macro _trial_columns(panel, recipes) %}
    {% set visible, hidden = {}, {} %}
    {% for feature in panel.features %}
        {% set x = panelscale._in_universe(panelscale._quote(feature), panel.universe) %}
        {% set is_hidden = 'md5_number_lower(concat('
            ~ [panel.symbol, panel.date, panelscale._text(feature)] | join(", '/', ") ~ ')) % 10 = 0' %}
        {% do visible.update({feature: 'case when not ' ~ is_hidden ~ ' then ' ~ x ~ ' end'}) %}
        {% do hidden.update({feature: 'case when ' ~ is_hidden ~ ' then ' ~ x ~ ' end'}) %}
    {% endfor %}
    {% set keys = panelscale._cell_keys(panel, recipes | sum(attribute='steps', start=[])) %}
    {{ return({'keys': keys, 'values': visible, 'hidden': hidden}) }}
{% endmacro %}
