"""One panel, saved in random forms and splits, gives the same scaled values and every row and unused value."""

import gzip
import io
import random
from decimal import Decimal

import pandas as pd
import pytest
from harness import KEYS, assert_close, make_panel
from scipy import stats

from panelscale.reading import csv_text, long, wide, wide_file

UNUSED = ["order_id", "cusip", "listed", "名称"]
PRINTS = [
    "{}".format,
    "{:,}".format,
    lambda number: f"{number.scaleb(2):f}%",
    lambda number: f"{number.scaleb(-3):f}K",
    lambda number: f"{number.scaleb(-4):f}万",
]


def panel_of(seed):
    panel = make_panel(7, 6, seed, start="2025-03-11").drop(columns=["market_cap", "pb"])
    chance = random.Random(seed)
    return panel.assign(
        pe=[None if chance.random() < 0.1 else Decimal(chance.randrange(-(10**9), 10**9)) / 4 for _ in panel.index],
        order_id=[str(10**19 + row) for row in panel.index],
        cusip=[f"{row + 10}E2" for row in panel.index],
        listed=chance.choices(["yes", "no"], k=len(panel)),
        名称=chance.choices(["#1 银行", 'a "b", c;\td', "两\n行", "007"], k=len(panel)),
    ).sample(frac=0.9, random_state=seed)


class Saver:
    def __init__(self, seed):
        self.chance = random.Random(seed)
        self.encoding = self.chance.choice(["utf-8", "utf-8", "gbk", "gb18030", "utf-16"])

    def file(self, frame, stem, numbers, dates):
        """{name: content}. Each file has a form of its own."""
        pick, frame = self.chance.choice, frame.copy()
        if self.chance.random() < 0.3:
            frame[numbers] = frame[numbers].astype(float)
            content = io.BytesIO()
            frame.to_parquet(content, index=False)
            return {stem + pick([".parquet", ".PARQUET", ".pq"]): content.getvalue()}

        printed, blank = pick(PRINTS), pick(["", "--", "#N/A"])
        frame[numbers] = frame[numbers].map(lambda number: blank if pd.isna(number) else printed(number))
        for name in dates:
            frame[name] = frame[name].dt.strftime(pick(["%Y-%m-%d", "%Y%m%d", "%Y/%-m/%-d", "%Y年%m月%d日"]))
        delimiter = pick(",;\t|")
        padding = delimiter * (frame.shape[1] - 1)
        lines = [frame[:0].to_csv(index=False, sep=delimiter)]
        for row in range(len(frame)):
            lines.append(frame[row : row + 1].to_csv(index=False, header=False, sep=delimiter))
            lines += self.chance.choices([[], ["\n"], ["  \n"], [padding + "\n"]], [20, 1, 1, 1])[0]
        lines = pick([[], ["因子导出\n"], [f"Factor export{padding}\n", "\n"]]) + lines
        lines += pick([[], ["数据来源：示例\n"], [padding + "\n", f"Figures are not audited{padding}\n"]])
        text = "".join(line[:-1] + pick(["\n", "\r\n", "\r"]) for line in lines)
        content = (pick(["", "\ufeff"]) * (self.encoding == "utf-8") + text).encode(self.encoding)
        return pick([{f"{stem}.csv": content}, {f"{stem}.TXT": content}, {f"{stem}.csv.gz": gzip.compress(content)}])

    def long(self, panel):
        key = self.chance.choice([panel.symbol, panel.trade_date, panel.index % 3, panel.index * 0])
        for place, (_, rows) in enumerate(panel.groupby(key)):
            rows = rows[self.chance.sample(list(rows), rows.shape[1])]
            yield self.file(rows, f"{self.chance.choice(['', 'a/', 'a/b/'])}{place}", ["pe"], ["trade_date"])

    def daily(self, panel):
        for day, rows in panel.groupby("trade_date"):
            stem = day.strftime(self.chance.choice(["%Y%m%d", "factors %Y-%m-%d", "%Y/%m/%d"]))
            yield self.file(rows.drop(columns="trade_date"), stem, ["pe"], [])

    def wide(self, panel):
        for name in panel.drop(columns=KEYS):
            grid = panel.pivot(index="trade_date", columns="symbol", values=name)
            grid = grid.loc[self.chance.sample(list(grid.index), len(grid)), self.chance.sample(list(grid), 7)]
            frame = grid.rename_axis(index="day", columns=None).reset_index()
            yield self.file(frame, name, list(grid) if name == "pe" else [], ["day"])


@pytest.mark.parametrize("seed", range(24))
def test_any_form(quick, monkeypatch, seed):
    if seed % 2:
        for module, limit in [(long, "VALUES_PER_CHUNK"), (wide, "VALUES_PER_CHUNK"), (wide_file, "VALUES_PER_CHUNK")]:
            monkeypatch.setattr(module, limit, 20)
        monkeypatch.setattr(wide, "FEWEST_ROWS", 10)
        monkeypatch.setattr(wide_file, "CELLS_PER_GROUP", 5)
        monkeypatch.setattr(csv_text, "HEAD_CHARACTERS", 200)
        monkeypatch.setattr(csv_text, "BLOCK_CHARACTERS", 150)
    panel, saver = panel_of(seed), Saver(seed)
    layout, settings = [("long", {}), ("daily", {"date": {"from": "filename"}}), ("wide", {"wide": True})][seed % 3]
    for file in getattr(saver, layout)(panel):
        quick.save({f"in/{name}": content for name, content in file.items()})

    recipes = {"z": ["zscore"], "d": [{"demean": {"by": "industry"}}]}
    output = quick.build(path="in", csv_options={"encoding": saver.encoding}, recipes=recipes, **settings)
    output = output.sort_values("order_id", ignore_index=True)
    panel = panel.astype({"pe": float}).sort_values("order_id", ignore_index=True)
    assert output[["symbol", *UNUSED]].to_dict() == panel[["symbol", *UNUSED]].to_dict()
    assert_close(output.pe_z, panel.groupby("trade_date").pe.transform(stats.zscore, nan_policy="omit"))
    means = panel.groupby(["trade_date", "industry"]).pe.transform("mean")
    assert_close(output.pe_d, panel.pe - means, 1e-6)
