"""The hidden folders in which builds write. Each has a lock beside it while its build runs."""

import re
import shutil
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

from panelscale.files import Lock, acquire, sync

NAME = re.compile(r"\.draft-[0-9a-f]{8}([0-9a-f-]{28})?")

# A draft outlives the model that starts it, so these are the process's.
locks: dict[Path, Lock] = {}
syncs: dict[Path, Future[None]] = {}
background = ThreadPoolExecutor(1)


def start(draft: Path) -> None:
    claim(draft)
    draft.mkdir()


def claim(draft: Path) -> bool:
    if lock := acquire(draft.with_suffix(".lock"), 0):
        locks[draft] = lock
    return lock is not None


def begin_sealing(draft: Path) -> None:
    """The disk can catch up while dbt tests the draft."""
    syncs[draft] = background.submit(sync, list(draft.rglob("*")))


def seal(draft: Path) -> None:
    """Otherwise a power cut could keep the renames and lose the data."""
    if begun := syncs.pop(draft, None):
        begun.result()
    sync(draft.rglob("*"))


def discard(draft: Path) -> None:
    syncs.pop(draft, None)
    shutil.rmtree(draft, ignore_errors=True)
    if lock := locks.pop(draft, None):
        lock.close()
        draft.with_suffix(".lock").unlink(missing_ok=True)


def discard_abandoned(folder: Path) -> None:
    """A process runs one build at a time, so any draft that it still holds is of one that failed."""
    for draft in {file.with_name(file.name.removesuffix(".lock")) for file in folder.glob(".draft-*")}:
        if NAME.fullmatch(draft.name) and (draft in locks or claim(draft)):
            discard(draft)
