"""As a dbt package from git, from a wheel, and by pip from git: each outside the checkout."""

import json
import os
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from harness import BIN, KEYS, assert_close, make_panel
from scipy import stats

PANEL = make_panel().assign(pb=lambda panel: panel.pb.mask(panel.index % 7 == 0))
ZSCORES = PANEL.groupby("trade_date").pe.transform(stats.zscore)
PROFILE = "mine: {target: dev, outputs: {dev: {type: duckdb, path: mine.duckdb, schema: research, threads: 4}}}"
MODELS = {
    "factors": "select * from 'panel.parquet'",
    "columns": """select symbol, trade_date, {{ panelscale.zscore('pe', 'trade_date') }} as z,
        {{ panelscale.gauss_rank('pe', 'trade_date', by='industry') }} as g,
        {{ panelscale.demean('pe', 'trade_date', symbol='symbol', window=2) }} as d,
        {{ panelscale.natural_log('pb') }} as l from {{ ref('factors') }}""",
    "chained": """{{ panelscale.scale(ref('factors'), ['pb'], ['fill_last', {'neutralize': {'industry': 'industry'}}],
        'trade_date', symbol='symbol') }}""",
}
SCORING = """import pandas, panelscale
print(panelscale.load("data/processed").transform(pandas.read_parquet("my.parquet")).pe_zscore.tolist())"""


def run(folder, *command, **environment):
    done = subprocess.run(command, cwd=folder, env=os.environ | environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def repository(runner):
    project = runner.folder().copy_project()
    run(project, "git", "init", "--initial-branch", "main")
    run(project, "git", "add", ".")
    run(project, "git", "-c", "user.name=test", "-c", "user.email=test@example.com", "commit", "-m", "Release")
    return project


@pytest.fixture
def host(repository, folder):
    """A user's project with the package installed. Gives a function that runs dbt in it."""

    def dbt(command, models=None, **variables):
        project = {"name": "mine", "profile": "mine", "vars": variables, "flags": {"send_anonymous_usage_stats": False}}
        (folder.path / "dbt_project.yml").write_text(json.dumps(project | {"models": models or {}}))
        return run(folder.path, BIN / "dbt", *command.split())

    PANEL.to_parquet(folder.path / "panel.parquet")
    (folder.path / "profiles.yml").write_text(PROFILE)
    (folder.path / "packages.yml").write_text(f"packages: [{{git: '{repository.as_uri()}', revision: main}}]")
    (folder.path / "models").mkdir()
    dbt("deps")
    return dbt


def test_as_a_dbt_package(host, folder):
    def table(name):
        with folder.connect("mine") as database:
            return database.sql(f"from research.{name} order by trade_date, symbol").df()

    dbt = host
    for name, sql in MODELS.items():
        (folder.path / "models" / f"{name}.sql").write_text("{{ config(materialized='table') }}\n" + sql)

    log = dbt("build")
    assert "TOTAL=3" in log and "hook" not in log and "WARNING" not in log
    assert not (folder.path / "data").exists()
    by_industry = [PANEL.trade_date, PANEL.industry]
    gauss = PANEL.pe.groupby(by_industry).transform(lambda x: stats.norm.ppf((x.rank() - 0.5) / len(x)))
    expected = [ZSCORES, gauss, PANEL.groupby("symbol").pe.diff() / 2, np.log(PANEL.pb)]
    assert_close(table("columns")[["z", "g", "d", "l"]].T, expected)
    filled = PANEL.groupby("symbol").pb.ffill()
    assert_close(
        table("chained")[["pb", "pb_scaled"]].T, [PANEL.pb, filled - filled.groupby(by_industry).transform("mean")]
    )

    recipes = {"zscore": ["zscore"], "em": ["fill_em"]}
    assert "WARNING" not in dbt("build -s factors+", panel_relation="{{ ref('factors') }}", panel_recipes=recipes)
    output = folder.output()
    pd.testing.assert_frame_equal(output[KEYS], PANEL[KEYS])
    assert_close(output.pe_zscore, ZSCORES)
    assert output.pb_em.notna().all()


@pytest.mark.parametrize("models", [None, {"+materialized": "table"}])
def test_an_ephemeral_model_as_the_panel(host, folder, models):
    (folder.path / "models" / "factors.sql").write_text("{{ config(materialized='ephemeral') }}" + MODELS["factors"])
    assert "WARNING" not in host("build", models, panel_relation="{{ ref('factors') }}")
    assert_close(folder.output().pe_zscore, ZSCORES)
    (folder.path / "panel.parquet").unlink()
    assert "no look-ahead" in host("run-operation audit_look_ahead", models, panel_relation="{{ ref('factors') }}")


def test_a_postgres_project_parses(host, folder):
    # Parsing makes no connection.
    target = {
        "type": "postgres",
        "host": "127.0.0.1",
        "port": 1,
        "user": "",
        "password": "",
        "dbname": "d",
        "schema": "s",
    }
    (folder.path / "profiles.yml").write_text(json.dumps({"mine": {"target": "dev", "outputs": {"dev": target}}}))
    assert "WARNING" not in host("parse")
    nodes = json.loads((folder.path / "target/manifest.json").read_text())["nodes"]
    assert [name for name, node in nodes.items() if node["config"]["enabled"]] == []


@pytest.mark.parametrize("route", ["wheel", "git"])
def test_as_a_python_package(repository, folder, tmp_path, route):
    pip, source = [sys.executable, "-m", "pip"], f"git+{repository.as_uri()}"
    # The dependencies and the build backend are those of this environment, so no index is needed.
    offline = ["--no-deps", "--no-build-isolation", "--no-index"]
    if route == "wheel":
        run(tmp_path, *pip, "wheel", *offline, repository)
        (source,) = tmp_path.glob("*.whl")
    site = tmp_path / "site"
    run(tmp_path, *pip, "install", *offline, "--target", site, source)
    installed = set(site.rglob("*"))

    PANEL.to_parquet(folder.path / "my.parquet")
    run(folder.path, site / "bin" / "panelscale", "build", "--vars", "{panel_path: my.parquet}", PYTHONPATH=str(site))
    assert_close(folder.output().pe_zscore, ZSCORES)
    assert_close(json.loads(run(folder.path, sys.executable, "-c", SCORING, PYTHONPATH=str(site))), ZSCORES)
    assert site / "panelscale" / "py.typed" in installed

    for name in ["target/app.jar", "logs/mine.log"] if route == "git" else []:
        (folder.path / name).touch()
    if route == "git":
        folder.query("create table notes as select 1; from notes")
    outputs, log = folder.files(), run(folder.path, site / "bin" / "panelscale", "clean", PYTHONPATH=str(site))
    left = {str(file.relative_to(folder.path)) for file in folder.path.rglob("*") if "data" not in file.parts}
    theirs = {"target", "target/app.jar", "logs", "logs/mine.log", "panelscale.duckdb"} if route == "git" else set()
    assert left == {"my.parquet"} | theirs and folder.files() == outputs and ("notes" in log) == bool(theirs)
    assert set(site.rglob("*")) == installed
