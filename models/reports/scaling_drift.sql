{{ config(enabled=_settings().has_training, materialized='table') }}

{%- set panel = _panel() %}
{%- set deciles = range(1, 10) %}
{%- set later = [] %}
{%- for window in panel.windows %}
{%- do later.append('_fold = ' ~ _text(window.fold) ~ ' and not ' ~ _until_end(panel.date, window)) %}
{%- endfor %}
{%- set raw = _raw_and_scaled()[:panel.features | length] %}

with

after_training as (
    select *
    from (select *, {{ _fold_in_force(panel) }} as _fold from {{ ref('panelscale', 'stg_panel') }}) as panel
    where {{ later | join('\n        or ') }}
),

cells as (
    {{ _long_format('after_training', raw, {'trade_date': panel.date, 'fold': '_fold'}) }}
),

training as (
    select
        coalesce(fold, '') as fold,
        {{ _saved_statistics(_drift_statistics()) | join(',\n        ') }},
        feature
    from {{ ref('panelscale', 'scaler_parameters') }}
    where step = 'drift'
    group by fold, feature
),

months as (
    select
        cells.fold,
        cells.feature,
        cast(date_trunc('month', cells.trade_date) as date) as month,
        count(*) as count,
        count(*) / count(distinct cells.trade_date) as symbols_per_date,
        avg(cells.value) as mean,
        stddev_pop(cells.value) as std,
        {%- for k in deciles %}
        avg(cast(cells.value < training.decile_{{ k }} as int)) as below_{{ k }},
        avg(cast(cells.value <= training.decile_{{ k }} as int)) as share_{{ k }},
        {%- endfor %}
        avg(cast(cells.value < training.min or cells.value > training.max as int)) as share_outside
    from cells
    inner join training on cells.fold = training.fold and cells.feature = training.feature
    group by all
)

select
    nullif(months.fold, '') as fold,
    months.feature,
    months.month,
    months.count,
    months.symbols_per_date,
    (months.mean - training.mean) / nullif(training.std, 0) as mean_shift,
    months.std / nullif(training.std, 0) as std_ratio,
    {{ _indent(_psi('months', 'training')) }} as psi,
    months.share_outside
from months
inner join training on months.fold = training.fold and months.feature = training.feature
order by months.feature, months.month
