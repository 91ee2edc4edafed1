from typing import Any


def model(dbt: Any, session: Any) -> Any:
    from panelscale.plots import draw_all

    return draw_all(dbt.ref("plot_points"))
