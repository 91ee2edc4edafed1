from typing import Any


def model(dbt: Any, session: Any) -> Any:
    from panelscale.trials import fill_hidden_values

    return fill_hidden_values(
        session,
        dbt.ref("panelscale", "build_settings"),
        dbt.ref("panelscale", "stg_panel"),
        dbt.ref("panelscale", "panel_dates"),
    )
