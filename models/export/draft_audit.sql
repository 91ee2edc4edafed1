{{ config(enabled=_settings().is_duckdb, materialized='table') }}

-- depends_on: {{ _whole_panel() }}
{%- set panel, models = _panel(), {} %}
{%- for name in ['scaled_recipes', 'scaled_zscore', 'scaled_robust', 'scaled_minmax'] %}
{%- do models.update({name: ref('panelscale', name)}) %}
{%- endfor %}
{%- set sample = _audit_sample(panel, ref('panelscale', 'panel_dates'), ref('panelscale', 'draft_dataset')) %}
{%- set checks = _audit_checks(panel, sample) if sample.dates else [] %}

{% if checks -%}
with
{% for name, query in _audit_queries(panel, sample, checks, models) %}
{{ name }} as {{ _bracketed(query) }},
{% endfor %}
-- Values such as 1e9 ± 1e-3 have few digits left once they are centred.
conditioning as (
    select
        trade_date,
        feature,
        coalesce(1e-13 * max(abs(x)) / nullif(stddev_pop(x), 0), 0) as lost
    from given
    group by trade_date, feature
),

written_by_model as (
    select
        written.*,
        checks.model_name
    from written
    inner join checks on written.scaled_feature = checks.scaled_feature
),

paired as (
    select
        coalesce(expected.model_name, written_by_model.model_name) as model_name,
        coalesce(expected.symbol, written_by_model.symbol) as symbol,
        coalesce(expected.trade_date, written_by_model.trade_date) as trade_date,
        coalesce(expected.scaled_feature, written_by_model.scaled_feature) as scaled_feature,
        expected.value as expected_value,
        written_by_model.value as written_value,
        expected.symbol is null or written_by_model.symbol is null as is_unmatched
    from expected
    full outer join written_by_model
        on
            expected.model_name = written_by_model.model_name
            and expected.symbol = written_by_model.symbol
            and expected.trade_date = written_by_model.trade_date
            and expected.scaled_feature = written_by_model.scaled_feature
),

compared as (
    select
        paired.*,
        checks.is_strict,
        coalesce(
            abs(paired.written_value - paired.expected_value)
            > (checks.tolerance + conditioning.lost) * max(abs(paired.expected_value)) over one_date,
            (paired.expected_value is null) <> (paired.written_value is null)
        ) as differs
    from paired
    inner join checks on paired.model_name = checks.model_name and paired.scaled_feature = checks.scaled_feature
    inner join conditioning on paired.trade_date = conditioning.trade_date and checks.feature = conditioning.feature
    where
        paired.trade_date <= checks.last_date
        -- No view can run EM, so the gaps that it filled are not compared.
        and (paired.expected_value is not null or paired.is_unmatched or not checks.is_estimated)
    window one_date as (partition by paired.model_name, paired.scaled_feature, paired.trade_date)
)

select
    model_name,
    cast(symbol as string) as symbol,
    cast(trade_date as timestamp) as trade_date,
    scaled_feature,
    expected_value,
    written_value
from compared
window one_column as (partition by model_name, scaled_feature)
qualify
    is_unmatched
    or (differs and is_strict)
    or (
        differs
        and 2 * count_if(differs) over one_column > count(coalesce(expected_value, written_value)) over one_column
    )
{%- else -%}
select
    '' as model_name,
    '' as symbol,
    cast(null as timestamp) as trade_date,
    '' as scaled_feature,
    0e0 as expected_value,
    0e0 as written_value
where false
{%- endif %}
