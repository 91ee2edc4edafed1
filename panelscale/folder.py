"""The output folder. It goes from one whole build to the next, wherever a process is killed.

A draft is committed by one rename, to the journal. From then on, whoever takes the lock moves it into place.
"""

import json
import os
import shutil
import time
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from panelscale import draft_folders
from panelscale.errors import InputError
from panelscale.files import Sizes, acquire, digest, files_in, sizes_of, sync
from panelscale.record import PARAMETERS, RECORD, Record, read_record, record_text, recorded_sizes, unrecorded_files

JOURNAL, PLAN, LOCK = ".panelscale-publishing", ".plan.json", ".panelscale.lock"
SECONDS_TO_WAIT = 600


class OutputFolder:
    """Get one from `locked`."""

    def __init__(self, path: Path) -> None:
        self.path = path
        finish_publishing(path)
        self.record = read_record(path)
        self.owned = recorded_sizes(self.record) if self.record else unrecorded_files(path)
        self.found = sizes_of([path / name for name in [*self.owned, PARAMETERS]], path)
        self.intact = {name: size for name, size in self.owned.items() if self.found.get(name) == size}

    def start_draft(self, draft: Path) -> None:
        """Also removes the drafts of builds that are no longer running."""
        draft_folders.discard_abandoned(self.path)
        draft_folders.start(draft)

    def refuse_files_in_the_way(self, names: Iterable[str]) -> None:
        for name in names:
            target = self.path / name
            is_free = not os.path.lexists(target) or name in self.found
            taken = [self.path / parent for parent in Path(name).parents if (self.path / parent).is_file()]
            for blocked in taken if is_free else [target]:
                problem = "is a folder, as Spark writes it" if blocked.is_dir() else "was not written by a build"
                raise InputError(f"panelscale: the output {blocked} {problem}. Move it, or change panel_output_dir.")

    def publish(self, draft: Path, record: Record, kept: Sizes) -> Sizes:
        """Makes the folder hold the files of the draft, which is sealed, and those that are `kept`."""
        drafted = files_in(draft)
        files = drafted | kept
        removed = [name for name in self.owned if name in self.found and name not in files]
        set_aside = {
            name: name_in_previous(self.path, name)
            for name in [*removed, *drafted]
            if name in self.found and self.would_be_lost(name, draft)
        }
        new_in_previous = [name for name in set_aside.values() if not (self.path / name).is_file()]
        self.refuse_files_in_the_way([*drafted, *new_in_previous])

        for name, text in {
            PLAN: json.dumps({"set_aside": set_aside, "removed": removed, "drafted": sorted(drafted)}),
            RECORD: record_text(record, files),
        }.items():
            (draft / name).write_text(text, "utf-8")
        sync([draft / PLAN, draft / RECORD, draft])
        draft.rename(self.path / JOURNAL)
        sync([self.path])
        finish_publishing(self.path)
        return files

    def would_be_lost(self, name: str, draft: Path) -> bool:
        """A trained model depends on its parameters, and a file that was edited is no longer the build's alone."""
        if name == PARAMETERS:
            return not (draft / name).exists() or digest(draft / name) != digest(self.path / name)
        return name not in self.intact


@contextmanager
def locked(path: Path) -> Iterator[OutputFolder]:
    path.mkdir(parents=True, exist_ok=True)
    lock = acquire(path / LOCK, SECONDS_TO_WAIT)
    if not lock:
        raise InputError(f"panelscale: another build has held the lock on {path} for {SECONDS_TO_WAIT} seconds.")
    with closing(lock):
        yield OutputFolder(path)


def finish_publishing(folder: Path) -> None:
    """Each step can be done twice. The record goes first and comes last, so it never stands beside a mix of builds."""
    journal = folder / JOURNAL
    if (journal / RECORD).exists():
        plan = json.loads((journal / PLAN).read_bytes())
        (folder / RECORD).unlink(missing_ok=True)
        sync([folder])
        for name, saved in plan["set_aside"].items():
            if (folder / name).exists() and not (folder / saved).exists():
                move(folder / name, folder / saved)
        for name in plan["removed"]:
            remove(folder, name)
        for name in plan["drafted"]:
            if (journal / name).exists():
                move(journal / name, folder / name)
        names = [*plan["drafted"], *plan["removed"], *plan["set_aside"].values()]
        sync({folder / parent for name in names for parent in Path(name).parents if (folder / parent).exists()})
        move(journal / RECORD, folder / RECORD)
        sync([folder])
    if journal.exists():
        shutil.rmtree(journal)


def move(file: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    file.replace(target)


def remove(folder: Path, name: str) -> None:
    """With the folders that it leaves empty."""
    (folder / name).unlink(missing_ok=True)
    for parent in Path(name).parents[:-1]:
        with suppress(OSError):
            (folder / parent).rmdir()


def name_in_previous(folder: Path, name: str) -> str:
    """It says when the file was written, in UTC. Its hash keeps two files of one second apart."""
    file, written = Path(name), time.gmtime((folder / name).stat().st_mtime)
    stem = f"{file.stem}-{time.strftime('%Y%m%dT%H%M%S', written)}-{digest(folder / name)[:12]}"
    return ("previous" / file.with_stem(stem)).as_posix()
