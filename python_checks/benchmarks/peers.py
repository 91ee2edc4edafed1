"""Other libraries doing the same jobs, parquet to parquet: `peers.py JOB INPUT OUTPUT`.

Each job imports its own library, so that no process pays for another's.
"""

import sys
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

KEYS = ["symbol", "trade_date"]


def features_of(columns: Iterable[str]) -> list[str]:
    return [name for name in columns if name.startswith("f")]


def with_pandas(transform: Callable[[Any], Any]) -> Callable[[str, str], None]:
    """`transform` takes the panel and returns the scaled columns, in its row order."""

    def job(source: str, target: str) -> None:
        import pandas as pd

        panel = pd.read_parquet(source)
        scaled = pd.DataFrame(transform(panel))
        if list(scaled) == features_of(panel):
            scaled = scaled.add_suffix("_x")
        pd.concat([panel, scaled.set_axis(panel.index)], axis=1).to_parquet(target)

    return job


def pandas_default(panel: Any) -> Any:
    import numpy as np
    import pandas as pd

    assert not panel.duplicated(KEYS).any()
    x = panel[features_of(panel)].replace([np.inf, -np.inf], np.nan)
    by_date = x.groupby(panel.trade_date).transform
    low = by_date("min")
    recipes = {
        "zscore": (x - by_date("mean")) / by_date("std", ddof=0),
        "robust": (x - by_date("median")) / (by_date("quantile", 0.75) - by_date("quantile", 0.25)),
        "minmax": (x - low) / (by_date("max") - low),
    }
    scaled = pd.concat([values.add_suffix(f"_{name}") for name, values in recipes.items()], axis=1)
    print(scaled.agg(["count", "mean", "std", "min", "max"]))
    return scaled


def polars_default(source: str, target: str) -> None:
    import polars as pl

    panel = pl.scan_parquet(source)
    features = features_of(panel.collect_schema())
    valid = {name: pl.when(pl.col(name).is_finite()).then(pl.col(name)) for name in features}
    statistics = {"repeats": pl.len() - pl.col("symbol").n_unique()}
    for name in features:
        x = pl.col(name)
        statistics |= {
            f"{name}_zscore_centre": x.mean(),
            f"{name}_zscore_spread": x.std(ddof=0),
            f"{name}_robust_centre": x.median(),
            f"{name}_robust_spread": x.quantile(0.75, "linear") - x.quantile(0.25, "linear"),
            f"{name}_minmax_centre": x.min(),
            f"{name}_minmax_spread": x.max() - x.min(),
        }
    by_date = panel.with_columns(**valid).group_by("trade_date").agg(**statistics).collect()
    assert by_date["repeats"].sum() == 0
    scaled = {
        f"{name}_{recipe}": (valid[name] - pl.col(f"{name}_{recipe}_centre")) / pl.col(f"{name}_{recipe}_spread")
        for recipe in ["zscore", "robust", "minmax"]
        for name in features
    }
    joined = panel.join(by_date.lazy(), on="trade_date", how="left", maintain_order="left")
    joined.select(*panel.collect_schema(), **scaled).sink_parquet(target, compression="uncompressed", statistics=False)
    columns = pl.col(list(scaled))
    report = [getattr(columns, name)().name.suffix(name) for name in ["count", "mean", "std", "min", "max"]]
    print(pl.scan_parquet(target).select(report).collect(engine="streaming"))


def pyspark_default(source: str, target: str) -> None:
    from pyspark.sql import SparkSession
    from pyspark.sql import functions as f

    session = SparkSession.builder.config("spark.driver.memory", "4g").getOrCreate()
    session.conf.set("spark.sql.codegen.hugeMethodLimit", "8000")
    session.conf.set("spark.sql.codegen.maxFields", "1000")
    panel = session.read.parquet(source)
    assert panel.groupBy(KEYS).count().where("count > 1").isEmpty()
    valid = {name: f.when(f.abs(name) < float("inf"), f.col(name)) for name in features_of(panel.columns)}
    statistics, scaled = [], {}
    for name, x in valid.items():
        # Sorting a date's values is exact too, and much quicker than a grouped percentile().
        values = f.sort_array(f.collect_list(x))
        places = [(f.size(values) - 1) * share for share in (0.25, 0.5, 0.75)]
        q1, median, q3 = (
            values[f.floor(at).cast("int")] * (1 - at % 1) + values[f.ceil(at).cast("int")] * (at % 1) for at in places
        )
        for recipe, centre, spread in [
            ("zscore", f.avg(x), f.stddev_pop(x)),
            ("robust", median, q3 - q1),
            ("minmax", f.min(x), f.max(x) - f.min(x)),
        ]:
            column = f"{name}_{recipe}"
            statistics += [centre.alias(f"{column}_centre"), spread.alias(f"{column}_spread")]
            scaled[column] = ((x - f.col(f"{column}_centre")) / f.col(f"{column}_spread")).alias(column)
    columns = [scaled[f"{name}_{recipe}"] for recipe in ["zscore", "robust", "minmax"] for name in valid]
    joined = panel.join(f.broadcast(panel.groupBy("trade_date").agg(*statistics)), "trade_date", "left")
    joined.select(*panel.columns, *columns).write.option("parquet.enable.dictionary", "false").parquet(target)
    report = [statistic(name) for name in scaled for statistic in (f.count, f.avg, f.stddev_pop, f.min, f.max)]
    print(session.read.parquet(target).agg(*report).collect())


def by_qlib(processor: str, panel: Any) -> Any:
    from qlib.data.dataset import processor as processors

    indexed = panel.rename(columns={"trade_date": "datetime"}).set_index(["datetime", "symbol"])
    return getattr(processors, processor)()(indexed[features_of(panel)])


def polars_ta_neutralize(source: str, target: str) -> None:
    import polars as pl
    from polars_ta.wq import cs_demean, cs_resid, cs_zscore

    panel = pl.read_parquet(source)
    y, size = pl.col("y"), pl.col("size")
    for name in features_of(panel.columns):
        x = pl.col(name).cast(pl.Float64)
        # cs_quantile takes the nearest value. These are interpolated, so that the outputs can be compared.
        clipped = x.clip(x.quantile(0.01, "linear"), x.quantile(0.99, "linear")).over("trade_date")
        # Demeaning within industries gives the same residual as 30 dummies, several times as fast.
        panel = (
            panel.with_columns(y=clipped, size=pl.when(x.is_not_null()).then(pl.col("market_cap").log()))
            .with_columns(cs_demean(column).over("trade_date", "industry") for column in (y, size))
            .with_columns(cs_zscore(cs_resid(y, size).fill_nan(None)).over("trade_date").alias(f"{name}_x"))
            .drop("y", "size")
        )
    panel.write_parquet(target, compression="uncompressed")


def polars_neutralize(source: str, target: str) -> None:
    """The closed form of the fit, with the features side by side."""
    import polars as pl

    panel, scaled = pl.read_parquet(source), []
    group = pl.col("trade_date").rank("dense").cast(pl.Int32) * 1000 + pl.col("industry").rank("dense").cast(pl.Int32)
    keyed = panel.with_columns(pl.col("trade_date").set_sorted(), group=group, size=pl.col("market_cap").log())
    for name in features_of(panel.columns):
        x, y, size = pl.col(name).cast(pl.Float64), pl.col("y"), pl.col("size")
        clipped = x.clip(*(x.quantile(share, "linear").over("trade_date") for share in (0.01, 0.99)))
        scaled.append(
            keyed.lazy()
            .select("trade_date", "group", y=clipped, size=pl.when(x.is_not_null()).then(size))
            .with_columns(column - column.mean().over("group") for column in (y, size))
            .with_columns(y - size * ((y * size).sum() / (size * size).sum()).over("trade_date"))
            .select(((y - y.mean().over("trade_date")) / y.std(ddof=0).over("trade_date")).alias(f"{name}_x"))
        )
    columns = [frame.to_series() for frame in pl.collect_all(scaled)]
    panel.with_columns(columns).write_parquet(target, compression="uncompressed", statistics=False)


def skfolio_gauss_rank(panel: Any) -> Any:
    from skfolio.preprocessing import CSGaussianRankScaler

    # The benchmark's panels are complete and sorted, so a reshape gives skfolio its dates-by-assets matrix.
    scaler, dates = CSGaussianRankScaler(scale=False), panel.trade_date.nunique()
    matrices = {name: panel[name].to_numpy().reshape(dates, -1) for name in features_of(panel)}
    return {name: scaler.fit_transform(matrix).ravel() for name, matrix in matrices.items()}


def scipy_yeo_johnson(panel: Any) -> Any:
    from scipy import stats

    def transform(x: Any) -> Any:
        return stats.yeojohnson(x, stats.yeojohnson_normmax(x.dropna().to_numpy()))

    return {name: panel.groupby("trade_date")[name].transform(transform) for name in features_of(panel)}


def pandas_rolling(panel: Any) -> Any:
    features = features_of(panel)
    recent = panel.groupby("symbol")[features].rolling(60, min_periods=40)
    mean, std = (values.droplevel(0).sort_index() for values in (recent.mean(), recent.std(ddof=0)))
    return (panel[features] - mean) / std


def pandas_training_set(source: str, target: str) -> None:
    """Joins the reports that lie beside `source`, derives a column and two labels, and takes z-scores."""
    import pandas as pd

    panel, reports = pd.read_parquet(source), pd.read_parquet(source.replace(".parquet", "-reports.parquet"))
    assert not panel.duplicated(KEYS).any()
    reports = reports.sort_values(["announced", "period"])
    reports = reports[reports.period == reports.groupby("symbol").period.cummax()].drop(columns="period")
    panel = pd.merge_asof(
        panel,
        reports.rename(columns={"announced": "trade_date"}),
        on="trade_date",
        by="symbol",
        tolerance=pd.Timedelta(days=400),
    )
    panel["f_yield"] = panel.pop("earnings") / panel.market_cap
    features = panel.filter(regex="^f")
    # The benchmark's panels are complete, so a shift of a symbol's rows is one of dates.
    prices = panel.groupby("symbol").market_cap
    entry = prices.shift(-1)
    labels = pd.DataFrame({f"forward_return_{days}": prices.shift(-1 - days) / entry - 1 for days in (5, 20)})
    by_date = features.astype(float).groupby(panel.trade_date).transform
    scaled = (features - by_date("mean")) / by_date("std", ddof=0)
    pd.concat([panel, labels, scaled.add_suffix("_x")], axis=1).to_parquet(target)


JOBS = {
    "pandas": with_pandas(pandas_default),
    "pandas_training_set": pandas_training_set,
    "polars": polars_default,
    "pyspark": pyspark_default,
    "qlib_zscore": with_pandas(partial(by_qlib, "CSZScoreNorm")),
    "qlib_rank": with_pandas(partial(by_qlib, "CSRankNorm")),
    "polars_neutralize": polars_neutralize,
    "polars_ta": polars_ta_neutralize,
    "skfolio": with_pandas(skfolio_gauss_rank),
    "scipy": with_pandas(scipy_yeo_johnson),
    "pandas_rolling": with_pandas(pandas_rolling),
}

if __name__ == "__main__":
    JOBS[sys.argv[1]](*sys.argv[2:])
