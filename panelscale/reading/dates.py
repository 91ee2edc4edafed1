"""Dates that are not in a column of a long file: in files' names, in a setting, or down the side of a wide file."""

import re
from collections.abc import Sequence

import pyarrow as pa
import pyarrow.compute as pc

from panelscale.reading.listing import File
from panelscale.reading.request import Request, refuse, shown

YEAR = r"(?<!\d)((?:19|20)\d\d)"
DAY = re.compile(YEAR + r"(?:(\d\d)(\d\d)|[-_./年](\d\d?)[-_./月](\d\d?))(?:T?(\d{4}(?:\d\d)?))?(?!\d)")
MONTH = re.compile(YEAR + r"(?:(0[1-9]|1[0-2])|[-_./年](0?[1-9]|1[0-2]))(?!\d)")


def dates_named_by(file: File) -> list[str]:
    """As digits. Its folders count where its own name has none, as in 2025/03/04.csv."""
    for text in (file.stem, file.within.as_posix()):
        for pattern in (DAY, MONTH):
            if found := {"".join(part.zfill(2) for part in parts if part) for parts in pattern.findall(text)}:
                return sorted(found)
    return []


def date_of_each(files: Sequence[File], request: Request) -> pa.Array:
    if request.date["value"]:
        texts = [request.date["value"]] * len(files)
    else:
        named = [dates_named_by(file) for file in files]
        for file, dates in zip(files, named, strict=True):
            if len(dates) != 1:
                refuse(
                    f"{request.option('date', '{from: filename}')} needs one date in each name, such as 20250304 or"
                    f" 2025-03-04, but {file.path} has {' and '.join(dates) or 'none'}. Rename it, or leave it out."
                )
        texts = [date for (date,) in named]
    times = as_times(pa.array(texts), request, {})
    if times.null_count:
        place = pc.index(times.is_null(), True).as_py()
        refuse(f"{files[place].path} would get the date {shown(texts[place])}, and there is no such date.")
    return times


def as_times(values: pa.Array, request: Request, source: dict[str, str | None]) -> pa.Array:
    """By the SQL that reads a date column. NULL where it can't, and dates if no value has a time of day."""
    macros = request.macros
    request.session.register("_panelscale_dates", pa.table({"saved": values}))
    try:
        dated = {"relation": "_panelscale_dates", "date": "saved", "zone": request.timezone} | source
        kinds = macros._column_kinds(dated["relation"])
        dated["day_place"] = macros._day_place(dated | {"columns": kinds})
        query = f"select cast({macros._as_time('saved', kinds['saved'], dated)} as timestamp) from _panelscale_dates"
        times = request.session.sql(query).to_arrow_table().column(0).combine_chunks()
    finally:
        request.session.unregister("_panelscale_dates")
    return times.cast(pa.date32()) if times.equals(pc.floor_temporal(times, unit="day")) else times
