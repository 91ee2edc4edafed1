from typing import Any


def model(dbt: Any, session: Any) -> Any:
    from panelscale.plots import publish_plots

    return publish_plots(session, dbt.ref("panelscale", "build_settings"), dbt.ref("panelscale", "plot_points"))
