{% test in_unit_range(model, column_name=none, date='trade_date') %}

select *
from {{ panelscale._profile_to_test(model, column_name, date) }}
where min < 0 or max > 1

{% endtest %}
