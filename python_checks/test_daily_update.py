"""A monthly build opens only the files that it needs, and still equals a build from nothing."""

import os
import random
import shutil

import pandas as pd
import pytest
from harness import make_panel, make_reports
from quick import Quick

from panelscale.reading import ledger, listing

PANEL = make_panel(8, 70)
DAYS = [day for _, day in PANEL.groupby("trade_date")]


@pytest.fixture(autouse=True)
def files_settle_at_once(monkeypatch):
    monkeypatch.setattr(ledger, "SETTLING_SECONDS", 0)


def save(folder, name, rows):
    path = folder.path / "days" / name
    path.parent.mkdir(exist_ok=True)
    (rows.to_csv if name.endswith(".csv") else rows.to_parquet)(path, index=False)
    return path


def from_nothing(runner, folder, **settings):
    fresh = runner.folder(Quick)
    shutil.copytree(folder.path / "days", fresh.path / "days")
    return fresh.build(path="days", layout="monthly", **settings)


@pytest.mark.parametrize("suffix", ["parquet", "csv"])
def test_a_new_day_opens_no_file_of_an_earlier_month(runner, folder, monkeypatch, suffix):
    make_reports(PANEL).to_parquet(reports := folder.path / "reports.parquet")
    settings = {
        "attributes": {"path": str(reports), "date": "announced", "period": "period"},
        "columns": {"price": "PB * 2", "yield": "roe / pe"},
        "returns": {"price": "price", "horizons": [2]},
        "label": [],
        "features": ["pe", "yield"],
        "recipes": {"z": [{"zscore": {"by": "industry"}}, {"zscore": {"window": 3}}]},
    }
    # As tushare gives them. Text has no statistics by which a filter on dates could skip a file.
    days = [day.assign(trade_date=day.trade_date.dt.strftime("%Y%m%d")) for day in DAYS]
    paths = [save(folder, f"{number:02}.{suffix}", day) for number, day in enumerate(days)]
    expected = from_nothing(runner, folder, **settings)
    paths[-1].unlink()
    stamps = {}
    monkeypatch.setattr(listing, "stamp", lambda path: stamps.setdefault(path, ledger.stamp(path)))
    folder.build(path="days", layout="monthly", **settings)

    # The first file gives the columns, and the window reaches back to March. These would fail if they were read.
    for path in paths[1:40]:
        path.write_bytes(b"\0" * 100)
    save(folder, paths[-1].name, days[-1])
    pd.testing.assert_frame_equal(folder.build(path="days", layout="monthly", **settings), expected)
    assert "1 of 4 months need scaling" in folder.log


def test_a_restatement_is_seen_though_it_keeps_the_size_and_the_time(quick):
    path, _ = (save(quick, f"{number}.csv", DAYS[number].assign(pe=11)) for number in range(2))
    settings = {"path": "days", "layout": "monthly", "recipes": {"a": ["arctan"]}}
    quick.build(**settings)
    status = path.stat()
    save(quick, "0.csv", DAYS[0].assign(pe=12))
    os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))
    assert path.stat().st_size == status.st_size
    assert list(quick.build(**settings).pe) == [12] * 8 + [11] * 8


def test_a_file_that_was_just_written_is_not_trusted(tmp_path, monkeypatch):
    (path := tmp_path / "a.csv").touch()
    assert ledger.stamp(path) == ledger.stamp(path)
    monkeypatch.setattr(ledger, "SETTLING_SECONDS", 60)
    assert ledger.stamp(path) != ledger.stamp(path)


CHANGES = [
    lambda day: day,
    lambda day: day.assign(pe=day.pe + 1),
    lambda day: day.assign(pb=[*day.pb.astype(str)[1:], "--"]),
    lambda day: day.assign(symbol=day.symbol.astype(int)),
    lambda day: day.assign(volume=range(8)),
    lambda day: day.assign(volume=0.5),
    lambda day: day.assign(file_index=3),
    lambda day: day[:0],
]


class Lasting(Quick):
    """Keeps the index from one build to the next, as dbt's database does."""

    def start(self):
        is_kept = self.database and self.database.sql("from duckdb_tables() where table_name like '%_index'").fetchall()
        index = self.database.sql("from read_input_index").to_arrow_table() if is_kept else None
        super().start()
        if is_kept:
            self.database.from_arrow(index).create("read_input_index")


@pytest.mark.parametrize("seed", range(6))
def test_any_history_of_changes_equals_a_build_from_nothing(runner, seed):
    chance, folder, suffix = random.Random(seed), runner.folder(Lasting), ["csv", "parquet"][seed % 2]
    settings = {"recipes": {"z": ["zscore"]}, "features": ["pe", "pb"]}
    for number in [0, 20, 30]:
        save(folder, f"{number:02}.{suffix}", DAYS[number])
    for number in range(41, 47):
        changed = chance.choice([number, number, number - 1, 20, 25])
        save(folder, f"{changed:02}.{suffix}", chance.choice(CHANGES)(DAYS[changed]))
        if chance.random() < 0.3:
            (folder.path / "days" / f"{number - 1}.{suffix}").unlink(missing_ok=True)
        updated = folder.build(path="days", layout="monthly", **settings)
        pd.testing.assert_frame_equal(updated, from_nothing(runner, folder, **settings))


@pytest.mark.parametrize("suffix", ["parquet", "csv"])
def test_a_new_file_is_checked_against_the_old_ones(runner, suffix):
    folder, settings = runner.folder(Lasting), {"path": "days", "layout": "monthly"}
    for number in range(3):
        save(folder, f"{number}.{suffix}", DAYS[number])
    folder.build(**settings)
    save(folder, f"3.{suffix}", DAYS[1][:1])
    message = folder.refusal(**settings)
    assert f"1.{suffix} and " in message
    assert f"3.{suffix}: " in message


def test_the_index_has_each_column_that_is_checked(runner, quick):
    """Numbers as keys, flags and prices, under names that match only loosely, and a feature of an odd type."""
    for number, day in enumerate(DAYS[:4]):
        columns = {"Stock Code": day.symbol.astype(int), "Trade Date": 20250101 + number, "Is Member": 1.0}
        odd = day.pe.astype(str).str.encode("ascii")
        save(quick, f"{number}.parquet", pd.DataFrame(columns | {"Close Price": day.pb, "pe": odd}))
    settings = {"symbol": "stockcode", "date": "tradedate", "universe": "ismember", "label": [], "path": "days"}
    settings |= {"columns": {"Half Price": '"close price" / 2'}, "returns": {"price": "halfprice", "horizons": [1]}}
    monthly = quick.build(layout="monthly", **settings).drop(columns="panel_month")
    whole = runner.folder(Quick).build(**settings | {"path": str(quick.path / "days")})
    pd.testing.assert_frame_equal(monthly, whole)
    assert whole.forward_return_1.count() == 16
