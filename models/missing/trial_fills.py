from typing import Any


def model(dbt: Any, session: Any) -> Any:
    from panelscale.trials import fill_hidden_values

    return fill_hidden_values(session, dbt.ref("build_settings"), dbt.ref("stg_panel"), dbt.ref("panel_dates"))
