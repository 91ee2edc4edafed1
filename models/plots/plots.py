from typing import Any

from panelscale.plots import draw_all


def model(dbt: Any, session: Any) -> Any:
    return draw_all(dbt.ref("plot_points"))
