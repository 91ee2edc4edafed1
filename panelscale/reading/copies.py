"""The folder of input copies. The database's views read them, so it stands beside the database."""

import atexit
import json
import shutil
from contextlib import suppress
from pathlib import Path
from tempfile import mkdtemp
from typing import Any
from urllib.parse import quote

from panelscale.build import Session
from panelscale.files import sync
from panelscale.reading.ledger import Ledger, digest


def copies_beside(database: Path) -> Path:
    """Hidden, so that no glob takes a copy for input."""
    return database.with_name(f".{database.name}.input")


class Copies:
    """Those of one schema. New ones replace the old once every input has been read."""

    def __init__(self, session: Session, schema: str) -> None:
        query = "select path from duckdb_databases() where database_name = current_database()"
        ((database,),) = session.sql(query).fetchall()
        if database and Path(database).is_file():
            self.root = copies_beside(Path(database).absolute())
        else:
            self.root = Path(mkdtemp())
            atexit.register(shutil.rmtree, self.root, ignore_errors=True)
        self.folder = self.root / f"schema-{quote(schema, safe='')}"
        self.drafts = self.root / f"draft-{quote(schema, safe='')}"
        self.ledgers: list[Ledger] = []

    def __enter__(self) -> Copies:
        shutil.rmtree(self.drafts, ignore_errors=True)
        self.drafts.mkdir(parents=True)
        return self

    def __exit__(self, error: object, *_: object) -> None:
        if not error:
            for ledger in self.ledgers:
                self.keep(ledger)
            if self.ledgers:
                # The next build trusts these, after a power cut too.
                sync([*self.drafts.iterdir(), self.drafts])
            shutil.rmtree(self.folder, ignore_errors=True)
            if any(self.drafts.iterdir()):
                self.drafts.rename(self.folder)
                (self.folder / ".gitignore").write_text("*\n")
        shutil.rmtree(self.drafts, ignore_errors=True)
        with suppress(OSError):
            self.root.rmdir()

    def lasting(self, path: Path) -> Path:
        """Where a file will be once the new copies are in place."""
        return self.folder / path.name if path.parent == self.drafts else path

    def ledger(self, name: str, request: dict[str, Any], is_fresh: bool) -> Ledger:
        copy = self.drafts / f"{name}.parquet"
        if request["indexed"] is None:
            return Ledger(copy)
        key = digest(request, [file.read_text("utf-8") for file in sorted(Path(__file__).parent.glob("*.py"))])
        stored = self.lasting(copy).with_suffix(".json")
        before = json.loads(stored.read_bytes()) if stored.exists() and not is_fresh else {}
        is_valid = before.get("key") == key and all((self.folder / part["name"]).exists() for part in before["parts"])
        self.ledgers.append(Ledger(copy, before if is_valid else {}))
        self.ledgers[-1].now["key"] = key
        return self.ledgers[-1]

    def keep(self, ledger: Ledger) -> None:
        for name in (part["name"] for part in ledger.now["parts"]):
            if not (self.drafts / name).exists():
                (self.folder / name).rename(self.drafts / name)
        ledger.copy.with_suffix(".json").write_text(json.dumps(ledger.now))
