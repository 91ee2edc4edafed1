{{ config(enabled=_settings().is_on, materialized='table') }}

-- depends_on: {{ ref('panelscale', 'panel_dates') }}
{%- set rows, from_labels = [], [_text('')] %}
{%- for recipe in _panel().recipes %}
{%- set steps = recipe.steps %}
{%- for feature in _label_features(_panel(), recipe) %}
{%- do from_labels.append(_text(feature ~ '_' ~ recipe.name)) %}
{%- endfor %}
{%- do rows.append({
    'recipe': _text(recipe.name),
    'steps': _text(recipe.text),
    'formula': _text(steps | map(attribute='summary') | join('; then ')),
    'promise': _text(_promise(recipe)),
    'ddof': steps[-1].options.get('ddof', 0),
    'is_grouped': steps[-1].options.by is not none,
    'has_spread': steps | selectattr('spread') | list != [],
    'fills_missing': steps | selectattr('fills') | list != [],
    'unserved_rows_lack': _text(_lacks(recipe)),
}) %}
{%- endfor %}

with

names as (
    {{ _indent(_column_names(_panel().scaled)) }}
),

recipes as (
    {{ _indent(_values(rows)) }}
)

select
    names.position,
    names.scaled_feature,
    names.feature,
    recipes.*,
    names.scaled_feature not in ({{ from_labels | join(', ') }}) as is_predictor
from names
inner join recipes on names.recipe = recipes.recipe
order by names.position
