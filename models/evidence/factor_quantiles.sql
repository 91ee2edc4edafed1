{{ config(enabled=_settings().has_label, materialized='table') }}

with

quantiles as (
    {%- for number in range(1, 6) %}
    select
        scaled_feature,
        label,
        {{ number }} as quantile,
        avg(quantile_{{ number }}_return) as mean_return,
        avg(quantile_{{ number }}_turnover) as turnover,
        avg(nullif(quantile_{{ number }}_count, 0)) as mean_count,
        count(quantile_{{ number }}_return) as date_count
    from {{ ref('panelscale', 'factor_dates') }}
    group by scaled_feature, label
    {{ 'union all' if not loop.last }}
    {%- endfor %}
)

select * from quantiles
order by label, scaled_feature, quantile
