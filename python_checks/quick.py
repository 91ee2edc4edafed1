"""The project's own models, rendered in plain Jinja and run when they are first needed.

A dbt build takes seconds. This serves tests of what the models compute; Folder serves those of how dbt runs them.
"""

import contextlib
import functools
import hashlib
import json
import os
import re
import runpy
import uuid
from types import SimpleNamespace

import duckdb
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import yaml
from harness import Folder

from panelscale.errors import InputError
from panelscale.macros import JINJA, Macros

template = functools.cache(JINJA.from_string)


class Relation(str):
    schema = "main"

    def render(self):
        return self

    @property
    def identifier(self):
        return self.rpartition(".")[2]

    def incorporate(self, path):
        return Relation(path["identifier"])


class Result(list):
    """As much of run_query's table as the macros use."""

    def __init__(self, cursor):
        super().__init__(cursor.fetchall())
        self.rows = list(self)
        self.columns = [Column(row[place] for row in self) for place in range(len(cursor.description))]


class Column(tuple):
    def values(self):
        return self


class Graph(dict):
    nodes = {"model.panelscale.read_input": SimpleNamespace(database="", schema="", alias="read_input")}


class Vars(dict):
    __call__, has_var = dict.get, dict.__contains__


class Quick(Folder):
    database = None
    is_full_refresh = False

    def start(self):
        if self.database:
            self.database.close()
        (self.path / "quick.duckdb").unlink(missing_ok=True)
        self.database = duckdb.connect(self.path / "quick.duckdb")
        self.database.execute("set global timezone = 'UTC'")
        self.built, self.log = set(), ""
        self.macros = Macros(
            self.project,
            var=Vars(self.vars),
            ref=self.ref,
            source=lambda *_: "",
            this=Relation(),
            run_query=lambda sql: Result(self.database.execute(sql)),
            load_relation=str,
            log=lambda message, _: setattr(self, "log", f"{self.log}{message}\n"),
            execute=True,
            flags={"WHICH": "run", "FULL_REFRESH": self.is_full_refresh},
            selected_resources=["all"],
            graph=Graph(),
            invocation_id=str(uuid.uuid4()),
            invocation_args_dict={"vars": self.vars},
            project_name="panelscale",
            env_var=os.environ.get,
            tojson=json.dumps,
            fromjson=json.loads,
            toyaml=functools.partial(yaml.safe_dump, sort_keys=False),
            local_md5=lambda text: hashlib.md5(text.encode()).hexdigest(),
        )
        self.macros.names["target"].path = "quick.duckdb"
        self.macros.names["adapter"].get_relation = lambda *path: self.ref(path[-1])
        projects = {"panelscale": SimpleNamespace(project_root=str(self.project), version="0")}
        self.macros.names["adapter"].config = SimpleNamespace(load_dependencies=lambda: projects)

    def render(self, text, **names):
        """Jinja as a model of the project would see it."""
        bare = {name: lambda *args, name=name, **kwargs: self.macros[name](*args, **kwargs) for name in self.macros}
        with contextlib.chdir(self.path):
            return template(text).render(bare | self.macros.names | {"config": lambda **_: ""} | names)

    def ref(self, *names):
        name = names[-1]
        if name not in self.built:
            self.built.add(name)
            (file,) = [*self.project.glob(f"models/*/{name}.[sp][qy]*"), *self.project.glob(f"seeds/{name}.csv")]
            with contextlib.chdir(self.path):
                {".sql": self.run_sql, ".py": self.run_python, ".csv": self.run_seed}[file.suffix](name, file)
        return Relation(f"main.{name}")

    def run_sql(self, name, file):
        config = {}
        sql = self.render(file.read_text("utf-8"), config=lambda **given: config.update(given) or "")
        assert config["enabled"], f"{name} is off"
        self.render(config.get("pre_hook", ""))
        self.database.execute(f"create {'table' if config.get('materialized') == 'table' else 'view'} {name} as {sql}")
        node = {"this": Relation(name), "model": {"name": name}, "compiled_code": sql}
        self.database.execute(self.render(config.get("post_hook", ""), **node))

    def run_python(self, name, file):
        dbt = SimpleNamespace(ref=lambda *names: self.database.sql(f"from {self.ref(*names)}"), reports=[])
        result = runpy.run_path(file)["model"](dbt, self.database)
        with self.database.cursor() as cursor:
            result = result.to_arrow_table() if isinstance(result, duckdb.DuckDBPyRelation) else result
            cursor.register("result", result).execute(f"create table {name} as from result")

    def run_seed(self, name, file):
        self.database.execute(f"create table {name} as from '{file}'")

    def run(self):
        self.start()
        self.ref("ml_dataset_scaled")

    def staged(self, **settings):
        """stg_panel, for tests of reading that need nothing scaled."""
        self.use(**{"recipes": {"a": ["arctan"]}} | settings).start()
        return self.query("from stg_panel")

    def save(self, files):
        """Name -> text, bytes, a frame or an Arrow table."""
        for name, content in files.items():
            path = self.path / name
            path.parent.mkdir(parents=True, exist_ok=True)
            if isinstance(content, str | bytes):
                path.write_bytes(content.encode() if isinstance(content, str) else content)
            else:
                pq.write_table(pa.table(content), path)
        return self

    def written(self, name="ml_dataset_scaled.parquet"):
        return pq.ParquetFile(self.outputs / name).read()

    def refusal(self, panel=None, **settings):
        before = self.files()
        with pytest.raises((InputError, duckdb.Error)) as raised:
            self.use(panel, **settings).run()
        assert self.files() == before
        return str(raised.value)

    def connect(self):
        return duckdb.connect(self.path / "quick.duckdb")

    def query(self, sql):
        for name in {file.stem for file in self.project.glob("models/*/*.[sp][qy]*")} & set(re.findall(r"\w+", sql)):
            self.ref(name)
        with contextlib.chdir(self.path):
            return self.database.sql(sql).df()

    def failures(self, test):
        """The rows that one of the project's singular dbt tests finds."""
        return self.database.sql(self.render((self.project / "tests" / f"{test}.sql").read_text())).df()
