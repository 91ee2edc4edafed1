"""Reads a CSV file as text, a block at a time. Types come later, as they depend on every row."""

import io
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import TextIO

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from panelscale.reading.csv_footer import split_footer
from panelscale.reading.csv_layout import NUMBER_LIKE, SPACES, Layout, find_layout, is_comment
from panelscale.reading.listing import CSV
from panelscale.reading.request import Request, refuse, shown

HEAD_CHARACTERS = 1 << 15
BLOCK_CHARACTERS = 1 << 24
MOST_LINES_IN_A_CELL = 1000
COMPRESSIONS = {"gz": "gzip", "zst": "zstd", "bz2": "bz2"}


class CsvFile:
    """Get one from `open_csv`."""

    def __init__(self, path: Path, text: TextIO, request: Request) -> None:
        self.path, self.text, self.request = path, text, request
        skipped = list(islice(text, request.csv_options.get("skip", 0)))
        head = [*text.readlines(HEAD_CHARACTERS), *islice(text, 2)]
        head[:1] = [line.removeprefix("\ufeff") for line in head[:1]]
        self.layout: Layout = find_layout(head, path, request)
        self.names = column_names(self.layout.header)
        self.unread = "".join(head[self.layout.lines_above_rows :])
        self.lines_read = len(skipped) + self.layout.lines_above_rows
        for line in filter(str.strip, skipped):
            request.note("skipped a title", path, shown(line))

    def tables(self, symbol: str | None, date: str | None) -> Iterator[pa.Table]:
        """One at least. The names of the keys tell a row from a footer."""
        block = self.unread + self.next_block(self.unread)
        # The last block is never a short one, so it holds the whole footer.
        while len(following := self.next_block()) >= BLOCK_CHARACTERS:
            yield self.parse(block)
            block = following
        keys = [None if name is None else self.names.index(name) for name in (symbol, date)]
        block, footer = split_footer(block + following, self.layout, *keys)
        for line in footer:
            self.request.note("skipped a footer", self.path, shown(line))
        yield self.parse(block)

    def next_block(self, start: str = "") -> str:
        """Whole records, which follow the text `start`."""
        lines, quote = [self.text.read(BLOCK_CHARACTERS), self.text.readline()], self.layout.syntax.quote or "\0"
        quotes = sum(text.count(quote) for text in [start, *lines])
        # A quote that opens no cell, as in 5" disk, must not make one block of all the rest.
        while quotes % 2 and lines[-1] and len(lines) < MOST_LINES_IN_A_CELL:
            lines.append(self.text.readline())
            quotes += lines[-1].count(quote)
        return "".join(lines)

    def parse(self, block: str) -> pa.Table:
        syntax, content, broken, skipped = self.layout.syntax, (block or "\n").encode(), [], []

        def handle(row: pyarrow.csv.InvalidRow) -> str:
            if row.text.strip(SPACES + syntax.delimiter) and not is_comment([row.text], self.request):
                broken.append(row)
                return "error"
            skipped.append(row)
            return "skip"

        try:
            table = pyarrow.csv.read_csv(
                pa.BufferReader(content),
                pyarrow.csv.ReadOptions(use_threads=False, block_size=len(content) + 1, column_names=self.names),
                pyarrow.csv.ParseOptions(
                    delimiter=syntax.delimiter,
                    quote_char=syntax.quote or False,
                    escape_char=syntax.escape or False,
                    newlines_in_values=True,
                    ignore_empty_lines=False,
                    invalid_row_handler=handle,
                ),
                pyarrow.csv.ConvertOptions(
                    check_utf8=False,
                    column_types=dict.fromkeys(self.names, pa.string()),
                    null_values=["", *self.request.csv_options.get("nullstr", [])],
                    strings_can_be_null=True,
                ),
            )
        except pa.ArrowInvalid as error:
            if not broken:
                refuse(f"{self.path} can't be read as CSV: {error}")
            refuse(
                f"{self.path} has a broken row at line {self.lines_read + broken[0].number:,}, with"
                f" {broken[0].actual_columns} fields where the header has {len(self.names)}: {shown(broken[0].text)}."
                " Correct or delete it. If the fields are split wrongly, set delim, quote or escape, as in"
                f" {self.request.csv_option('delim', shown(';'))}."
            )
        self.lines_read += table.num_rows + len(skipped)
        if syntax.quote and syntax.quote in block:
            self.refuse_swallowed_rows(table)
        return self.without_unnamed_columns(self.data_rows(table))

    def refuse_swallowed_rows(self, table: pa.Table) -> None:
        """A quote that is never closed makes one cell of the rows below it, and the parser takes that."""
        for column in table.columns:
            values = b"".join(chunk.buffers()[2] or b"" for chunk in column.chunks)
            if b"\n" not in values and b"\r" not in values:
                continue
            for value in column.filter(pc.match_substring_regex(column, "[\r\n]")).to_pylist():
                for line in value.splitlines()[1:]:
                    cells = line.split(self.layout.syntax.delimiter)
                    if len(cells) == len(self.names) and any(map(NUMBER_LIKE.match, cells)):
                        refuse(
                            f"{self.path} has a quote that is not closed, and rows inside it: {shown(value)}. Close"
                            f" it, or if the file quotes no cell, set {self.request.csv_option('quote', shown(''))}."
                        )

    def data_rows(self, table: pa.Table) -> pa.Table:
        """Without blank rows and comments, or the headers of files that were joined end to end."""
        is_header = rows_of(table, self.layout.header)
        if is_header.any():
            self.request.note("skipped a repeated header", self.path, shown(" ".join(self.names)))
        dropped = is_header | rows_of(table, [""] * len(self.names))
        if mark := self.request.csv_options.get("comment"):
            dropped |= pc.starts_with(table.column(0), mark).fill_null(False).to_numpy()
        return table.filter(~dropped) if dropped.any() else table

    def without_unnamed_columns(self, table: pa.Table) -> pa.Table:
        """A separator at the end of each line makes no column."""
        while table.num_columns > 1 and not self.layout.header[last := table.num_columns - 1]:
            if rows_of(table.select([last]), [""]).all():
                table = table.remove_column(last)
            elif last >= self.layout.header_width:
                example = table.column(last).drop_null()[0].as_py()
                refuse(f"{self.path} has a value to the right of its header: {shown(example)}. Name its column.")
            else:
                break
        return table


@contextmanager
def open_csv(path: Path, request: Request) -> Iterator[CsvFile]:
    encoding, suffix = request.csv_options.get("encoding", "utf-8"), CSV.search(path.name)
    try:
        with pa.input_stream(path, COMPRESSIONS.get((suffix and suffix[2] or "").lower())) as content:
            yield CsvFile(path, io.TextIOWrapper(content, encoding, newline=""), request)
    except UnicodeError:
        other = "gb18030" if re.match("(?i)gbk|gb2312|cp936", encoding) else "gbk"
        refuse(
            f"{path} is not {encoding.upper()} text. Name its encoding, as in"
            f" {request.csv_option('encoding', other)} for a Chinese export. Others are utf-16,"
            " cp1252 and any name that Python knows."
        )
    except OSError as error:
        refuse(f"{path} can't be read: {error}")


def check_encoding(request: Request) -> None:
    try:
        "".encode(request.csv_options.get("encoding", "utf-8"))
    except LookupError:
        refuse(f'Unknown encoding "{request.csv_options["encoding"]}". Use a name that Python knows, such as gbk.')


def column_names(header: Sequence[str]) -> list[str]:
    """A parquet file can't have a column with no name, nor two with one name."""
    names: dict[str, None] = {}
    for place, cell in enumerate(header):
        name = first = re.sub("\r\n?", "\n", cell) if "\r" in cell else cell or f"column{place}"
        while name in names:
            name = f"{first}_{int(name.removeprefix(first)[1:] or 0) + 1}"
        names[name] = None
    return list(names)


def rows_of(table: pa.Table, cells: Sequence[str]) -> np.ndarray:
    """Which rows have just these cells."""
    found = np.ones(table.num_rows, bool)
    for place, cell in enumerate(cells):
        if not found.any():
            break
        found &= pc.equal(pc.utf8_trim(table.column(place).fill_null(""), SPACES + "\ufeff"), cell).to_numpy()
    return found
