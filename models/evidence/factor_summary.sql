{{ config(enabled=_settings().has_label, materialized='table') }}

-- depends_on: {{ ref('panelscale', 'panel_dates') }}
{%- set panel, summaries = _panel(), [] %}
{%- set ics, spreads = ref('panelscale', 'factor_ic'), ref('panelscale', 'factor_returns') %}
{%- for label in panel.judged %}
{%- do summaries.append(_evidence_summary(ics, spreads, label)) %}
{%- do log(
    'panelscale: set panel_label_horizon to get t-statistics and Sharpe ratios for ' ~ label ~ '.', true
) if not panel.labels[label].spans %}
{%- endfor %}

with

summary as (
    {{ _indent(_union(summaries)) }}
),

names as (
    {{ _indent(_column_names(_predictors())) }}
),

labels as (
    select
        _label_name as label,
        count({{ _in_universe('_label', panel.universe) }}) as row_count
    from {{ _indent(_by_label(ref('panelscale', 'stg_panel'))) }}
    group by _label_name
)

select
    names.scaled_feature,
    summary.* exclude (scaled_feature, row_count, label),  -- noqa: RF02
    names.feature,
    names.recipe,
    coalesce(summary.row_count, 0) / nullif(labels.row_count, 0) as coverage,
    labels.label
from names
cross join labels
left join summary on names.scaled_feature = summary.scaled_feature and labels.label = summary.label
order by labels.label, names.feature, names.position
