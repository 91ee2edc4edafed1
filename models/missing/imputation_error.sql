{{ config(enabled=_is_requested('imputation_error'), materialized='table') }}

-- depends_on: {{ ref('base_panel') }}, {{ _recipe_dependencies() }}
{%- if execute %}
{%- set recipes = _trial_recipes() %}
{%- set hidden = {} %}
{%- for feature in _panel().features %}
{%- do hidden.update({feature: _quote('_hidden:' ~ feature)}) %}
{%- endfor %}
{%- set applied = _apply_recipes(recipes, _rows_with_hidden_values(), keep=['_cap_decile'] + hidden.values() | list) %}

{#- fill_em has the standard deviation of each date's visible values. #}
{%- set names = applied.plan.last['trial:em'].names %}
{%- set errors = [] %}
{%- for recipe in recipes %}
{%- for feature, truth in hidden.items() %}
{%- set miss = applied.columns[feature ~ '_' ~ recipe.name] ~ ' - ' ~ truth %}
{%- do errors.append({
    'feature': feature, 'recipe': recipe.name.removeprefix('trial:'), 'name': feature,
    'sql': '(' ~ miss ~ ') / nullif(' ~ names[feature].std ~ ', 0)',
}) %}
{%- endfor %}
{%- endfor %}
{{ _with(applied.queries + [('errors', _long_format(applied.last, errors, {'cap_decile': '_cap_decile'}))], '') }}
select
    feature,
    recipe as method,
    cap_decile,
    count(*) as hidden_count,
    sqrt(avg(value * value)) as rmse
from errors
where cap_decile is not null
group by feature, recipe, cap_decile

union all

select
    feature,
    recipe as method,
    null as cap_decile,
    count(*) as hidden_count,
    sqrt(avg(value * value)) as rmse
from errors
group by feature, recipe
order by feature asc, cap_decile asc nulls first, rmse asc
{%- endif %}
