{{ config(enabled=_settings().has_label) }}

select
    trade_date,
    scaled_feature,
    count,
    ic,
    rank_ic,
    label
from {{ ref('panelscale', 'factor_dates') }}
