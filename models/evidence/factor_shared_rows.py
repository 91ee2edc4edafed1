from typing import Any


def model(dbt: Any, session: Any) -> Any:
    from panelscale.evidence import on_shared_rows

    return on_shared_rows(session, dbt.ref("panelscale", "evidence_plan"), dbt.ref("panelscale", "panel_dates"))
