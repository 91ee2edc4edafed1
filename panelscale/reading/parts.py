"""Copies long files to parquet. Where the ledger is kept the copy is in parts, and a new file only adds one."""

from collections.abc import Iterator
from functools import partial
from itertools import accumulate
from pathlib import Path
from typing import Any

from panelscale.reading.columns import Columns
from panelscale.reading.copy import write_copy
from panelscale.reading.ledger import Ledger, digest, schema_from, schema_text
from panelscale.reading.listing import File
from panelscale.reading.long import ROW_NUMBERS, LongFiles
from panelscale.reading.parquet_rows import ROWS_PER_FILE
from panelscale.reading.request import Rows, folded

# A run of files in the ledger: its `stamps` and `row_counts`, the `form` of its copy, and what was known of the
# columns once it had been read.
Part = dict[str, Any]


class Parts:
    def __init__(self, reader: LongFiles, ledger: Ledger) -> None:
        self.reader, self.ledger, self.columns = reader, ledger, Columns(reader.request.timezone)
        self.parts: list[Part] = ledger.now["parts"]
        self.runs: list[list[File]] = []
        # Both depend on all the files, and decide how each is typed.
        date_type = reader.request.date["is_added"] and str(reader.dates[reader.files[0]].type)
        ledger.now["basis"] = digest(reader.notation.for_sql, date_type)

    def read(self) -> Rows:
        rest = self.reader.files[self.resume() :]
        # The last file may be one that grows.
        for run in filter(None, [rest[:-1], rest[-1:]] if self.ledger.is_kept else [rest]):
            self.add(run)
        if self.parts[1:] and ROW_NUMBERS & set(map(folded, self.columns.fields)):
            # SQL can then number the rows of one file only.
            for part in self.parts:
                self.ledger.copy.with_name(part["name"]).unlink(missing_ok=True)
            self.parts.clear()
            return Parts(self.reader, Ledger(self.ledger.copy)).read()
        for place, part in enumerate(self.parts):
            if part["form"] != self.form(self.reader.symbols.lost_width):
                part["form"] = self.write(place)
        self.ledger.now["symbols"] = {symbol: str(file) for symbol, file in self.reader.symbols.first_in.items()}
        return Rows(
            [self.path(place) for place in range(len(self.parts))],
            self.columns.schema,
            list(self.first_rows()),
            self.reader.symbols.are_unpadded,
            repeated_names=self.reader.repeated,
            stamps=[digest(part["stamps"], part["form"], self.ledger.now["basis"]) for part in self.parts],
        )

    def resume(self) -> int:
        """Takes over the leading parts whose files are as they were, and returns how many files those are."""
        before, files, done = self.ledger.before, self.reader.files, 0
        for part in before["parts"] if before.get("basis") == self.ledger.now["basis"] else []:
            run = files[done : done + len(part["stamps"])]
            if [file.stamp for file in run] != part["stamps"]:
                break
            self.parts.append(part)
            self.runs.append(run)
            done += len(run)
        if self.parts:
            last, paths = self.parts[-1], {str(file.path): file.path for file in files[:done]}
            self.columns.fields = {field.name: field for field in schema_from(last["schema"])}
            self.columns.typed_by = {name: paths[file] for name, file in last["typed_by"].items()}
            self.reader.repeated = set(last["repeated"])
            self.reader.symbols.first_in = {
                symbol: paths[file] for symbol, file in before["symbols"].items() if file in paths
            }
        return done

    def add(self, run: list[File]) -> None:
        self.runs.append(run)
        form = self.write(len(self.parts))
        self.parts.append(
            {
                "name": self.path(len(self.parts)).name,
                "stamps": [file.stamp for file in run],
                "row_counts": [self.reader.row_counts[file.path] for file in run],
                "form": form,
                "schema": schema_text(self.columns.schema),
                "typed_by": {name: str(file) for name, file in self.columns.typed_by.items()},
                "repeated": sorted(self.reader.repeated),
            }
        )

    def write(self, place: int) -> str:
        """Returns the form that it wrote, which a later file may outdate."""
        width = self.reader.symbols.lost_width
        write_copy(self.path(place), partial(self.reader.chunks, self.runs[place], width), self.columns)
        return self.form(width)

    def form(self, symbol_width: int) -> str:
        return digest(schema_text(self.columns.schema), symbol_width)

    def path(self, place: int) -> Path:
        copy = self.ledger.copy
        return copy.with_stem(f"{copy.stem}-{place}") if place else copy

    def first_rows(self) -> Iterator[int]:
        for place, part in enumerate(self.parts):
            yield from accumulate(part["row_counts"][:-1], initial=place * ROWS_PER_FILE)
