"""The panelscale command. test_installing.py runs it as installed."""

import contextlib
import os
import pty
import subprocess
import sys

import pytest
import yaml
from harness import PROJECT, make_panel

from panelscale.command import merged_vars
from panelscale.errors import InputError

COMMAND = [sys.executable, "-c", "from panelscale.command import main; main()"]
SETTINGS = "path: 面板.parquet\nfeatures: [pe, pb]\nrecipes: {z: [zscore]}\ntrain: {end: 2025-01-31}"


@pytest.fixture
def panelscale(folder):
    def run(*arguments, stderr=subprocess.PIPE):
        environment = os.environ | {"PYTHONPATH": str(PROJECT), "DBT_TARGET_PATH": str(folder.target)}
        return subprocess.run(
            [*COMMAND, *arguments], cwd=folder.path, env=environment, stdout=subprocess.PIPE, stderr=stderr, text=True
        )

    panel = make_panel()
    panel.assign(pb=panel.pb.mask(panel.index < 30, 1)).to_parquet(folder.path / "面板.parquet")
    (folder.path / "settings.yml").write_text(SETTINGS, "utf-8-sig")
    return run


def test_a_build_prints_its_warnings_and_a_summary_and_a_bar_only_on_a_terminal(panelscale, folder):
    screen, terminal = pty.openpty()
    done = panelscale("build", "--settings", "settings.yml", stderr=terminal)
    os.close(terminal)
    with contextlib.closing(open(screen, "rb", buffering=0)) as shown:  # noqa: PTH123, SIM115
        assert b"[###" in shown.read(4096)
    warning, written, summary = done.stdout.splitlines()
    assert (done.returncode, warning) == (0, "panelscale: pb_z has no spread on 2025-01-01: 30 rows.")
    assert str(folder.outputs) in written and summary.endswith("tests passed and 1 warned.")

    refused = panelscale("build", "--settings=settings.yml", "--vars", "{panel_features: [pee]}")
    assert (refused.returncode, refused.stdout) == (1, "")
    assert refused.stderr.startswith('panelscale: panel_features names the column "pee"')
    assert len(refused.stderr.splitlines()) == 2 and "\r" not in refused.stderr


def test_verbose_gives_dbts_log_and_other_arguments_go_to_dbt(panelscale):
    log = panelscale("run", "--verbose", "-s", "+panel_dates", "--settings", "settings.yml").stdout
    assert "OK created sql table model main.panel_dates" in log and "draft_dataset" not in log
    done = panelscale("build", "--no-such-thing")
    assert done.returncode == 2 and "--no-such-thing" in done.stderr


@pytest.mark.parametrize("arguments", [[], ["--help"], ["build", "-h"]])
def test_help_is_about_panelscale(panelscale, arguments):
    done = panelscale(*arguments)
    assert done.returncode == 0 and "--settings FILE" in done.stdout and "snapshot" not in done.stdout


def test_a_settings_file(tmp_path):
    file = tmp_path / "a.yml"
    for text in ["path: a\npanel_symbol: b", "name: x\nvars: {panel_path: a, panel_symbol: b}"]:
        file.write_text(text)
        assert yaml.safe_load(merged_vars(file, "{panel_symbol: c}")) == {"panel_path": "a", "panel_symbol": "c"}
    for content, phrase in [(b"", "by name"), (b"a: [", "not YAML"), ("path: 面板".encode("gbk"), "UTF-8")]:
        file.write_bytes(content)
        with pytest.raises(InputError, match=phrase):
            merged_vars(file, None)
    with pytest.raises(InputError, match="is no file"):
        merged_vars(tmp_path / "b.yml", None)
