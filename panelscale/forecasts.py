"""Walk forward through time: fit on a trailing window, forecast the dates up to the next refit."""

import json
import logging
import warnings
from collections.abc import Iterator
from itertools import product
from typing import Any

import duckdb
import numpy as np
import pyarrow as pa
from sklearn.base import BaseEstimator, TransformerMixin, clone
from sklearn.compose import TransformedTargetRegressor
from sklearn.decomposition import PCA
from sklearn.ensemble import HistGradientBoostingRegressor
from sklearn.exceptions import ConvergenceWarning
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LinearRegression
from sklearn.neural_network import MLPRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

Plan = dict[str, Any]
FEWEST_TRAINING_ROWS = 30


class ScaleBySlope(TransformerMixin, BaseEstimator):
    """Multiplies each feature by the slope of the label on it alone."""

    def fit(self, x: np.ndarray, y: np.ndarray) -> ScaleBySlope:
        self.slopes_ = np.array([LinearRegression().fit(column[:, None], y).coef_[0] for column in x.T])
        return self

    def transform(self, x: np.ndarray) -> np.ndarray:
        return x * self.slopes_


def forecasters(plan: Plan, width: int) -> dict[str, BaseEstimator]:
    """None stops early. Only pcr rescales the features, or its first component would follow the largest units."""
    network = MLPRegressor(hidden_layer_sizes=(16, 8), alpha=0.1, max_iter=10, random_state=0)
    steps = {
        "ols": {"ols": [LinearRegression()]},
        "pcr": {
            f"pcr_{k}": [StandardScaler(), PCA(k, random_state=0), LinearRegression()]
            for k in plan["components"]
            if k <= width
        },
        "scaled_pcr": {
            f"scaled_pcr_{k}": [ScaleBySlope(), PCA(k, random_state=0), LinearRegression()]
            for k in plan["components"]
            if k <= width
        },
        "trees": {
            "trees": [
                HistGradientBoostingRegressor(learning_rate=0.05, max_depth=3, early_stopping=False, random_state=0)
            ]
        },
        "network": {"network": [TransformedTargetRegressor(network, transformer=StandardScaler())]},
    }
    return {
        name: make_pipeline(SimpleImputer(keep_empty_features=True), *pipeline)
        for family in plan["forecasters"]
        for name, pipeline in steps[family].items()
    }


def forecast(estimator: BaseEstimator, fit: str, train: pa.Table, test: pa.Table, columns: list[str]) -> np.ndarray:
    x_train, x_test = (np.column_stack([rows[name].to_numpy() for name in columns]) for rows in (train, test))
    y = train["label"].to_numpy()
    train_groups, test_groups = (
        rows["size_group"].to_numpy() if fit == "by_size" else np.zeros(rows.num_rows) for rows in (train, test)
    )
    predicted = np.full(test.num_rows, np.nan)
    for group in set(test_groups):
        learns, predicts = train_groups == group, test_groups == group
        if learns.sum() >= max(FEWEST_TRAINING_ROWS, len(columns)):
            with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
                predicted[predicts] = clone(estimator).fit(x_train[learns], y[learns]).predict(x_test[predicts])
    return predicted


def walk_forward(inputs: duckdb.DuckDBPyRelation, plan: Plan) -> Iterator[pa.RecordBatch]:
    # Every fit is judged on the same rows.
    inputs = inputs.filter("label is not null" + " and size_group is not null" * ("by_size" in plan["fits"]))
    for start in range(plan["first"], plan["last"] + 1, plan["refit_every"]):
        logging.getLogger("panelscale").info(f"forecasting from date {start} of {plan['last']}")
        train, test = (
            inputs.filter(rows).order("date_number, symbol").to_arrow_table()
            for rows in (
                f"date_number >= {start - plan['horizon'] - plan['window']} and label_known_on < {start}",
                f"date_number >= {start} and date_number < {start + plan['refit_every']}",
            )
        )
        for (recipe, columns), fit in product(plan["recipes"].items(), plan["fits"]):
            for name, estimator in forecasters(plan, len(columns)).items():
                values = forecast(estimator, fit, train, test, columns)
                yield from describe(test, recipe, name, fit, values).to_batches()


def describe(rows: pa.Table, recipe: str, forecaster: str, fit: str, values: np.ndarray) -> pa.Table:
    table = rows.select(["trade_date", "symbol", "label", "market_cap"])
    for name, text in {"recipe": recipe, "forecaster": forecaster, "fit": fit}.items():
        table = table.append_column(name, pa.repeat(text, rows.num_rows))
    return table.append_column("value", pa.array(values, from_pandas=True))


def forecast_all(inputs: duckdb.DuckDBPyRelation, forecast_plan: duckdb.DuckDBPyRelation) -> pa.RecordBatchReader:
    plan = json.loads(forecast_plan.fetchall()[0][0])
    schema = describe(inputs.limit(0).to_arrow_table(), "", "", "", np.empty(0)).schema
    return pa.RecordBatchReader.from_batches(schema, walk_forward(inputs, plan))
