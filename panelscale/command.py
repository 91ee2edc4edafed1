"""The `panelscale` command: dbt, with the bundled project, working in the current folder."""

import os
import re
import sys
from pathlib import Path

import duckdb
from dbt.cli.main import cli

from panelscale.clean import clean
from panelscale.errors import InputError
from panelscale.packages import require_packages


def main() -> None:
    project = Path(__file__).with_name("project")
    try:
        if sys.argv[1:2] == ["clean"] and not {"-h", "--help"} & set(sys.argv):
            return clean(Path.cwd(), project)
        if re.search(r" (-t|--target)[ =]spark( |$)", " ".join(sys.argv)):
            require_packages(["spark"])
    except (InputError, duckdb.Error, OSError) as error:
        sys.exit(str(error))

    os.environ.update(DBT_PROJECT_DIR=str(project), DBT_PROFILES_DIR=str(project))
    # dbt would put these beside the project, inside the installed package.
    os.environ.setdefault("DBT_TARGET_PATH", str(Path.cwd() / "target"))
    os.environ.setdefault("DBT_LOG_PATH", str(Path.cwd() / "logs"))
    cli(prog_name="panelscale")
