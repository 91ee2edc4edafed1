{% macro raw_coefficients(relation, fold=none) -%}
{%- set parameters = ref('panelscale', 'scaler_parameters') %}
{%- set lines = panelscale._fitted_lines(parameters, fold) if panelscale._is_open() else [] -%}
with

lines as (
    {{ panelscale._indent(panelscale._union(lines)) }}
),

terms as (
    select
        lines.feature,
        lines.centre,
        case
            when lines.term is null then {{ panelscale._dialect().error.format(
                "concat('panelscale: ', given.term,"
                ~ " ' is not a column whose steps are all linear, fitted and without by.')"
            ) }}
            else given.coefficient * lines.slope
        end as coefficient
    from (select * from {{ relation }}) as given
    left join lines on given.term = lines.term
    where given.term <> 'intercept'
)

select feature as term, sum(coefficient) as coefficient
from terms
group by feature
union all
select
    'intercept',
    (select coalesce(sum(coefficient), 0) from {{ relation }} where term = 'intercept') - sum(coefficient * centre)
from terms
{%- endmacro %}


{# For each column that is a straight line in its feature, scaled = (x - centre) * slope. #}
{% macro _fitted_lines(parameters, fold) %}
    {% set panel = panelscale._panel() %}
    {% do panelscale._refuse_unknown(
        [fold or ''], panel.windows | map(attribute='fold') | list, 'raw_coefficients: there is no fold'
    ) %}
    {% set lines = [] %}
    {% for recipe in panel.recipes %}
        {% set linear = recipe.steps | selectattr('centre') | selectattr('scope', 'eq', 'fit')
            | rejectattr('options.by') %}
        {% if linear | list == recipe.steps %}
            {% do lines.append(panelscale._select(
                ['concat(feature, ' ~ panelscale._text('_' ~ recipe.name) ~ ') as term', '*'],
                panelscale._bracketed(panelscale._fitted_line(recipe, parameters, fold or ''))
            )) %}
        {% endif %}
    {% endfor %}
    {% if not lines %}
        {% do panelscale._refuse(
            'raw_coefficients needs a recipe whose steps are all linear, fitted and without by.'
        ) %}
    {% endif %}
    {{ return(lines) }}
{% endmacro %}
