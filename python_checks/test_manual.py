"""The walk-through, run as it is printed."""

import os
import re
import subprocess

from harness import BIN, PROJECT


def test_from_prices_and_reports_to_purged_folds(folder):
    page, clone = (PROJECT / "docs" / "training-set.md").read_text("utf-8"), folder.copy_project()
    environment, printed, compared = os.environ | {"PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}"}, "", 0
    for kind, block in re.findall(r"```(\w+)\n(.*?)```", page, re.DOTALL):
        if kind == "yaml":
            (clone / re.search(r"Save this as `(.*?)`", page)[1]).write_text(block, "utf-8")
        elif kind == "sh":
            done = subprocess.run(["sh", "-ec", block], cwd=clone, env=environment, capture_output=True, text=True)
            printed = done.stdout
            assert done.returncode == 0, printed + done.stderr
        else:
            assert block in printed
            compared += 1
    assert compared == 3
