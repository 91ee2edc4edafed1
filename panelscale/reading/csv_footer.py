"""Tells the notes below a CSV table from its last rows."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from panelscale.reading.csv_layout import DATE_LIKE, MARKED, NUMBER_LIKE, Layout, Syntax

PROSE = re.compile(r"\S+\s+\S|[^\x00-\x7f]{5}")
WORDY = re.compile(r"\s|[^\x00-\x7f]")
TOTALS = {"Total", "Totals", "Grand Total", "合计", "总计"}


class Line(NamedTuple):
    start: int
    filled: list[str]
    could_be_row: bool


def split_footer(text: str, layout: Layout, symbol: int | None, date: int | None) -> tuple[str, list[str]]:
    """The rows of a file's last block, and the lines of its footer. `symbol` and `date` are places in a row."""
    tail = list(lines_without_data(text, layout, symbol, date))[::-1]
    follows_gap = False
    for place, (start, filled, could_be_row) in enumerate(tail):
        if filled:
            is_prose = bool(PROSE.search(filled[0]))
            if could_be_row:
                # A stock may have no values, and its symbol may be as wordy as AAPL US Equity.
                symbols = [row[symbol or 0] for row in layout.first_rows if len(row) > (symbol or 0) and any(row[1:])]
                is_note = is_prose and (follows_gap or not any(map(WORDY.search, symbols)))
            else:
                is_note = is_prose or follows_gap
            if is_note or is_labelled(filled[0]):
                return text[:start], [" ".join(line.filled) for line in tail[place:] if line.filled]
        follows_gap = not filled
    return text, []


def is_labelled(cell: str) -> bool:
    return cell in TOTALS or bool(MARKED.match(cell))


def lines_without_data(text: str, layout: Layout, symbol: int | None, date: int | None) -> Iterator[Line]:
    """From the last line up, as far as the first that is a row or what is left of one."""
    for start, cells in records_backwards(text, layout.syntax):
        filled = [cell for cell in cells if cell]
        has_keys = len(cells) == len(layout.header) and (symbol is None or bool(cells[symbol]))
        if has_keys and date is not None and DATE_LIKE.match(cells[date]):
            return
        could_be_row = has_keys and date is None
        if could_be_row and filled[1:] and cells[symbol or 0] not in TOTALS:
            return
        if any(map(NUMBER_LIKE.match, filled)) and not is_labelled(filled[0]):
            return
        yield Line(start, filled, could_be_row)


def records_backwards(text: str, syntax: Syntax) -> Iterator[tuple[int, list[str]]]:
    """Where each record starts, and its cells."""
    start = end = len(text)
    quotes = 0
    while start:
        after = start
        start = text.rfind("\n", 0, after - 1) + 1
        start = max(start, text.rfind("\r", start, after - (2 if text.endswith("\r\n", 0, after) else 1)) + 1)
        quotes += text.count(syntax.quote, start, after) if syntax.quote else 0
        if quotes % 2 == 0:
            record = next(syntax.records([text[start:end]]), None)
            if record is None:
                return
            yield start, record[0]
            end = start
