{{ config(enabled=_settings().has_label) }}

select
    scaled_feature,
    label,
    horizon,
    rank_ic,
    ic,
    rank_ic_t,
    date_count
from {{ ref('panelscale', 'factor_summary') }}
order by scaled_feature, horizon, label
