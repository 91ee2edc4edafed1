"""Gives a column of CSV text a type only where that loses nothing. Ids, codes and words stay as they were typed."""

import re
from contextlib import suppress
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from panelscale.build import Session

# A double holds any whole number of 15 digits, and 17 digits print any double.
WHOLE_DIGITS, DIGITS = 15, 17
DAY = r"\d{4}-\d\d-\d\d"


class Notation:
    """How an input writes numbers and dates."""

    def __init__(self, options: dict[str, Any], session: Session) -> None:
        self.for_sql = {name: options.get(name) for name in ("decimal_separator", "thousands", "dateformat")}
        self.point, self.thousands = options.get("decimal_separator") or ".", options.get("thousands")
        self.formats = [options[name] for name in ("dateformat", "timestampformat") if name in options]
        self.session = session
        point, whole = re.escape(self.point), rf"0|[1-9]\d{{0,{WHOLE_DIGITS - 1}}}"
        fractions = [rf"0?{point}0*\d{{1,{DIGITS}}}0*"]
        fractions += [rf"[1-9]\d{{{more}}}{point}\d{{0,{DIGITS - 1 - more}}}0*" for more in range(DIGITS - 1)]
        # 31E2 is a code. A number has a point, or a sign in its exponent.
        power = r"[0-2]?\d?\d"
        number = rf"({'|'.join(fractions)})([eE][-+]?{power})?|({whole})([eE][-+]{power})?"
        self.patterns = {
            pa.int64(): rf"0|-?[1-9]\d{{0,{WHOLE_DIGITS - 1}}}",
            pa.float64(): rf"-?({number}|inf|Inf|Infinity)|nan|NaN",
            pa.bool_(): "(?i:true|false)",
            pa.date32(): DAY,
            pa.timestamp("us"): rf"{DAY}( \d\d:\d\d:\d\d(\.\d{{1,6}})?)?",
        }

    def typed(self, text: pa.Array) -> pa.Array:
        values = pc.ascii_trim_whitespace(text)
        if pc.min(pc.binary_length(values)).as_py() == 0:
            values = pc.if_else(pc.equal(values, ""), None, values)
        if values.null_count == len(values):
            return pa.nulls(len(values))
        if self.thousands:
            mark = re.escape(self.thousands)
            is_grouped = pc.match_substring_regex(
                values, rf"^-?[1-9]\d?\d?({mark}\d{{3}})+({re.escape(self.point)}\d*)?$"
            )
            values = pc.if_else(is_grouped, pc.replace_substring(values, self.thousands, ""), values)
        first = values[pc.index(values.is_valid(), True).as_py()].as_py()
        for time_format in [] if re.fullmatch(self.patterns[pa.float64()], first) else self.formats:
            if (times := self.times(values, time_format)) is not None:
                return times
        for kind, pattern in self.patterns.items():
            if re.fullmatch(pattern, first) and all_match(values, pattern):
                has_comma = kind == pa.float64() and self.point != "."
                # 2025-02-30 has the form of a date.
                with suppress(pa.ArrowInvalid):
                    return (pc.replace_substring(values, self.point, ".") if has_comma else values).cast(kind)
        return text

    def times(self, values: pa.Array, time_format: str) -> pa.Array | None:
        kind = "timestamp" if re.search("%-?[HIMScX]", time_format) else "date"
        query = f"select try_strptime(text, ?)::{kind} from texts"

        def parsed(texts: pa.Array) -> pa.Array | None:
            with self.session.cursor() as cursor:
                cursor.register("texts", pa.table({"text": texts}))
                times = cursor.sql(query, params=[time_format]).to_arrow_table().column(0)
            return times.combine_chunks() if times.null_count == texts.null_count else None

        return parsed(values.drop_null()[:1]) and parsed(values)


def all_match(values: pa.Array, pattern: str) -> bool:
    # A wrong guess mostly shows at once.
    parts = [values[:1000], values[1000:]] if len(values) > 100_000 else [values]
    return all(pc.all(pc.match_substring_regex(part, f"^({pattern})$"), min_count=0).as_py() for part in parts)
