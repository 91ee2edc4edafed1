from typing import Any


def model(dbt: Any, session: Any) -> Any:
    from panelscale.report.files import publish_factor_report

    tables = {
        "summary": dbt.ref("panelscale", "factor_summary"),
        "quantiles": dbt.ref("panelscale", "factor_quantiles"),
        "turnover": dbt.ref("panelscale", "factor_turnover"),
        "ic_by_horizon": dbt.ref("panelscale", "factor_ic_by_horizon"),
        "ic_by_year": dbt.ref("panelscale", "factor_ic_by_year"),
        "ic_by_industry": dbt.ref("panelscale", "factor_ic_by_industry"),
        "recipe_tests": dbt.ref("panelscale", "factor_recipe_tests"),
    }
    return publish_factor_report(
        session, dbt.ref("panelscale", "build_settings"), tables, dbt.ref("panelscale", "factor_pages")
    )
