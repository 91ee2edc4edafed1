{{ config(enabled=_settings().is_on) }}

{%- set rows, columns = ref('panelscale', 'scaled_panel'), _raw_and_scaled() %}
{%- set quartiles = {'q1': 0.25, 'median': 0.5, 'q3': 0.75} %}
{%- set own = '[cells.position + ' ~ (_dialect().first_index - 1) ~ ']' %}
{%- set bounds = ['q1_low', 'q1_high', 'median_low', 'median_high', 'q3_low', 'q3_high'] %}

with

-- An exact quantile would hold every value in memory. So the values are read three times: for their mean, for a
-- histogram about it, and for those in the few bins that hold a quartile.
cells as {{ _dialect().streamed }}(
    {{ _indent(_unpivoted(rows, columns)) }}
),

moments as (
    select
        position,
        count(value) as count,
        avg(value) as mean,
        stddev_pop(value) as std,
        min(value) as min,
        max(value) as max
    from cells
    group by position
),

-- One row, as DuckDB might build a join's hash table from the cells.
all_moments as (
    select {{ _dialect().sorted_structs.format('position', 'mean, std') }} as by_position from moments
),

deviations as (
    select
        cells.position,
        cells.value,
        (cells.value - all_moments.by_position{{ own }}.mean) / nullif(all_moments.by_position{{ own }}.std, 0) as z
    from cells
    cross join all_moments
),

bins as (
    select
        position,
        count(value) as members,
        min(value) as low,
        max(value) as high,
        sum(z * z * z) as cubes,
        sum(z * z * z * z) as fourth_powers
    from deviations
    group by position, floor(sign(z) * 64 * ln(1 + 1e4 * abs(z)))
),

placed_bins as (
    select
        *,
        sum(members) over (partition by position order by low) as up_to,
        sum(members) over (partition by position) - 1 as last_place
    from bins
),

ranges as (
    select
        position,
        {%- for name, share in quartiles.items() %}
        min(case when up_to > floor({{ share }} * last_place) then up_to - members end) as {{ name }}_below,
        min(case when up_to > floor({{ share }} * last_place) then low end) as {{ name }}_low,
        min(case when up_to > ceil({{ share }} * last_place) then high end) as {{ name }}_high,
        {%- endfor %}
        sum(cubes) / nullif(sum(members), 0) as skewness,
        sum(fourth_powers) / nullif(sum(members), 0) - 3 as kurtosis
    from placed_bins
    group by position
),

all_ranges as (
    select {{ _dialect().sorted_structs.format('position', bounds | join(', ')) }} as by_position
    from ranges
),

ranged_cells as (
    select
        cells.position,
        {%- for bound in bounds %}
        all_ranges.by_position{{ own }}.{{ bound }} as {{ bound }},
        {%- endfor %}
        cells.value
    from cells
    cross join all_ranges
),

near_quartiles as (
    select
        position,
        value,
        count(*) as members
    from ranged_cells
    where
        value between q1_low and q1_high
        or value between median_low and median_high
        or value between q3_low and q3_high
    group by position, value
),

placed_values as (
    select
        near.position,
        {%- for name, share in quartiles.items() %}
        {{ share }}e0 * (moments.count - 1) as {{ name }}_place,
        sum(case when near.value >= ranges.{{ name }}_low then near.members end) over lower_values
        + ranges.{{ name }}_below as {{ name }}_up_to,
        {%- endfor %}
        near.value
    from near_quartiles as near
    inner join ranges on near.position = ranges.position
    inner join moments on near.position = moments.position
    window lower_values as (partition by near.position order by near.value)
),

neighbours as (
    select
        {%- for name in quartiles %}
        min(case when {{ name }}_up_to > floor({{ name }}_place) then value end) as {{ name }}_lower,
        min(case when {{ name }}_up_to > ceil({{ name }}_place) then value end) as {{ name }}_upper,
        min({{ name }}_place % 1) as {{ name }}_weight,
        {%- endfor %}
        position
    from placed_values
    group by position
),

names as (
    {{ _indent(_column_names(columns)) if columns }}
)

select
    names.feature,
    names.recipe,
    names.scaled_feature,
    moments.count,
    moments.mean,
    moments.std,
    moments.min,
    {%- for name in quartiles %}
    neighbours.{{ name }}_lower
    + neighbours.{{ name }}_weight * (neighbours.{{ name }}_upper - neighbours.{{ name }}_lower) as {{ name }},
    {%- endfor %}
    moments.max,
    ranges.skewness,
    ranges.kurtosis
from names
inner join moments on names.position = moments.position
inner join ranges on names.position = ranges.position
inner join neighbours on names.position = neighbours.position
order by names.feature, names.position
