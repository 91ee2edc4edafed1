{{ config(enabled=project_name == 'panelscale') }}

with

scaled as (
    select
        *,
        case step
            when 'zscore' then {{ zscore('x', 'example') }}
            when 'robust' then {{ robust('x', 'example') }}
            when 'minmax' then {{ minmax('x', 'example') }}
        end as actual
    from {{ ref('worked_examples') }}
)

select *
from scaled
where (actual is null) <> (expected is null) or abs(actual - expected) > 1e-8
