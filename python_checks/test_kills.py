"""Publishing is killed before each of its changes to the file system. Nothing is lost, and the next build is whole."""

import itertools
import os
import shutil
import signal
import subprocess
import sys

import pandas as pd
import pytest
from harness import PROJECT, make_panel
from quick import Quick

from panelscale import folder as output_folder
from panelscale.files import acquire
from panelscale.folder import LOCK, OutputFolder, locked

OLD = make_panel(3, 50)
# In the monthly layout January goes, February stays, March changes and April is new.
NEW = pd.concat([OLD[OLD.trade_date >= "2025-02-01"], make_panel(3, 20, seed=1, start="2025-03-12")])
FITTED = {"std": [{"zscore": {"fit": True}}]}
FOLD = {"name": "a", "train_start": "2025-01-01", "train_end": "2025-01-20", "test_start": "2025-01-21"}
CHANGES = {"os.rename", "os.remove", "os.rmdir", "os.mkdir"}


def run_until_change(number, task):
    """Runs the task in a child that is killed just before its nth change. Returns whether it was."""
    changes = itertools.count()

    def kill(event, arguments):
        is_change = event in CHANGES or (event == "open" and "w" in (arguments[1] or ""))
        if is_change and next(changes) == number:
            os.kill(os.getpid(), signal.SIGKILL)

    if not (child := os.fork()):
        sys.addaudithook(kill)
        try:
            task()
            os._exit(0)
        finally:
            os._exit(1)
    status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    assert status in (0, -signal.SIGKILL)
    return status != 0


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
@pytest.mark.parametrize("layout", ["file", "monthly"])
def test_a_kill_at_each_point_of_publishing(quick, runner, monkeypatch, layout):
    settings = {"layout": layout, "recipes": FITTED if layout == "file" else None}
    quick.build(OLD, folds=[FOLD | {"test_end": "2025-01-31"}], **settings)
    (quick.outputs / "scaling_report.csv").write_text("my notes")
    (quick.outputs / "model.pkl").write_text("my model")
    old, killed = quick.files(), []
    precious = {b"my notes", b"my model", old.get("scaler_parameters.parquet", b"my model")}

    def publish_copies(self, draft, record, kept):
        while True:
            user = runner.folder(Quick)
            shutil.copytree(self.path, user.outputs, ignore=shutil.ignore_patterns("*.lock"))
            copy = user.outputs
            if not run_until_change(len(killed), lambda c=copy: publish(OutputFolder(c), c / draft.name, record, kept)):
                return publish(self, draft, record, kept)
            killed.append(user)

    publish = OutputFolder.publish
    settings |= {"train": {"end": "2025-02-20"}} if layout == "file" else {}
    with monkeypatch.context() as patched:
        patched.setattr(OutputFolder, "publish", publish_copies)
        expected = quick.build(NEW, **settings)
    new = quick.files()

    states, rebuilt = [], []
    for user in killed:
        files = user.files()
        assert precious <= set(files.values())
        states.append("old" if files == old else "new" if files == new else "mixed")
        assert ("build.json" in files) == (states[-1] != "mixed")
        # Kills that leave the same folder need one build between them.
        if (left := sorted(path.relative_to(user.outputs) for path in user.outputs.rglob("*"))) not in rebuilt:
            rebuilt.append(left)
            pd.testing.assert_frame_equal(user.build(NEW, **settings), expected)
            assert user.record()["files"] == quick.record()["files"] and precious <= set(user.files().values())
            assert user.files().keys() == new.keys() and [path.name for path in user.outputs.glob(".*")] == [LOCK]
    assert [state for state, _ in itertools.groupby(states)] == ["old", "mixed", "new"]


def test_data_is_synced_before_it_is_renamed(quick, monkeypatch):
    synced, unsynced_at_commit = set(), []

    def sync(paths):
        synced.update(paths)

    def rename(draft, journal):
        unsynced_at_commit.append({draft, *draft.rglob("*")} - synced)
        os.rename(draft, journal)  # noqa: PTH104

    for module in ["folder", "draft_folders", "reading.copies"]:
        monkeypatch.setattr(f"panelscale.{module}.sync", sync)
    monkeypatch.setattr("pathlib.Path.rename", rename)
    quick.build(OLD, layout="monthly")
    # What was learnt of the input, and then the output.
    assert unsynced_at_commit == [set(), set()]


def test_the_lock_is_held_until_its_process_is_killed(quick, monkeypatch):
    holder = f"""if True:
        from pathlib import Path
        from panelscale.folder import locked
        with locked(Path({str(quick.outputs)!r})):
            input("held\\n")"""
    options = {"cwd": PROJECT, "stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    monkeypatch.setattr(output_folder, "SECONDS_TO_WAIT", 0.1)
    with subprocess.Popen([sys.executable, "-c", holder], **options) as process:
        assert process.stdout.readline() == b"held\n"
        assert "held the lock" in quick.refusal(OLD)
        process.kill()
    assert len(quick.build(OLD)) == len(OLD)
    with locked(quick.outputs):
        assert acquire(quick.outputs / LOCK, 0) is None
