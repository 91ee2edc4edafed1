"""What the settings say of one input, the panel or a side file, and what reading it gives."""

import logging
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple, NoReturn

import pyarrow as pa

from panelscale.build import Session
from panelscale.errors import InputError
from panelscale.macros import Macros

NOTES_SHOWN = 3


@dataclass
class Request:
    """One entry of the macro _input_requests."""

    session: Session
    macros: Macros
    setting: str
    path: str
    location: str
    symbol: str
    date: dict[str, Any]
    is_wide: bool
    is_side: bool
    csv_options: dict[str, Any]
    timezone: str | None
    # Of a wide side file, the folded names of the columns that are never carried forward.
    bound_to_their_date: list[str]
    # In the monthly layout, the folded names of the numbers that the index must have. Otherwise None.
    indexed: list[str] | None
    # Kind -> its lines, each once, as a file may be read twice.
    notes: dict[str, dict[str, None]] = field(default_factory=lambda: defaultdict(dict))

    def option(self, name: str, value: str) -> str:
        """How the user would write a setting for this input."""
        return f"{name}: {value} in panel_attributes" if self.is_side else f"panel_{name}: {value}"

    def csv_option(self, name: str, value: object) -> str:
        return self.option("csv_options", f"{{{name}: {value}}}")

    def note(self, kind: str, file: Path, text: str) -> None:
        self.notes[kind][f"{file}: {kind}: {text}"] = None

    def log_notes(self) -> None:
        logger = logging.getLogger("panelscale")
        for kind, lines in self.notes.items():
            for place, line in enumerate(lines):
                logger.log(logging.INFO if place < NOTES_SHOWN else logging.DEBUG, line)
            if len(lines) > NOTES_SHOWN:
                logger.info(f"{kind}: {len(lines) - NOTES_SHOWN:,} more, which the log file lists")


class Rows(NamedTuple):
    """The input as one table."""

    parquet: list[Path]
    schema: pa.Schema
    # The _row at which each of the user's files starts, or nothing if a file is not a run of rows.
    first_rows: Sequence[int] = ()
    has_unpadded_symbols: bool = False
    is_uniform: bool = True
    # Folded names that a CSV header has twice.
    repeated_names: Collection[str] = ()
    # One for each parquet file, which changes with its rows.
    stamps: Sequence[str] = ()


def refuse(message: str) -> NoReturn:
    raise InputError(f"panelscale: {message}")


def shown(text: str) -> str:
    """A line of a file, for a message."""
    line = " ".join("".join(mark if mark.isprintable() else " " for mark in text).split())
    return f'"{line[:100]}{"..." if line[100:] else ""}"'


def some(names: Sequence[object], most: int = 5) -> str:
    return ", ".join(map(str, names[:most])) + (f" and {len(names) - most:,} more" if names[most:] else "")


def folded(name: str) -> str:
    """Names are matched in any letter case, and whatever spaces or line breaks they hold."""
    return "".join(name.lower().split())
