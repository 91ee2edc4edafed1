from typing import Any

from panelscale.publish import publish


def model(dbt: Any, session: Any) -> Any:
    settings, audit = dbt.ref("build_settings"), dbt.ref("draft_audit")
    return publish(session, settings, audit, dbt.ref("scaling_report"), dbt.ref("cli_macros"))
