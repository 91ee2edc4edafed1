{{ config(enabled='plots' in _settings().reports, materialized='table') }}

with

cells as not materialized (
    {{ _long_format(ref('panelscale', 'scaled_panel'), _raw_and_scaled()) }}
),

bins as (
    {{ _histogram('cells', 40) | indent(4) }}
),

names as (
    {{ _indent(_column_names(_raw_and_scaled())) }}
),

points as (
    select
        'histograms' as plot,
        names.feature,
        names.recipe as series,
        names.position,
        bins.low + bins.width / 2 as x,
        cast(null as timestamp) as trade_date,
        bins.count as y
    from bins
    inner join names on bins.position = names.position

    union all by name

    select
        'coverage' as plot,
        feature,
        'share of rows with a value' as series,
        trade_date,
        1 - share_missing as y
    from {{ ref('panelscale', 'missingness_report') }}
    {%- if _settings().has_training %}

    union all by name

    select
        'drift' as plot,
        feature,
        series,
        month as trade_date,
        y
    from (unpivot {{ ref('panelscale', 'scaling_drift') }} on mean_shift, psi into name series value y)
    {%- endif %}
    {%- if _settings().has_label %}

    union all by name

    select
        'cumulative_ic' as plot,
        names.feature,
        names.recipe as series,
        names.position,
        ics.trade_date,
        sum(ics.ic) over (partition by ics.scaled_feature order by ics.trade_date) as y
    from {{ ref('panelscale', 'factor_ic') }} as ics
    inner join names on ics.scaled_feature = names.scaled_feature
    where ics.label = {{ _text(_panel().judged | first | default('')) }}
    {%- endif %}
)

select * from points
