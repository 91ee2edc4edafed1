{{ config(enabled=_settings().is_on) }}

{%- set panel = _panel() %}
{%- set exposures = _exposures(panel) if _is_open() else [] %}
{%- set kept = {'trade_date': panel.date} %}
{%- for exposure in exposures %}
{%- do kept.update({exposure.name: exposure.sql}) %}
{%- endfor %}

with

cells as (
    {{ _long_format(ref('panelscale', 'scaled_panel'), _raw_and_scaled(raw=false), kept) }}
),

{%- for exposure in exposures if exposure.is_group %}

{{ exposure.name }}_groups as (
    select
        trade_date,
        scaled_feature,
        count(*) as members,
        var_pop(value) as variance
    from cells
    where {{ exposure.name }} is not null
    group by trade_date, scaled_feature, {{ exposure.name }}
),

{{ exposure.name }}_within as (
    select
        trade_date,
        scaled_feature,
        sum(members * variance) / sum(members) as variance
    from {{ exposure.name }}_groups
    group by trade_date, scaled_feature
),
{%- endfor %}

dates as (
    select
        trade_date,
        feature,
        {%- for exposure in exposures %}
        {%- set value = 'case when ' ~ exposure.name ~ ' is not null then value end' %}
        {%- if exposure.is_group %}
        var_pop({{ value }}) as {{ exposure.name }}_variance,
        {%- else %}
        {{ _correlation(value, exposure.name) }} as {{ exposure.name }}_correlation,
        {%- endif %}
        {%- endfor %}
        scaled_feature
    from cells
    group by trade_date, feature, scaled_feature
)
{%- set measures, sources = {}, ['dates'] %}
{%- for exposure in exposures %}
{%- if exposure.is_group %}
{%- set r2 = '1 - {0}_within.variance / nullif(dates.{0}_variance, 0)'.format(exposure.name) %}
{%- do measures.update({exposure.r2: r2}) %}
{%- do sources.append('left join ' ~ exposure.name ~ '_within using (trade_date, scaled_feature)') %}
{%- else %}
{%- set correlation = 'dates.' ~ exposure.name ~ '_correlation' %}
{%- do measures.update({exposure.correlation: correlation, exposure.r2: 'pow(' ~ correlation ~ ', 2)'}) %}
{%- endif %}
{%- endfor %}

select
    dates.trade_date,
    dates.feature,
    {{ (['dates.scaled_feature'] + _aliased(measures)) | join(',\n    ') }}
from {{ sources | join('\n') }}
