"""`stability` against a plain bootstrap of rows, and against the truth of a simulation."""

import math
from statistics import NormalDist

import duckdb
import numpy as np
import pandas as pd
import pytest

import cutline as cl
from cutline.api.evaluation import unwrap
from cutline.stability import draws, labels, searches, table
from cutline.stability.draws import Units

pytestmark = pytest.mark.filterwarnings("ignore::cutline.CutlineWarning")
FEW = 20  # Resamples, where each is repeated through the public calls.


def sample(rows, seed=0):
    random = np.random.default_rng(seed)
    actual = random.random(rows) < 0.3
    return pd.DataFrame(
        {
            "y": actual,
            "p": 1 / (1 + np.exp(1 - random.normal(1.5 * actual))),
            "w": random.integers(1, 4, rows),
            "amount": random.lognormal(2, 1, rows),
            "g": random.choice(["a", "b"], rows),
        }
    )


@pytest.fixture
def few_resamples(monkeypatch):
    for module in (draws, labels, searches, table):
        monkeypatch.setattr(module, "RESAMPLES", FEW)


def by_rows(data, evaluate, choose, goal):
    """Repeat the rows of each of the same resamples, and use only `best`, `metrics` and `check`."""
    units = Units.of(unwrap(evaluate(data)).rows, 0)
    lines = []
    for times in units.times[:, units.of_row].astype(int):
        drawn = data.loc[data.index.repeat(times)]
        if "c" in drawn:
            drawn = drawn.assign(c=drawn["c"] * 100 + drawn.groupby(level=0).cumcount())
        try:
            point = choose(evaluate(drawn.reset_index(drop=True)))
        except cl.GoalNotMet as miss:
            point = miss.nearest
        rest = evaluate(data[times == 0]).at(point, goal)
        numbers = list(point.threshold.values()) if isinstance(point.threshold, dict) else np.ravel(point.threshold)
        met = bool(rest.check()) if goal and (goal.at_least or goal.at_most or goal.max_gap) else math.nan
        lines.append({**dict(enumerate(numbers)), **rest.metrics(), "met": met})
    return pd.DataFrame(lines)


def assert_agrees(found, expected):
    thresholds = [name for name in found.index if name.startswith("threshold")]
    expected = expected.rename(columns=dict(enumerate(thresholds)))
    for name in found.index.drop(["cost", "net_benefit"], errors="ignore"):
        ends = np.quantile(expected[name].dropna(), [0.025, 0.975], method="nearest")
        assert found.loc[name, ["low", "high"]].tolist() == pytest.approx(ends.tolist(), rel=1e-9, abs=1e-12), name
    assert found.attrs["goal_met"] == pytest.approx(expected["met"].astype(float).mean(), nan_ok=True)


@pytest.mark.parametrize(
    ("metric", "goal", "options"),
    [
        (None, None, {}),
        ("eer", None, {}),
        ("precision", cl.Goal({"recall": 0.8}), {}),
        ("mcc", cl.Goal({"recall": 0.9, "precision": 0.45}), {}),
        ("precision", cl.Goal({"recall": 0.7}, confidence=0.9), {}),
        (None, cl.Goal(costs={"fp": 5, "fn": "amount"}), {}),
        (None, cl.Goal(max_gap={"fpr": 0.1}), {}),
        (None, None, {"each": "group"}),
        (None, cl.Goal({"precision": 0.7, "npv": 0.9}), {"zone": True}),
    ],
)
def test_a_binary_choice_equals_that_of_repeated_rows_of_the_same_clusters(metric, goal, options, few_resamples):
    data = sample(120).assign(c=np.arange(120) // 2, amount=lambda rows: 2.0 ** (rows["amount"] // 8).clip(0, 6))
    data["p"] = data["p"].round(2)

    def evaluate(rows):
        return cl.evaluate("y", "p", data=rows, weight="w", group="g", cluster="c")

    def choose(ev):
        return ev.best(metric, goal, **options)

    ev = evaluate(data)
    found = ev.at(choose(ev)).stability()
    without_confidence = goal and cl.Goal(goal.at_least, costs=goal.costs, max_gap=goal.max_gap)
    assert_agrees(found, by_rows(data, evaluate, choose, without_confidence))
    assert found["value"]["f1"] == choose(ev).metrics["f1"]


@pytest.mark.parametrize("each", [None, "class"])
def test_a_multiclass_choice_equals_that_of_repeated_rows(each, few_resamples):
    random = np.random.default_rng(1)
    actual = random.integers(3, size=120)
    data = pd.DataFrame(random.normal(1.5 * np.eye(3)[actual]), columns=list("012")).assign(y=actual, c=np.arange(120))
    goal = cl.Goal({"answer_precision": 0.85})

    def evaluate(rows):
        return cl.evaluate("y", list("012"), data=rows, logits=True, cluster="c")

    ev = evaluate(data)
    found = ev.at(ev.best(goal=goal, each=each)).stability()
    assert_agrees(found, by_rows(data, evaluate, lambda ev: ev.best(goal=goal, each=each), goal))


@pytest.mark.parametrize(("metric", "goal"), [(None, None), ("f1_macro", cl.Goal({"recall_micro": 0.8}))])
def test_a_multilabel_choice_equals_that_of_repeated_rows(metric, goal, few_resamples):
    first, second = sample(100, 1), sample(100, 2)
    data = pd.DataFrame({"a": first["y"], "b": second["y"], "pa": first["p"], "pb": second["p"], "w": first["w"]})

    def evaluate(rows):
        return cl.evaluate(["a", "b"], {"a": "pa", "b": "pb"}, data=rows, weight="w")

    found = evaluate(data).stability(metric, goal)
    assert_agrees(found, by_rows(data, evaluate, lambda ev: ev.best(metric, goal), goal))


def test_a_tolerance_equals_that_of_repeated_rows(few_resamples):
    data, goal = sample(100).assign(c=np.arange(100)), cl.Goal({"within_tolerance": 0.8})

    def evaluate(rows):
        return cl.evaluate("amount", predicted="p", data=rows, cluster="c")

    assert_agrees(evaluate(data).stability(goal=goal), by_rows(data, evaluate, lambda ev: ev.best(goal=goal), goal))


def test_expected_is_nearer_the_truth_than_the_figure_on_the_same_rows():
    """The scores are normal, so the true F1 at any threshold is known."""
    errors = []
    for seed in range(80):
        random = np.random.default_rng(seed)
        actual = random.random(80) < 0.2
        found = cl.evaluate(actual, random.normal(1.0 * actual)).stability("f1", seed=seed)
        threshold = found["value"]["threshold"]
        tp, fp = 0.2 * NormalDist().cdf(1 - threshold), 0.8 * NormalDist().cdf(-threshold)
        errors.append(found.loc["f1", ["value", "expected"]] - 2 * tp / (tp + fp + 0.2))
    errors = pd.DataFrame(errors)
    assert errors["value"].mean() > 0.04 and abs(errors["expected"].mean()) < 0.02
    assert errors["expected"].abs().mean() < errors["value"].abs().mean()


@pytest.mark.parametrize("weighted", [False, True])
def test_resampled_counts_vary_as_theory_says(weighted):
    """The lowest score with 90% recall is a quantile of the positives, which are uniform here."""
    random, positives = np.random.default_rng(0), 100_000
    score = np.append(np.arange(positives) / positives, random.random(positives) / 2)
    weight = random.choice([1, 3], 2 * positives) if weighted else None
    found = cl.evaluate(np.repeat([1, 0], positives), score, weight=weight)
    found = found.stability("specificity", cl.Goal({"recall": 0.9}))
    error = math.sqrt(0.9 * 0.1 / positives * (1.25 if weighted else 1))  # 1.25 is Kish's design effect.
    assert found["high"]["threshold"] - found["low"]["threshold"] == pytest.approx(2 * 1.96 * error, rel=0.2)
    assert found["expected"]["recall"] == pytest.approx(0.9, abs=error)
    assert found.attrs["goal_met"] == pytest.approx(0.5, abs=0.12)


def test_copies_of_a_row_in_one_cluster_add_no_certainty():
    data, goal = sample(400).reset_index(names="c"), cl.Goal({"recall": 0.8})
    copies = data.loc[data.index.repeat(9)].reset_index(drop=True)
    once, clustered, ignored = (
        cl.evaluate("y", "p", data=rows, cluster=cluster).stability("precision", goal)
        for rows, cluster in [(data, "c"), (copies, "c"), (copies, None)]
    )
    pd.testing.assert_frame_equal(clustered, once)
    assert (ignored["high"] - ignored["low"])["recall"] < (once["high"] - once["low"])["recall"] / 2


def test_a_lazy_table_gives_what_its_rows_give():
    data, goal = sample(60_000), cl.Goal(costs={"fp": 5, "fn": "amount"})
    lazy, exact = (
        cl.evaluate("y", "p", data=rows, goal=goal).stability()
        for rows in (duckdb.from_df(data[["y", "p", "amount"]]), data)
    )
    width = exact["high"] - exact["low"]
    for name in ("threshold", "cost", "recall"):
        assert lazy.loc[name].tolist() == pytest.approx(exact.loc[name].tolist(), abs=width[name] / 4), name


def test_a_threshold_that_never_moves_expects_what_it_measures():
    actual, score = np.repeat([1, 0, 1, 0], [400, 100, 50, 450]), np.repeat([0.8, 0.2], 500)
    found = cl.evaluate(actual, score, goal=cl.Goal(costs={"fp": 1, "fn": 2})).stability()
    assert found.loc["threshold"].tolist() == [0.8] * 4
    assert found["expected"][["precision", "cost"]].tolist() == pytest.approx([0.8, 200])
    assert math.isnan(found.attrs["goal_met"])


def test_a_projected_prevalence_is_the_same_in_every_resample():
    found = cl.evaluate([1, 0] * 50, [0.5] * 100).at_prevalence(0.01).stability("recall")
    assert found.loc["precision"].tolist() == pytest.approx([0.01] * 4)


def test_the_seed_decides_the_resamples_and_the_table_is_the_callers_own():
    ev = cl.evaluate("y", "p", data=sample(200))
    first = ev.stability()
    assert list(first.columns) == ["value", "low", "high", "expected"] and first.index[0] == "threshold"
    changed = ev.stability()
    changed.loc[:] = 0
    assert first.equals(ev.stability(seed=0)) and not first.equals(ev.stability(seed=1))


def test_an_evaluation_at_its_own_best_repeats_that_search_and_at_another_the_default():
    ev, other = (cl.evaluate("y", "p", data=sample(200, seed)) for seed in (0, 1))
    assert ev.at(ev.best("accuracy")).stability().equals(ev.stability("accuracy"))
    assert ev.at(other.best("accuracy")).stability().equals(ev.stability("f1"))


def test_what_cannot_be_resampled_is_refused():
    scores = np.random.default_rng(0).random((30, 2))
    multilabel = cl.evaluate(scores > 0.4, scores, group=[0, 1] * 15)
    for call, message in [
        (cl.evaluate([0, 1], predicted=[0, 1]).stability, "stability: predicted labels have no threshold"),
        (cl.evaluate([0, 1], [0.2, 0.8], cluster=[7, 7]).stability, "one cluster cannot be resampled"),
        (lambda: multilabel.stability(seed=-1), "seed: got -1"),
        (lambda: multilabel.stability("exact_match"), "does not give exact_match"),
        (lambda: multilabel.stability("f1_micro", cl.Goal(max_gap={"f1_micro": 0.5})), "not resampled by group"),
    ]:
        with pytest.raises(cl.InputError, match=message):
            call()
    with pytest.raises(cl.GoalNotMet):
        cl.evaluate([0, 1, 0, 1], [0.2, 0.6, 0.6, 0.9]).stability(goal=cl.Goal({"recall": 1, "precision": 1}))


def test_a_stated_threshold_that_is_not_the_one_described_gets_a_warning():
    ev = cl.evaluate(np.arange(100) >= 50, np.arange(100) / 100)
    with pytest.warns(UserWarning, match=r"which finds 0\.5, and not this evaluation's threshold, 0\.2"):
        assert ev.at(0.2).stability().loc["threshold", "value"] == 0.5
