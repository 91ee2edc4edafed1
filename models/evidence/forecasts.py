from typing import Any

from panelscale.forecasts import forecast_all


def model(dbt: Any, session: Any) -> Any:
    return forecast_all(dbt.ref("forecast_inputs"), dbt.ref("forecast_plan"))
