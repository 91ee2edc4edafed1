{% test rows_kept(model, input) %}

select
    kept.row_count as kept_rows,
    given.row_count as input_rows
from (select count(*) as row_count from {{ model }}) as kept
cross join (select count(*) as row_count from {{ input }}) as given
where kept.row_count <> given.row_count

{% endtest %}
