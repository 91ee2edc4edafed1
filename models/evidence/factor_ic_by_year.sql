{{ config(enabled=_settings().has_label, materialized='table') }}

select
    scaled_feature,
    label,
    year(trade_date) as year,
    avg(rank_ic) as rank_ic,
    avg(ic) as ic,
    count(rank_ic) as date_count
from {{ ref('panelscale', 'factor_dates') }}
group by scaled_feature, label, year
order by label, scaled_feature, year
