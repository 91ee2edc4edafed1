from typing import Any


def model(dbt: Any, session: Any) -> Any:
    from panelscale.forecasts import forecast_all

    return forecast_all(dbt.ref("panelscale", "forecast_inputs"), dbt.ref("panelscale", "forecast_plan"))
