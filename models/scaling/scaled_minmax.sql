{{ config(enabled=_is_on()) }}

select
    {{ _window_columns('minmax') }}
from {{ ref('stg_panel') }}
