{% macro raw_coefficients(relation, fold=none) -%}
{%- set parameters = ref('panelscale', 'scaler_parameters') %}
{%- set lines = panelscale._fitted_lines(parameters, fold) if execute else [] -%}
with

lines as (
    {{ panelscale._indent(lines | join('\nunion all\n')) }}
),

terms as (
    select
        lines.feature,
        lines.centre,
        case
            when lines.term is null then {{ panelscale._dialect().error.format(
                "concat('panelscale: ', given.term, ' is not a column whose steps are all linear, fitted and without by.')"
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
    {% for scaled in panel.scaled %}
        {% set steps = scaled.recipe.steps %}
        {% if steps | selectattr('centre') | selectattr('scope', 'eq', 'fit') | rejectattr('options.by') | list
            | length == steps | length %}
            {% set line = namespace(centre='0e0', slope='1e0') %}
            {% for step in steps | reverse %}
                {% set position, names = loop.revindex, {} %}
                {% for name in step.statistics %}
                    {% do names.update({
                        name: 'max(case when position = ' ~ position ~ " and statistic = '" ~ name ~ "' then value end)"
                    }) %}
                {% endfor %}
                {% set spread = step.get('spread', '1').format(**names) %}
                {% set line.centre = '(' ~ step.inverse.format(y=line.centre, **names) ~ ')' %}
                {% set line.slope = 'case when ' ~ panelscale._is_zero(spread, step.centre.format(**names))
                    ~ ' then 0 else '
                    ~ line.slope ~ ' / (' ~ spread ~ ') end' if step.spread else line.slope %}
            {% endfor %}
            {% do lines.append(panelscale._select([
                panelscale._text(scaled.name) ~ ' as term', 'max(feature) as feature', line.centre ~ ' as centre',
                    line.slope ~ ' as slope',
            ], parameters ~ '\nwhere recipe = ' ~ panelscale._text(scaled.recipe.name) ~ ' and feature = '
                ~ panelscale._text(scaled.feature)
                ~ " and coalesce(fold, '') = " ~ panelscale._text(fold or ''))) %}
        {% endif %}
    {% endfor %}
    {% if not lines %}
        {% do panelscale._refuse(
            'raw_coefficients needs a recipe whose steps are all linear, fitted and without by.'
        ) %}
    {% endif %}
    {{ return(lines) }}
{% endmacro %}
