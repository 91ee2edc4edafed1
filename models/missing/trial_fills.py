from typing import Any

from panelscale.trials import fill_hidden_values


def model(dbt: Any, session: Any) -> Any:
    return fill_hidden_values(session, dbt.ref("build_settings"), dbt.ref("stg_panel"), dbt.ref("panel_dates"))
