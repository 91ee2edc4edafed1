{{ config(enabled=_is_on()) }}

select
    {{ _window_columns('zscore') }}
from {{ ref('stg_panel') }}
