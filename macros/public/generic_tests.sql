{# Not in tests/generic, where dbt sees no arguments, and warns that generic_tests.yml lists some. #}

{% test rows_kept(model, input) %}

select
    kept.row_count as kept_rows,
    given.row_count as input_rows
from (select count(*) as row_count from {{ model }}) as kept
cross join (select count(*) as row_count from {{ input }}) as given
where kept.row_count <> given.row_count

{% endtest %}


{% test missing_stays_missing(model, column_name=none, input=none, date='trade_date') %}

select *
from {{ panelscale._profile_to_test(model, column_name, date, input) }}
where filled_count > 0

{% endtest %}


{% test finite(model, column_name=none, date='trade_date') %}

{#- NaN sorts above every number, so the extremes show it too. #}
select *
from {{ panelscale._profile_to_test(model, column_name, date) }}
where
    count > 0
    and not ({{ panelscale._dialect().finite.format('min') }} and {{ panelscale._dialect().finite.format('max') }})

{% endtest %}


{% test standardized(model, column_name=none, date='trade_date', ddof=0, is_grouped=false) %}

with

dates as (
    select
        *,
        1e-8 + rounding as tolerance,
        sqrt((count - {{ ddof }}) / count) as expected_std
    from {{ panelscale._profile_to_test(model, column_name, date) }}
    where count > 0
)

-- Groups at zero spread are all 0, so a date of several groups may have a std below 1.
select *
from dates
where not (
    abs(mean) < tolerance
    and (abs(std - expected_std) < tolerance or std = 0 or ({{ is_grouped }} and std < expected_std))
)

{% endtest %}


{% test in_unit_range(model, column_name=none, date='trade_date') %}

select *
from {{ panelscale._profile_to_test(model, column_name, date) }}
where min < 0 or max > 1

{% endtest %}


{% test has_spread(model, column_name=none, date='trade_date') %}

{{ config(severity='warn') }}

select *
from {{ panelscale._profile_to_test(model, column_name, date) }}
where min = max

{% endtest %}
