from typing import Any


def model(dbt: Any, session: Any) -> Any:
    from panelscale.packages import required_packages

    return session.sql("select unnest(?) as package", params=[required_packages(["scaling", *dbt.reports])])
