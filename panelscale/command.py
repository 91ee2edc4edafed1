"""The `panelscale` command: dbt, with the bundled project, working in the current folder."""

import os
from pathlib import Path

from dbt.cli.main import cli


def main() -> None:
    project = str(Path(__file__).with_name("project"))
    os.environ.update(DBT_PROJECT_DIR=project, DBT_PROFILES_DIR=project)
    # dbt would put these beside the project, inside the installed package.
    os.environ.setdefault("DBT_TARGET_PATH", str(Path.cwd() / "target"))
    os.environ.setdefault("DBT_LOG_PATH", str(Path.cwd() / "logs"))
    cli(prog_name="panelscale")
