from typing import Any

from panelscale.draft import write_draft


def model(dbt: Any, session: Any) -> Any:
    return write_draft(session, dbt.ref("build_settings"), dbt.ref("base_panel"), dbt.ref("panel_dates"))
