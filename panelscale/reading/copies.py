"""The folder of input copies. The database's views read them, so it stands beside the database."""

import atexit
import shutil
from contextlib import suppress
from pathlib import Path
from tempfile import mkdtemp
from urllib.parse import quote

from panelscale.build import Session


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

    def __enter__(self) -> "Copies":
        shutil.rmtree(self.drafts, ignore_errors=True)
        self.drafts.mkdir(parents=True)
        return self

    def __exit__(self, error: object, *_: object) -> None:
        if not error:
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
