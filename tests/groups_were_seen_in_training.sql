{{ config(enabled=_settings().has_training, severity='warn') }}

-- depends_on: {{ ref('stg_panel') }}, {{ ref('scaler_parameters') }}
{%- set panel = _panel() %}
select
    cast(null as string) as recipe,
    cast(null as string) as group_value
where false
{%- for recipe in panel.recipes %}
{%- for step in recipe.steps %}
{%- if step.scope == 'fit' and step.options.by %}
union all
select distinct
    {{ _text(recipe.name) }} as recipe,
    panel.group_value
from (
    select
        {{ _fold_in_force(panel) }} as fold,
        cast({{ _in_universe(_quote(step.options.by), panel.universe) }} as string) as group_value
    from {{ ref('stg_panel') }}
) as panel
where
    panel.fold is not null and panel.group_value is not null
    and not exists (
        select 1
        from {{ ref('scaler_parameters') }} as learned
        where
            learned.recipe = {{ _text(recipe.name) }} and learned.position = {{ loop.index }}
            and coalesce(learned.fold, '') = panel.fold and learned.group_value = panel.group_value
    )
{%- endif %}
{%- endfor %}
{%- endfor %}
