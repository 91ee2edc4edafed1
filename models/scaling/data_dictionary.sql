{{ config(enabled=_settings().is_on, materialized='table') }}

-- depends_on: {{ ref('panel_dates') }}
{%- set rows = [] %}
{%- for recipe in _panel().recipes %}
{%- set steps = recipe.steps %}
{%- set shared = {
    'recipe': _text(recipe.name),
    'steps': _text(recipe.text),
    'formula': _text(steps | map(attribute='summary') | join('; then ')),
    'promise': _text(_promise(recipe)),
    'ddof': steps[-1].options.get('ddof', 0),
    'is_grouped': steps[-1].options.by is not none,
    'has_spread': steps | selectattr('spread') | list != [],
    'fills_missing': steps | selectattr('fills') | list != [],
} %}
{%- for feature in recipe.features %}
{%- do rows.append(dict(
    {'position': rows | length + 1, 'scaled_feature': _text(feature ~ '_' ~ recipe.name), 'feature': _text(feature)},
    **shared
)) %}
{%- endfor %}
{%- endfor %}
{{ _values(rows) }}
