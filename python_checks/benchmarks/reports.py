"""The views that read the whole panel, queried in the DuckDB CLI."""

from measure import BIN, FOLDER, Cost, build, heading, median, row, run
from panels import SHAPES, panel

PANELS = {
    "ten-year": SHAPES["ten-year"],
    "a tenth of the wide": (5000, 25, 158, "B", "float32"),
}


def in_cli(query: str) -> Cost:
    return run(BIN / "duckdb", "panelscale.duckdb", "-c", f"copy ({query}) to 'cli.parquet'")


def reports(repeats: int, only: list[str]) -> None:
    heading("panel", "view", "cost")
    for name, shape in PANELS.items():
        if not only or name in only:
            build(panel(FOLDER, *shape), recipes={"z": ["zscore"]})
            for view in ["method_comparison", "residual_exposures", "missingness_report", "feature_correlations"]:
                row(name, view, median([in_cli(f"from {view}") for _ in range(repeats)]))
