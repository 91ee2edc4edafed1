from typing import Any


def model(dbt: Any, session: Any) -> Any:
    from panelscale.publish import publish

    settings, audit = dbt.ref("build_settings"), dbt.ref("draft_audit")
    return publish(session, settings, audit, dbt.ref("scaling_report"), dbt.ref("cli_macros"))
