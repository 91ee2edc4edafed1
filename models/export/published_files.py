from typing import Any


def model(dbt: Any, session: Any) -> Any:
    from panelscale.publish import publish

    return publish(
        session,
        dbt.ref("panelscale", "build_settings"),
        dbt.ref("panelscale", "checked_build"),
        dbt.ref("panelscale", "scaling_report"),
        dbt.ref("panelscale", "cli_macros"),
    )
