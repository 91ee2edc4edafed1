{{ config(enabled=_settings().has_label, materialized='table') }}

select
    scaled_feature,
    label,
    industry,
    sum(rank_ic_sum) / sum(rank_ic_count) as rank_ic,
    sum(ic_sum) / sum(ic_count) as ic,
    cast(sum(rank_ic_count) as bigint) as date_count,
    sum(count_sum) / sum(count_count) as mean_count
from {{ ref('panelscale', 'factor_industry_sums') }}
group by scaled_feature, label, industry
order by label, scaled_feature, industry
