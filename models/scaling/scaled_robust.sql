{{ config(enabled=_is_on()) }}

select
    {{ _window_columns('robust') }}
from {{ ref('stg_panel') }}
