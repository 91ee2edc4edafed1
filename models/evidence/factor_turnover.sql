{{ config(enabled=_settings().has_label, materialized='table') }}

select
    summary.scaled_feature,
    summary.label,
    summary.horizon,
    avg(dates.rank_autocorrelation) as rank_autocorrelation,
    avg(dates.top_turnover) as top_turnover,
    avg(dates.bottom_turnover) as bottom_turnover,
    -- Each horizon, a leg sells the stocks that left it and buys as many.
    case
        when summary.horizon is not null
            then abs(summary.mean_spread) / nullif(2 * (avg(dates.top_turnover) + avg(dates.bottom_turnover)), 0)
    end as break_even_cost
from {{ ref('panelscale', 'factor_summary') }} as summary
left join {{ ref('panelscale', 'factor_dates') }} as dates
    on summary.scaled_feature = dates.scaled_feature and summary.label = dates.label
group by summary.scaled_feature, summary.label, summary.horizon, summary.mean_spread
order by summary.label, summary.scaled_feature
