"""The user's own step."""

import numpy as np
import pytest
import references as ref
from harness import assert_close, finite, make_awkward_panel

from panelscale.errors import InputError

PANEL = make_awkward_panel()
X = finite(PANEL.pe)
TRAIN = {"end": "2025-01-08"}
# Names that the compiler and the table of parameters use themselves, and statistics that NULL does not drop out of.
OWN = {
    "sql": "(X-value)/(1+knot) + mean + rows_seen/n + statistic -- a note",
    "statistics": {
        "value": "median(x)",
        "knot": "stddev_pop(x) -- ddof 0",
        "mean": "avg(case when x > 20 then 1\nelse 0 end)",
        "rows_seen": "count(*)",
        "n": "count(x)",
        "statistic": "count(x) filter (where x < 15)",
    },
}


def own(x, sample):
    return (x - np.median(sample)) / (1 + sample.std()) + (sample > 20).mean() + 1 + (sample < 15).sum()


def formula(sql, **options):
    return {"f": [{"formula": {"sql": sql} | options}]}


def test_it_takes_every_scope(scale):
    scopes = {"date": {}, "by": {"by": "industry"}, "rolling": {"window": 4, "min_periods": 2}, "fit": {"fit": True}}
    recipes = {name: [{"formula": OWN | scope}] for name, scope in scopes.items()} | {"z": ["zscore"]}
    output = scale(PANEL, recipes, features=["pe"], train=TRAIN)
    assert_close(output.pe_date, ref.per_group(own, X, PANEL.trade_date))
    assert_close(output.pe_by, ref.per_group(own, X, [PANEL.trade_date, PANEL.industry]))
    assert_close(output.pe_rolling, ref.rolling(own, X, PANEL.symbol, 4, 2))
    assert_close(output.pe_fit, own(X, X[PANEL.trade_date <= TRAIN["end"]].dropna().to_numpy()))


def test_what_is_missing_stays_so_and_what_is_not_finite_becomes_so(scale):
    recipes = {"root": [{"formula": {"sql": "sqrt(x - 20)"}}], "flag": [{"formula": {"sql": "coalesce(x, 0) > 20"}}]}
    output = scale(PANEL, recipes | {"huge": [{"formula": {"sql": "if(x > 20, 1e200, 1 / (x - x))"}}]})
    assert_close(output.pe_root, (X - 20).where(X >= 20) ** 0.5)
    assert_close(output.pe_flag, (X > 20).where(X.notna()))
    assert output.pe_huge.isna().all()


def test_it_is_built_saved_and_applied(quick):
    recipes = {"f": [{"formula": OWN | {"fit": True}}]}
    built = quick.build(PANEL, recipes=recipes, train=TRAIN)
    assert quick.failures("worked_examples_hold").empty and quick.query("from draft_audit").empty
    (quick.outputs / "scaler_parameters.parquet").rename(quick.path / "saved.parquet")
    assert_close(quick.build(PANEL[-20:], recipes=recipes, parameters="saved.parquet").pe_f, built.pe_f[-20:])
    other = {"f": [{"formula": OWN | {"fit": True, "statistics": OWN["statistics"] | {"value": "avg(x)"}}}]}
    assert "was fitted for recipe" in quick.refusal(recipes=other, parameters="saved.parquet")


@pytest.mark.parametrize(
    ("recipes", "phrase"),
    [
        (formula("x - avg(x) over ()"), "has a window"),
        (formula("x - avg(x)"), "has the aggregate avg"),
        (formula("x - geomean(x)"), "cannot contain aggregates"),
        (formula("x - (select max(x) from cells)"), "has a subquery"),
        (formula("x + random()"), "may change from run to run"),
        (formula("x) as double) end, (x"), "is not one SQL expression"),
        (formula("x, 1"), "is not one SQL expression"),
        (formula("x from cells"), "is not one SQL expression"),
        (formula("columns(*)"), "has a star"),
        (formula("sqroot(x)"), "is no function of DuckDB's own"),
        (formula("left(x, 1)"), "can't be worked out"),
        (formula("x / pb"), 'reads "pb"'),
        (formula("x", by="industry"), 'can\'t take "by"'),
        (formula(None), "give its sql"),
        (formula("m", statistics={"m": "lead(x)"}, window=3), "must be one aggregate"),
        (formula("m", statistics={"m": "max(x) - min(x)"}), "must be one aggregate"),
        (formula("m", statistics={"m": "max(lead(x) over ())"}), "has a window"),
        (formula("m", statistics={"m": "max(trade_date)"}), 'reads "trade_date"'),
        (formula("m[1]", statistics={"m": "list(x)"}), "can't be worked out"),
        (formula("n", statistics={"n": "max(x)"}), '"n" is taken'),
        (formula("x", statistics={"m, 1": "max(x)"}), "one word in lower case"),
    ],
)
def test_refusals(quick, recipes, phrase):
    assert phrase in quick.refusal(PANEL, recipes=recipes)


def test_the_macro_scale_checks_it_too(quick):
    quick.use(PANEL).start()
    call = "{{ scale(ref('stg_panel'), ['pe'], [{'formula': {'sql': sql}}], 'trade_date') }}"
    scaled = quick.database.sql(quick.render(call, sql="2 * x")).df()
    assert_close(scaled.pe_scaled, 2 * scaled.pe)
    with pytest.raises(InputError, match="has a window"):
        quick.render(call, sql="lead(x) over ()")


def test_a_statistic_may_be_read_in_any_letter_case(scale):
    recipes = {"a": [{"formula": {"sql": "X - TOP", "statistics": {"top": "max(x)"}}}]}
    assert_close(scale(PANEL, recipes, features=["pe"]).pe_a, X - X.groupby(PANEL.trade_date).transform("max"))
