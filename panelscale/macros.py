"""The project's macros in plain Jinja, with the few names that they take from dbt."""

import datetime
import re
from collections.abc import Callable, Iterator, Mapping
from functools import cache
from pathlib import Path
from types import SimpleNamespace
from typing import Any, NoReturn

import duckdb
import jinja2
import pytz
import yaml

from panelscale.errors import InputError

PACKAGE = Path(__file__).parent
# A wheel has the dbt project inside the package, and a clone has it around.
PROJECT = PACKAGE / "project" if (PACKAGE / "project").is_dir() else PACKAGE.parent
DEFINITION = re.compile(r"{% macro (\w+)(\(.*?endmacro %})", re.DOTALL)
# Folding constants would be half the time of compiling, and most macros run once.
JINJA = jinja2.Environment(extensions=["jinja2.ext.do"], optimized=False)
Macro = Callable[..., Any]


class Returned(BaseException):
    """Carries the value of return() out of a macro."""


class Macros(Mapping[str, Macro]):
    """`Macros(project)._select(...)` calls that macro. `names` are further variables for the macros to see."""

    def __init__(self, project: Path, engine: str = "duckdb", **names: Any) -> None:
        files = sorted((project / "macros").rglob("*.sql"))
        self.sources = dict(found for file in files for found in DEFINITION.findall(file.read_text("utf-8")))
        self.loaded: dict[str, Macro] = {}
        prefix = "default" if engine == "duckdb" else engine
        self.names = {
            "panelscale": self,
            "return": leave_with,
            "target": SimpleNamespace(type=engine, path=":memory:"),
            "adapter": SimpleNamespace(dispatch=lambda name, _: self[f"{prefix}__{name}"]),
            "exceptions": SimpleNamespace(raise_database_error=refuse),
            "try_or_compiler_error": try_or_refuse,
            "modules": SimpleNamespace(re=re, datetime=datetime, pytz=pytz),
            "set": set,
            "zip": zip,
            "log": lambda message, is_shown: None,
        } | names

    def __getitem__(self, name: str) -> Macro:
        if name not in self.loaded:
            template = jinja2.Template.from_code(JINJA, compiled(self.sources[name]), JINJA.make_globals(self.names))
            self.loaded[name] = returning(vars(template.module)["run"])
        return self.loaded[name]

    def give(self, name: str, value: Any) -> None:
        """From now on that macro just returns this."""
        self.loaded[name] = lambda: value

    def __getattr__(self, name: str) -> Macro:
        if name not in self.sources:
            raise AttributeError(name)
        return self[name]

    def __contains__(self, name: object) -> bool:
        return name in self.sources

    def __iter__(self) -> Iterator[str]:
        return iter(self.sources)

    def __len__(self) -> int:
        return len(self.sources)


def version() -> str:
    """A clone has no package metadata."""
    return str(yaml.safe_load((PROJECT / "dbt_project.yml").read_bytes())["version"])


def querying(project: Path, session: duckdb.DuckDBPyConnection) -> Macros:
    """The macros, for those that also read rows with run_query."""
    return Macros(project, run_query=lambda sql: session.sql(sql).fetchall())


@cache
def compiled(source: str) -> Any:
    """Each macro is compiled when first called, under one name, as Jinja exports none that starts with _."""
    return JINJA.compile("{% macro run" + source)


def returning(macro: Macro) -> Macro:
    def call(*arguments: Any, **keywords: Any) -> Any:
        try:
            return macro(*arguments, **keywords)
        except Returned as returned:
            return returned.args[0]

    return call


def leave_with(value: Any) -> NoReturn:
    raise Returned(value)


def refuse(message: str) -> NoReturn:
    raise InputError(message)


def try_or_refuse(message: str, function: Macro, *arguments: Any) -> Any:
    try:
        return function(*arguments)
    except ValueError, re.error:
        refuse(message)
