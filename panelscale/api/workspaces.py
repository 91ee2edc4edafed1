"""Databases and loaded macros, kept between calls: starting them takes longer than scaling a day."""

import os
import uuid
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import gettempdir

import duckdb

from panelscale.macros import PROJECT
from panelscale.models import Models
from panelscale.queries import runner_database


class Workspace:
    def __init__(self) -> None:
        spill = Path(gettempdir()) / f"panelscale-{uuid.uuid4()}"
        self.session = duckdb.connect(config={"temp_directory": str(spill)})
        self.session.execute("set global timezone = 'UTC'; set enable_progress_bar = false")
        self.runner_database = runner_database()
        self.models = Models(PROJECT, self.session)

    def empty(self) -> None:
        """Its views would keep the frames alive."""
        for old, new in [("memory", "aside"), ("aside", "memory")]:
            self.session.execute(f"attach ':memory:' as {new}; use {new}; detach {old}")
        self.models.log = []


# By process, as a forked one has none of DuckDB's threads.
idle: defaultdict[int, list[Workspace]] = defaultdict(list)


@contextmanager
def workspace() -> Iterator[Workspace]:
    """One that no other thread is using. After an error it is not kept."""
    try:
        taken = idle[os.getpid()].pop()
    except IndexError:
        taken = Workspace()
    try:
        yield taken
    except BaseException:
        taken.session.close()
        raise
    taken.empty()
    idle[os.getpid()].append(taken)
