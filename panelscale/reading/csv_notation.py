"""Finds the decimal separator of a CSV input, where its first rows prove one."""

import re

from panelscale.reading.csv_text import check_encoding, open_csv
from panelscale.reading.csv_types import Notation
from panelscale.reading.listing import File
from panelscale.reading.request import Request, refuse, shown

POINT_OR_THOUSANDS = re.compile(r"-?[1-9]\d?\d?\.\d{3}")


def notation_of(files: list[File], request: Request) -> Notation:
    """The options are for CSV. One input has one decimal separator, which the first file to show one decides."""
    check_encoding(request)
    paths = [file.path for file in files if file.is_csv]
    options = dict(request.csv_options) if paths else {}
    doubts = []
    for path in paths:
        if options.get("decimal_separator"):
            break
        with open_csv(path, request) as file:
            cells, delimiter = [cell for row in file.layout.first_rows for cell in row], file.layout.syntax.delimiter
        options["decimal_separator"] = decimal_separator_in(cells, delimiter)
        # Semicolons come from the countries that write a thousand as 1.000.
        doubts += [(path, cell) for cell in cells if delimiter == ";" and POINT_OR_THOUSANDS.fullmatch(cell)][:1]
    for path, cell in [] if options.get("decimal_separator") else doubts:
        refuse(
            f"{path} has {shown(cell)}, which could mean two numbers. Say which, with"
            f" {request.csv_option('decimal_separator', shown('.'))} or {request.csv_option('thousands', shown('.'))}."
        )
    return Notation(options, request.session)


def decimal_separator_in(cells: list[str], delimiter: str) -> str | None:
    """1,234 and 1.234 prove none, as either mark may stand between thousands."""

    def proves(mark: str, other: str) -> bool:
        no_group_after = rf"\d+[{mark}](\d\d?|\d{{4,}})"
        no_group_before = rf"(0|\d{{4,}}|\d{{1,3}}([{other} \xa0]\d{{3}})+)[{mark}]\d+"
        return any(map(re.compile(rf"[-+]?({no_group_after}|{no_group_before})\D?").fullmatch, cells))

    # Between commas, "1,5" is more likely a list.
    return "." if proves(".", ",") else "," if delimiter != "," and proves(",", ".") else None
