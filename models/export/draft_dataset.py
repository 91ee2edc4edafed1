from typing import Any


def model(dbt: Any, session: Any) -> Any:
    from panelscale.draft import write_draft

    return write_draft(
        session,
        dbt.ref("panelscale", "build_settings"),
        dbt.ref("panelscale", "base_panel"),
        dbt.ref("panelscale", "panel_dates"),
    )
