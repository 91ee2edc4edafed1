"""What a monthly build learns of an input's files, so that the next need not open those that stay the same."""

import hashlib
import json
import time
from base64 import b64decode, b64encode
from pathlib import Path
from typing import Any, NamedTuple
from uuid import uuid4

import pyarrow as pa

from panelscale.reading.parquet_rows import open_parquet

# The coarsest file systems keep times to two seconds, within which a file could change again unseen.
SETTLING_SECONDS = 2


class Footer(NamedTuple):
    schema: pa.Schema
    is_from_arrow: bool


class Ledger:
    """`copy` is where to write rows that SQL can't read as they are. `before` is the last build's `now`."""

    def __init__(self, copy: Path, before: dict[str, Any] | None = None) -> None:
        self.copy, self.is_kept = copy, before is not None
        self.before: dict[str, Any] = before or {}
        self.now: dict[str, Any] = {"footers": {}, "schemas": {}, "parts": []}

    def footer(self, path: Path, file_stamp: str) -> Footer:
        """Of a parquet file. Thousands of files share a schema, so each schema is listed once."""
        if known := self.before.get("footers", {}).get(file_stamp):
            text, is_from_arrow = self.before["schemas"][known[0]], known[1]
        else:
            with open_parquet(path) as file:
                text, is_from_arrow = schema_text(file.schema_arrow), b"ARROW:schema" in (file.metadata.metadata or {})
        name = digest(text)
        self.now["schemas"][name], self.now["footers"][file_stamp] = text, [name, is_from_arrow]
        return Footer(schema_from(text), is_from_arrow)


def stamp(path: Path) -> str:
    """Changes with the file. A program can set the time of modification back, but not that of the status change."""
    status = path.exists() and path.stat()
    if not status or time.time() - status.st_ctime < SETTLING_SECONDS:
        return uuid4().hex
    return digest(str(path), status.st_size, status.st_mtime_ns, status.st_ctime_ns)


def digest(*values: object) -> str:
    return hashlib.sha256(json.dumps(values).encode()).hexdigest()[:32]


def schema_text(schema: pa.Schema) -> str:
    return b64encode(schema.remove_metadata().serialize()).decode()


def schema_from(text: str) -> pa.Schema:
    return pa.ipc.read_schema(pa.py_buffer(b64decode(text)))
