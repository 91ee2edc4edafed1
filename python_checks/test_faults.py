"""Whatever goes wrong, the outputs are the old ones or the new ones, whole, and the next build succeeds."""

import random
import resource
import subprocess
import time

import pandas as pd
import pytest
from harness import BIN, make_panel
from quick import Quick

OLD, NEW = make_panel(500, 300, seed=1), make_panel(500, 301, seed=2)


def start(folder, **options):
    command = [BIN / "dbt", *folder.arguments("build")]
    return subprocess.Popen(command, cwd=folder.path, stdout=subprocess.PIPE, text=True, **options)


def read_until(process, text):
    assert any(text in line for line in process.stdout)


@pytest.fixture
def state(folder):
    """Builds OLD, makes NEW the input, and gives a function that says which of them each output holds."""
    Quick(folder.path, None).build(OLD)
    folder.use(NEW)

    def holds():
        output, report = folder.output(), pd.read_csv(folder.outputs / "scaling_report.csv")
        panels = {len(OLD): ("old", OLD), len(NEW): ("new", NEW)}
        name, panel = panels[len(output)]
        assert output.pe.equals(panel.pe) and output.notna().all(axis=None) and len(report) == 6
        return {name, panels[report["count"][0]][0]}

    yield holds
    folder.build(NEW)
    assert holds() == {"new"}
    assert sorted(file.name for file in folder.outputs.iterdir()) == [
        ".panelscale.lock",
        "build.json",
        "ml_dataset_scaled.parquet",
        "panelscale.sql",
        "scaling_report.csv",
    ]


def test_killed_at_random_moments(folder, state):
    moments = random.Random(0)
    for model, longest in [
        ("panel_dates", 0.5),
        ("draft_dataset", 0.5),
        ("draft_dataset", 1),
        ("published_files", 0.03),
    ]:
        with start(folder) as process:
            read_until(process, f"main.{model}")
            time.sleep(moments.uniform(0, longest))
            process.kill()
        assert len(state()) == 1 or not (folder.outputs / "build.json").exists()


def test_no_room_to_write(folder, state):
    # A limit on file size fails a write part-way, as a full disk does, and needs no privileges.
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (8_000_000, 8_000_000))

    with start(folder, preexec_fn=limit) as process:
        read_until(process, "File too large")
        process.communicate()
    assert process.returncode == 1 and state() == {"old"}


def test_truncated_input(folder, state):
    file = folder.path / "panel.parquet"
    file.write_bytes(file.read_bytes()[:-5000])
    assert "panel.parquet" in folder.refusal()
    assert state() == {"old"}


@pytest.mark.parametrize("shares_a_database", [True, False])
def test_two_builds_at_once(folder, state, runner, shares_a_database):
    other = folder if shares_a_database else runner.folder()
    other.use(path=str(folder.path / "panel.parquet"), output_dir=str(folder.outputs))
    with start(folder) as first, start(other) as second:
        logs = [process.communicate()[0] for process in (first, second)]
    failed = [log for log, process in zip(logs, (first, second), strict=True) if process.returncode]
    assert len(failed) <= shares_a_database and all("lock" in log for log in failed)
    assert state() == {"new"}
