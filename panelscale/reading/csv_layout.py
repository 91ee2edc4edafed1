"""Where the table stands in a CSV file: its delimiter, its header, and the title above it."""

import csv
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice, takewhile
from pathlib import Path
from typing import NamedTuple

from panelscale.reading.request import Request, folded, refuse, shown

DELIMITERS = ",\t;|"
MOST_TITLE_ROWS = 60
# Excel pads with spaces, and DOS ends a file with Ctrl-Z.
SPACES = " \t\r\n\xa0\u3000\x1a"
NUMBER_LIKE = re.compile(r"[-+(]?\.?\d")
DATE_LIKE = re.compile(r"\d{4}|\d\d?[-/. ]\w+[-/. ]\d\d|[A-Z][a-z]{2,8}\.? \d\d?,? \d{4}")
# A comment, a code fence, or a label such as "Source: ...".
MARKED = re.compile(r"#(?![A-Z/0]+[!?]?$)|```|©|.*(：|:\s|:$)")


class Syntax(NamedTuple):
    delimiter: str
    quote: str
    escape: str | None

    def records(self, lines: Sequence[str]) -> Iterator[tuple[list[str], int]]:
        """Each record's cells, and the number of lines up to its end."""
        reader = csv.reader(lines, delimiter=self.delimiter, quotechar=self.quote or None, escapechar=self.escape)
        # With the wrong delimiter, a wide line is one cell that is too long.
        with suppress(csv.Error):
            for cells in reader:
                yield [cell.strip(SPACES) for cell in cells], reader.line_num


class Layout(NamedTuple):
    syntax: Syntax
    # As long as a row. Either may end in separators that the other lacks.
    header: list[str]
    header_width: int
    lines_above_rows: int
    first_rows: list[list[str]]


def find_layout(head: list[str], file: Path, request: Request) -> Layout:
    """`head` is the first lines of the file, after those that the user skips."""
    options, text = request.csv_options, "".join(head)
    quote, escape = options.get("quote", '"'), options.get("escape")
    delimiters = [options["delim"]] if "delim" in options else [mark for mark in DELIMITERS if mark in text] or [" "]
    syntaxes = [Syntax(mark, quote, escape if escape and escape != quote else None) for mark in delimiters]
    readings = {syntax: list(islice(syntax.records(head), MOST_TITLE_ROWS)) for syntax in syntaxes}
    symbol = None if request.is_wide else folded(request.symbol)

    def names_symbol(cells: list[str]) -> bool:
        return bool(symbol and cells[1:] and symbol in folded("".join(cells)) and symbol in map(folded, cells))

    def fit(syntax: Syntax) -> tuple[bool, int, int]:
        rows = [cells for cells, _ in readings[syntax]]
        width, count = (Counter(len(cells) for cells in rows if cells[1:]).most_common(1) or [(1, 0)])[0]
        return any(map(names_symbol, rows)), count, width

    syntax = max(syntaxes, key=fit) if syntaxes[1:] else syntaxes[0]
    rows = [(cells, end) for cells, end in readings[syntax] if any(cells) and not is_comment(cells, request)]
    if "names" in options:
        replaced = rows[:1] if options.get("header", True) else []
        rows = [(options["names"], replaced[0][1] if replaced else 0), *rows[len(replaced) :]]
    if not rows:
        refuse(f"{file} is empty: it has not even a header. Save it again, or remove it.")
    # A wide file's header may have no name for the dates.
    place = max(range(len(rows)), key=lambda at: (names_symbol(rows[at][0]), sum(map(bool, rows[at][0][1:]))))
    place = 0 if "names" in options else place
    header, below = rows[place][0], [cells for cells, _ in rows[place + 1 :]]
    for cells, end in rows[:place]:
        is_row = len(cells) == len(header) > 2 and any(NUMBER_LIKE.match(cell) for cell in cells[1:])
        if is_row and 2 * sum(map(bool, cells)) > len(cells) and not MARKED.match(cells[0]):
            refuse(
                f"{file} has a row of data above its header: {shown(syntax.delimiter.join(cells))}. Move the header"
                f" up, or if that is a title, set {request.csv_option('skip', end)}."
            )
        request.note("skipped a title", file, shown(" ".join(cells)))

    named = len(header) - len(list(takewhile("".__eq__, reversed(header))))
    width = len(below[0]) if below and len(below[0]) >= named and not any(below[0][named:]) else len(header)
    return Layout(syntax, (header + [""] * width)[:width], len(header), rows[place][1], below)


def is_comment(cells: list[str], request: Request) -> bool:
    return bool((mark := request.csv_options.get("comment")) and cells[0].startswith(mark))
