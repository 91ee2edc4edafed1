{{ config(enabled=_settings().has_em, severity='warn') }}

select *
from {{ ref('em_diagnostics') }}
where not converged
