{{ config(enabled=_settings().has_label, materialized='table') }}

{%- set panel = _panel() %}
{%- if _is_open() and not _label_horizon() %}
{%- do log('panelscale: set panel_label_horizon to get t-statistics and Sharpe ratios in factor_summary.', true) %}
{%- endif %}

with

summary as (
    {{ _evidence_summary(ref('panelscale', 'factor_ic'), ref('panelscale', 'factor_returns')) | indent(4) }}
),

names as (
    {{ _indent(_column_names(_predictors())) }}
),

labelled as (
    select count({{ _in_universe(_quote(panel.label), panel.universe) }}) as row_count
    from {{ ref('panelscale', 'stg_panel') }}
)

select
    names.scaled_feature,
    summary.* exclude (scaled_feature, row_count),  -- noqa: RF02
    names.feature,
    names.recipe,
    coalesce(summary.row_count, 0) / nullif(labelled.row_count, 0) as coverage
from names
cross join labelled
left join summary on names.scaled_feature = summary.scaled_feature
order by names.feature, names.position
