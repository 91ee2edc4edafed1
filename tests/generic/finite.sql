{% test finite(model, column_name=none, date='trade_date') %}

{#- NaN sorts above every number, so the extremes show it too. #}
select *
from {{ panelscale._profile_to_test(model, column_name, date) }}
where
    count > 0
    and not ({{ panelscale._dialect().finite.format('min') }} and {{ panelscale._dialect().finite.format('max') }})

{% endtest %}
