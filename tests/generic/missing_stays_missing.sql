{% test missing_stays_missing(model, column_name=none, input=none, date='trade_date') %}

select *
from {{ panelscale._profile_to_test(model, column_name, date, input) }}
where filled_count > 0

{% endtest %}
