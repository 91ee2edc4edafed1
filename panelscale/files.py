"""What publishing asks of the file system."""

import hashlib
import os
import sqlite3
from collections.abc import Iterable
from pathlib import Path

Lock = sqlite3.Connection
# A file's path within the folder, with forward slashes -> its size in bytes.
Sizes = dict[str, int]


def acquire(file: Path, seconds: float) -> Lock | None:
    """None if another still holds it after that long. It ends when it is closed, or when its process dies.

    SQLite has such locks on every platform.
    """
    # SQLite would create it writable by its owner alone, and shut a colleague out of a shared folder.
    if not file.exists():
        file.touch()
    lock = sqlite3.connect(file, timeout=seconds, check_same_thread=False)
    try:
        lock.executescript("pragma journal_mode = off; begin exclusive")
    except sqlite3.OperationalError as error:
        lock.close()
        if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
            raise OSError(f"panelscale: can't lock {file}: {error}") from None
        return None
    return lock


def sync(paths: Iterable[Path]) -> None:
    for path in paths:
        # Windows can't open a folder, and syncs only a file that is open for writing.
        if path.is_file() or os.name == "posix":
            handle = os.open(path, os.O_RDWR if path.is_file() else os.O_RDONLY)
            try:
                os.fsync(handle)
            finally:
                os.close(handle)


def sizes_of(files: list[Path], folder: Path) -> Sizes:
    return {file.relative_to(folder).as_posix(): file.stat().st_size for file in files if file.is_file()}


def files_in(folder: Path) -> Sizes:
    return sizes_of(list(folder.rglob("*")), folder)


def digest(file: Path) -> str:
    with file.open("rb") as content:
        return hashlib.file_digest(content, "sha256").hexdigest()
