"""Locks that the operating system releases when their process dies. SQLite has them for every platform."""

import sqlite3
from pathlib import Path

Lock = sqlite3.Connection


def acquire(file: Path, seconds: float) -> Lock | None:
    """None if another still holds it after that long. Closing the lock releases it."""
    lock = sqlite3.connect(file, seconds, check_same_thread=False)
    try:
        lock.executescript("pragma journal_mode = off; begin exclusive")
    except sqlite3.OperationalError as error:
        lock.close()
        if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
            raise
        return None
    return lock
