"""Draw plot_points. SQL has done the binning, so this holds only what appears in the pictures."""

from functools import partial
from pathlib import Path
from typing import Any

import matplotlib
import pyarrow as pa
from matplotlib import font_manager
from matplotlib.figure import Figure

from panelscale.build import Build, Relation, Session
from panelscale.publish import publish_report

# feature -> series -> (xs, ys)
Page = dict[str, dict[str, tuple[list[Any], list[float]]]]

FOLDER = "plots/"
FEATURES_PER_PAGE = 8
CHINESE_FONTS = ["Noto Sans CJK SC", "Noto Sans CJK JP", "Microsoft YaHei", "PingFang SC", "SimHei"]
TITLES = {
    "histograms": "Each feature, raw and under each recipe (the outer 0.5% counts in the end bars)",
    "coverage": "Coverage over time",
    "drift": "Drift from the training window, by month",
    "cumulative_ic": "Cumulative Pearson IC",
}


def draw_histograms(page: Page) -> Figure:
    recipes = list(dict.fromkeys(recipe for series in page.values() for recipe in series))
    figure = Figure((max(2.4 * len(recipes), 8), 1.15 * len(page) + 0.7), layout="constrained")
    grid = figure.subplots(len(page), len(recipes), squeeze=False)
    for row, (feature, series) in zip(grid, page.items(), strict=True):
        row[0].set_ylabel(feature, rotation=0, horizontalalignment="right")
        for number, (axes, recipe) in enumerate(zip(row, recipes, strict=True)):
            axes.set(yticks=[], title=recipe if axes in grid[0] else "")
            axes.spines[["left", "top", "right"]].set_visible(False)
            if recipe in series:
                centres, counts = series[recipe]
                axes.bar(centres, counts, centres[1] - centres[0], color=f"C{number}")
    return figure


def draw_lines(page: Page) -> Figure:
    figure = Figure((10, 1.4 * len(page) + 1), layout="constrained")
    grid = figure.subplots(len(page), sharex=True, squeeze=False)[:, 0]
    names = list(dict.fromkeys(name for series in page.values() for name in series))
    legend = {}
    for axes, (feature, series) in zip(grid, page.items(), strict=True):
        axes.set_ylabel(feature, rotation=0, horizontalalignment="right")
        axes.grid(alpha=0.3)
        for name, (dates, values) in series.items():
            marker = "o" if len(dates) < 30 else None
            (legend[name],) = axes.plot(dates, values, color=f"C{names.index(name)}", marker=marker, linewidth=1.2)
    figure.legend(legend.values(), legend, loc="outside lower center", ncols=min(len(legend), 6), frameon=False)
    return figure


def publish_plots(session: Session, build_settings: Relation, points: Relation) -> pa.Table:
    return publish_report(Build(session, build_settings), FOLDER, partial(draw_all, points))


def draw_all(points: Relation, draft: Path) -> None:
    ordered = points.order("plot, feature, position, series, x, trade_date")
    plots: dict[str, Page] = {}
    for plot, feature, series, x, date, y in ordered.select("plot, feature, series, x, trade_date, y").fetchall():
        xs, ys = plots.setdefault(plot, {}).setdefault(feature, {}).setdefault(series, ([], []))
        xs.append(date or x)
        ys.append(y)

    installed = font_manager.get_font_names()
    fonts = ["DejaVu Sans", *(font for font in CHINESE_FONTS if font in installed)]
    (draft / FOLDER).mkdir()
    with matplotlib.rc_context({"font.family": fonts, "font.size": 9, "text.parse_math": False}):
        for plot, features in plots.items():
            for number, start in enumerate(range(0, len(features), FEATURES_PER_PAGE), 1):
                page = dict(list(features.items())[start : start + FEATURES_PER_PAGE])
                figure = draw_histograms(page) if plot == "histograms" else draw_lines(page)
                figure.suptitle(TITLES[plot])
                figure.savefig(draft / FOLDER / (f"{plot}_{number}.png" if number > 1 else f"{plot}.png"), dpi=100)
