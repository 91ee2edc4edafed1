"""Gives back the leading zeros that some of the files lost, so that 1 and 000001 stay one stock."""

from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from panelscale.reading.columns import converted
from panelscale.reading.request import refuse

UNPADDED = "^[1-9][0-9]*$"


class Symbols:
    """The spellings that were added so far."""

    def __init__(self) -> None:
        self.first_in: dict[str, Path] = {}
        self.seen = pa.array([], pa.string())

    def add(self, symbols: pa.ChunkedArray, file: Path) -> None:
        distinct = pc.unique(converted(symbols, pa.string())).drop_null()
        new = distinct.filter(pc.invert(pc.is_in(distinct, self.seen)))
        self.seen = pa.concat_arrays([self.seen, new])
        for symbol in new.to_pylist():
            self.first_in.setdefault(symbol.strip(), file)

    @property
    def are_unpadded(self) -> bool:
        return all(symbol.isdecimal() and not symbol.startswith("0") for symbol in self.first_in if symbol)

    @property
    def lost_width(self) -> int:
        """The length of the codes that one file pads and another does not, or 0."""
        twins = {
            len(symbol): symbol
            for symbol, file in self.first_in.items()
            if symbol.isdecimal() and self.first_in.get(symbol.lstrip("0"), file) != file
        }
        if len(twins) > 1:
            one, other = list(twins.values())[:2]
            refuse(
                f'{self.first_in[one.lstrip("0")]} has the symbol "{one.lstrip("0")}" without leading zeros, but they'
                f' differ in number: {self.first_in[one]} has "{one}", and {self.first_in[other]} has "{other}".'
                " Save the symbols as text."
            )
        return max(twins, default=0)


def padded(symbols: pa.ChunkedArray, width: int) -> pa.ChunkedArray:
    if not width:
        return symbols
    symbols = converted(symbols, pa.string())
    trimmed = pc.utf8_trim_whitespace(symbols)
    return pc.if_else(pc.match_substring_regex(trimmed, UNPADDED), pc.utf8_lpad(trimmed, width, "0"), symbols)
