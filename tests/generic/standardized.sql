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
