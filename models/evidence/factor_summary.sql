{{ config(enabled=_settings().has_label, materialized='table') }}

-- depends_on: {{ ref('panelscale', 'panel_dates') }}
{%- for label in _panel().judged if not _panel().labels[label].spans %}
{%- do log('panelscale: set panel_label_horizon to get t-statistics and Sharpe ratios for ' ~ label ~ '.', true) %}
{%- endfor %}

with

summary as (
    {{ _indent(_evidence_summary(ref('panelscale', 'factor_dates'))) }}
),

names as (
    {{ _indent(_column_names(_predictors())) }}
),

horizons as (
    {{ _indent(_horizons()) }}
),

labels as (
    select
        label,
        sum(row_count) as row_count
    from {{ ref('panelscale', 'labelled_dates') }}
    group by label
)

select
    names.scaled_feature,
    summary.* exclude (scaled_feature, row_count, label, untested_because),  -- noqa: RF02
    names.feature,
    names.recipe,
    coalesce(summary.row_count, 0) / nullif(labels.row_count, 0) as coverage,
    labels.label,
    horizons.horizon,
    if(summary.label is null, 'no row has both it and the label', summary.untested_because) as untested_because
from names
cross join labels
inner join horizons on labels.label = horizons.label
left join summary on names.scaled_feature = summary.scaled_feature and labels.label = summary.label
order by labels.label, names.feature, names.position
