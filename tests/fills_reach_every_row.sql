{{ config(enabled=_settings().is_on, severity='warn') }}

select
    checks.scaled_feature,
    checks.trade_date,
    checks.unserved_count,
    dictionary.unserved_rows_lack
from {{ ref('panelscale', 'daily_scaling_checks') }} as checks
inner join {{ ref('panelscale', 'data_dictionary') }} as dictionary on checks.scaled_feature = dictionary.scaled_feature
where checks.unserved_count > 0 and dictionary.unserved_rows_lack is not null
