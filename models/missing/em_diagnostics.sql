{{ config(enabled=_settings().has_em) }}

-- depends_on: {{ ref('panelscale', 'draft_dataset') }}
select
    recipe,
    trade_date,
    iterations,
    last_change,
    ridge,
    converged,
    fold
from {{ _em_runs() }}
