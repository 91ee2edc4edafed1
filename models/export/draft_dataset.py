from typing import Any


def model(dbt: Any, session: Any) -> Any:
    from panelscale.draft import write_draft

    return write_draft(session, dbt.ref("build_settings"), dbt.ref("base_panel"), dbt.ref("panel_dates"))
