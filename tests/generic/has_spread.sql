{% test has_spread(model, column_name=none, date='trade_date') %}

{{ config(severity='warn') }}

select *
from {{ panelscale._profile_to_test(model, column_name, date) }}
where min = max

{% endtest %}
