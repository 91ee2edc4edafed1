"""Puts the report's data, its script and Plotly into one HTML file."""

import json
import math
from pathlib import Path
from typing import Any

from plotly.offline import get_plotlyjs

from panelscale.build import Relation
from panelscale.macros import JINJA

# Lists that most rows have in common. A row gets the list's number.
SHARED = ["last_dates", "year_names", "industry_names"]


def page(pages: Relation, recipe_tests: Relation) -> str:
    factors, lists = pages.to_arrow_table().to_pylist(), dict[tuple[str, ...], int]()
    for factor in factors:
        factor |= {name: lists.setdefault(tuple(factor[name] or ()), len(lists)) for name in SHARED}
    data = {"factors": factors, "lists": list(lists), "tests": recipe_tests.to_arrow_table().to_pylist()}
    # With no "<", a name can't end the script that holds it.
    text = json.dumps(rounded(data), ensure_ascii=False, separators=(",", ":")).replace("<", r"\u003c")
    parts = {kind: Path(__file__).with_suffix(f".{kind}").read_text("utf-8") for kind in ["html", "css", "js"]}
    return JINJA.from_string(parts["html"]).render(parts, data=text, plotly=get_plotlyjs())


def rounded(value: Any) -> Any:
    """To the digits that a chart can show."""
    if isinstance(value, float):
        return float(f"{value:.4g}") if math.isfinite(value) else None
    if isinstance(value, dict):
        return {name: rounded(each) for name, each in value.items()}
    return [rounded(each) for each in value] if isinstance(value, list) else value
