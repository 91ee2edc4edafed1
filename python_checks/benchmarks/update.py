"""One more day in the monthly layout, beside the sample's build."""

import shutil
from collections.abc import Callable
from pathlib import Path
from typing import Any

from forms import daily_files, folder_of
from measure import FOLDER, OUTPUTS, Cost, build, dbt_build, heading, median, row
from panels import panel, rewritten

# The input, its settings, and what makes it whole or takes its last day away.
Growing = tuple[Path, dict[str, Any], Callable[[bool], object]]


def one_file(whole: Path) -> Growing:
    earlier = "from source where trade_date < (select max(trade_date) from source)"
    before, source = rewritten(whole, "but-a-day.parquet", earlier), FOLDER / "growing.parquet"
    return source, {}, lambda is_whole: shutil.copy(whole if is_whole else before, source)


def file_a_day(whole: Path, form: str, suffix: str, **settings: Any) -> Growing:
    folder = folder_of(whole, form, daily_files(suffix))
    last, aside = max(folder.iterdir()), FOLDER / "last-day"
    return folder, settings, lambda is_whole: aside.rename(last) if is_whole else last.rename(aside)


def update(repeats: int, only: list[str]) -> None:
    heading("the ten-year panel as", "full build", "one more day", "beyond the sample's build")
    whole = panel(FOLDER)
    sample = median([dbt_build() for _ in range(repeats + 1)][1:])
    for name, prepare in {
        "one parquet file": lambda: one_file(whole),
        "a parquet file a day": lambda: file_a_day(whole, "daily-parquet", "parquet"),
        "a CSV a day": lambda: file_a_day(whole, "daily-CSVs", "csv", date={"from": "filename"}),
    }.items():
        if only and not any(word in name for word in only):
            continue
        (source, settings, set_whole), full, added = prepare(), list[Cost](), list[Cost]()
        for _ in range(repeats):
            shutil.rmtree(OUTPUTS, ignore_errors=True)
            shutil.rmtree(FOLDER / ".panelscale.duckdb.input", ignore_errors=True)
            (FOLDER / "panelscale.duckdb").unlink()
            for costs, is_whole in [(full, False), (added, True)]:
                set_whole(is_whole)
                costs.append(build(source, layout="monthly", **settings))
        row(name, median(full), median(added), f"{median(added).seconds - sample.seconds:.1f} s")
