{{ config(enabled=_settings().has_label) }}

select
    trade_date,
    scaled_feature,
    top_count,
    top_return,
    top_return_cap_weighted,
    bottom_count,
    bottom_return,
    bottom_return_cap_weighted,
    spread,
    spread_cap_weighted,
    label
from {{ ref('panelscale', 'factor_dates') }}
