{{ config(enabled='factors' in _settings().reports) }}

{#- So that the page stays small, more columns get fewer points. #}
{%- set points = [24, 120, 250000 // ((_predictors() | length * _panel().judged | length) or 1)] | sort %}

with

summary as (
    select * from {{ ref('panelscale', 'factor_summary') }}
),

dates as (
    select
        trade_date,
        ntile({{ points[1] }}) over (order by trade_date) as period
    from {{ ref('panelscale', 'panel_dates') }}
),

periods as (
    select
        labelled.label,
        dates.period,
        max(dates.trade_date) as last_date,
        sum(labelled.row_count) as row_count
    from {{ ref('panelscale', 'labelled_dates') }} as labelled
    inner join dates on labelled.trade_date = dates.trade_date
    group by labelled.label, dates.period
    having sum(labelled.row_count) > 0
),

sums as (
    select
        daily.scaled_feature,
        daily.label,
        dates.period,
        sum(daily.spread) as spread,
        sum(daily.rank_ic) as rank_ic,
        sum(daily.count) as row_count,
        avg(daily.top_turnover) as top_turnover,
        avg(daily.bottom_turnover) as bottom_turnover
    from {{ ref('panelscale', 'factor_dates') }} as daily
    inner join dates on daily.trade_date = dates.trade_date
    group by daily.scaled_feature, daily.label, dates.period
),

points as (
    select
        summary.scaled_feature,
        summary.label,
        periods.period,
        sums.top_turnover,
        sums.bottom_turnover,
        -- Each date starts a portfolio with its share of the capital, and holds it for one horizon.
        sum(sums.spread) over so_far / coalesce(summary.horizon, 1) as spread,
        sum(sums.rank_ic) over so_far as rank_ic,
        coalesce(sums.row_count, 0) / periods.row_count as coverage,
        periods.last_date
    from summary
    inner join periods on summary.label = periods.label
    left join sums
        on summary.scaled_feature = sums.scaled_feature and summary.label = sums.label and periods.period = sums.period
    window so_far as (partition by summary.scaled_feature, summary.label order by periods.period)
),

series as (
    select
        scaled_feature,
        label,
        list(spread order by period) as cumulative_spreads,
        list(rank_ic order by period) as cumulative_ics,
        list(top_turnover order by period) as top_turnovers,
        list(bottom_turnover order by period) as bottom_turnovers,
        list(coverage order by period) as coverages,
        list(cast(last_date as string) order by period) as last_dates
    from points
    group by scaled_feature, label
),

quantiles as (
    select
        scaled_feature,
        label,
        list(mean_return order by quantile) as quantile_returns
    from {{ ref('panelscale', 'factor_quantiles') }}
    group by scaled_feature, label
),

{%- for key, model in {'year': 'factor_ic_by_year', 'industry': 'factor_ic_by_industry'}.items() %}

by_{{ key }} as (
    select
        scaled_feature,
        label,
        list(cast({{ key }} as string) order by {{ key }}) as {{ key }}_names,
        list(rank_ic order by {{ key }}) as {{ key }}_ics
    from {{ ref('panelscale', model) }}
    group by scaled_feature, label
),
{%- endfor %}

turnover as (
    select * exclude (horizon) from {{ ref('panelscale', 'factor_turnover') }}
),

pages as (
    select *  -- noqa: RF02
    from summary
    natural left join turnover
    natural left join series
    natural left join quantiles
    natural left join by_year
    natural left join by_industry
)

select * from pages
order by label, feature, recipe != 'raw', recipe
