{{ config(enabled=_has_em()) }}

select distinct
    recipe,
    trade_date,
    iterations,
    last_change,
    ridge,
    converged,
    nullif(fold, '') as fold
from {{ ref('em_filled') }}
