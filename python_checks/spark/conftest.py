"""One session, with two executor processes on loopback, serves every test."""

from pathlib import Path

import pyspark
import pytest
from pyspark.sql import SparkSession
from spark_harness import SparkFolder


@pytest.fixture(scope="session")
def spark(runner):
    # Spark's workers write beside its jars, so they get a home of their own.
    home = runner.paths.mktemp("spark")
    for name in ["bin", "jars", "python"]:
        (home / name).symlink_to(Path(pyspark.__file__).with_name(name))
    (home / "RELEASE").touch()
    (home / "conf").mkdir()
    (home / "conf" / "spark-defaults.conf").write_text(
        "spark.sql.shuffle.partitions 3\nspark.ui.enabled false\nspark.locality.wait 0\n"
    )
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SPARK_HOME", str(home))
        patch.setenv("SPARK_LOCAL_IP", "127.0.0.1")
        patch.setenv("PANELSCALE_SPARK_MASTER", "local-cluster[2,1,2048]")
        patch.setenv("PANELSCALE_SPARK_MEMORY", "2g")
        patch.setenv("PANELSCALE_SPARK_WAREHOUSE", str(home / "warehouse"))
        # dbt starts the session, so that it has the settings of profiles.yml.
        first = SparkFolder(home, runner.target)
        assert first.dbt("compile", "--select", "base_panel"), first.errors
        with SparkSession.builder.getOrCreate() as session:
            yield session


@pytest.fixture
def folder(runner, spark):
    return SparkFolder(runner.paths.mktemp("user"), runner.target)


@pytest.fixture
def on_duckdb(runner):
    return runner.folder()
