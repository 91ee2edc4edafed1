{# (position, low, width, count) for `cells`, which has (position, value). The bins span the middle 99%,
   so that one outlier can't flatten the picture; the tails count in the end bins. The span is approximate,
   as an exact quantile would hold every value in memory. #}
{% macro _histogram(cells, bins) -%}
with

spans as (
    select
        position,
        approx_quantile(value, 0.005) as first,
        coalesce(nullif(approx_quantile(value, 0.995) - first, 0), nullif(max(value) - first, 0), 1)
            / {{ bins }} as width
    from {{ cells }}
    where value is not null
    group by position
),

counts as (
    select
        position,
        least(greatest(floor((value - first) / width), 0), {{ bins }} - 1) as bin,
        count(*) as count
    from {{ cells }}
    inner join spans using (position)
    where value is not null
    group by all
)

select position, first + bin * width as low, width, coalesce(count, 0) as count
from spans
cross join range({{ bins }}) as every (bin)
left join counts using (position, bin)
{%- endmacro %}
