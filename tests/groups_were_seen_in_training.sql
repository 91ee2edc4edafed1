{{ config(enabled=_settings().has_training, severity='warn') }}

-- depends_on: {{ ref('panelscale', 'stg_panel') }}, {{ ref('panelscale', 'scaler_parameters') }}
{%- set panel = _panel() %}
select
    cast(null as string) as recipe,
    cast(null as string) as scaled_features,
    cast(null as string) as group_value,
    cast(null as timestamp) as trade_date,
    0 as row_count
where false
{%- for recipe in panel.recipes %}
{%- for step in recipe.steps %}
{%- if step.scope == 'fit' and step.options.by %}
union distinct
select
    {{ _text(recipe.name) }} as recipe,
    {{ _scaled_features_text(recipe) }} as scaled_features,
    panel.group_value,
    panel.trade_date,
    count(*) as row_count
from (
    select
        {{ panel.date }} as trade_date,
        {{ _fold_in_force(panel) }} as fold,
        {{ _in_universe(_group_value(_quote_all(step.options.by)), panel.universe) }} as group_value
    from {{ ref('panelscale', 'stg_panel') }}
) as panel
where
    panel.fold is not null and panel.group_value is not null
    and not exists (
        select 1
        from {{ ref('panelscale', 'scaler_parameters') }} as learned
        where
            learned.recipe = {{ _text(recipe.name) }} and learned.position = {{ loop.index }}
            and coalesce(learned.fold, '') = panel.fold and learned.group_value = panel.group_value
    )
group by panel.group_value, panel.trade_date
{%- endif %}
{%- endfor %}
{%- endfor %}
