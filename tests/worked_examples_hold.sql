with

scaled as (
    select
        *,
        case step
            {%- for step in ['zscore', 'robust', 'minmax'] %}
            when '{{ step }}' then {{ _scale_column(step, 'x', 'example') | indent(12) }}
            {%- endfor %}
        end as actual
    from {{ ref('worked_examples') }}
)

select *
from scaled
where (actual is null) <> (expected is null) or abs(actual - expected) > 1e-8
