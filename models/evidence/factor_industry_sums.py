from typing import Any


def model(dbt: Any, session: Any) -> Any:
    from panelscale.evidence import by_industry

    return by_industry(session, dbt.ref("panelscale", "evidence_plan"), dbt.ref("panelscale", "panel_dates"))
