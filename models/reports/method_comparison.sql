{{ config(enabled=_settings().is_on) }}

{%- set quartiles = _dialect().quantiles.format('cells.value', '0.25, 0.5, 0.75') %}

with

cells as (
    {{ _long_format(ref('panelscale', 'scaled_panel'), _raw_and_scaled()) }}
),

centred as (
    select
        position,
        avg(value) as mean,
        stddev_pop(value) as std
    from cells
    group by position
)

select
    cells.feature,
    cells.recipe,
    cells.scaled_feature,
    count(*) as count,
    centred.mean,
    centred.std,
    min(cells.value) as min,
    {%- for name in ['q1', 'median', 'q3'] %}
    {{ quartiles }}[{{ loop.index0 + _dialect().first_index }}] as {{ name }},
    {%- endfor %}
    max(cells.value) as max,
    avg(pow((cells.value - centred.mean) / nullif(centred.std, 0), 3)) as skewness,
    avg(pow((cells.value - centred.mean) / nullif(centred.std, 0), 4)) - 3 as kurtosis
from cells
inner join centred on cells.position = centred.position
group by cells.position, cells.feature, cells.recipe, cells.scaled_feature, centred.mean, centred.std
order by cells.feature, cells.position
