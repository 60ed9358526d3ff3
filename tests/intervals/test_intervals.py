import math
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binomtest
from sklearn.metrics import roc_auc_score

import cutline as cl
from cutline.api.evaluation import unwrap


def ends(table, name):
    return table.loc[name, ["low", "high"]].tolist()


@pytest.mark.parametrize(("tp", "fn", "fp", "tn"), [(1, 4, 1, 94), (7, 0, 0, 3), (0, 5, 9, 0), (9000, 1000, 20, 10**7)])
@pytest.mark.parametrize("level", [0.8, 0.95])
def test_shares_have_wilsons_interval(tp, fn, fp, tn, level):
    def wilson(part, rest):
        return np.array(binomtest(part, part + rest).proportion_ci(level, "wilson"))

    expected = {
        "precision": wilson(tp, fp),
        "recall": wilson(tp, fn),
        "specificity": wilson(tn, fp),
        "fpr": wilson(fp, tn),
        "fnr": wilson(fn, tp),
        "npv": wilson(tn, fn),
        "accuracy": wilson(tp + tn, fp + fn),
        "flagged": wilson(tp + fp, fn + tn),
        "f1": 2 * wilson(tp, fp + fn) / (1 + wilson(tp, fp + fn)),
    }
    table = cl.from_counts([[tp, fn], [fp, tn]], rows="actual", labels=[1, 0]).intervals(level=level)
    assert set(table.index[table["method"] == "Wilson"]) == set(expected)
    for name, bounds in expected.items():
        assert ends(table, name) == pytest.approx(bounds, abs=1e-12)


def test_accuracy_and_the_micro_averages_share_one_interval():
    table = cl.examples.news().intervals()
    for name in ("accuracy", "precision_micro", "recall_micro", "f1_micro"):
        assert ends(table, name) == pytest.approx(list(binomtest(74, 98).proportion_ci(method="wilson")))
    assert table.loc["f1_macro", "method"] == "bootstrap"


def test_weights_give_wilson_at_the_effective_size():
    def wilson(p, n, z=1.959963984540054):
        reach = z * math.sqrt(p * (1 - p) / n + z**2 / (4 * n**2))
        return [(p + z**2 / (2 * n) + side * reach) / (1 + z**2 / n) for side in (-1, 1)]

    table = cl.evaluate([1, 1, 1, 0], [0.9, 0.8, 0.7, 0.6], weight=[1, 2, 3, 4]).intervals()
    variance = (0.4**2 * 14 + 0.6**2 * 16) / 10**2
    assert ends(table, "precision") == pytest.approx(wilson(0.6, 0.6 * 0.4 / variance))
    assert ends(table, "recall") == pytest.approx(wilson(1, 6**2 / 14))  # At 1, Kish's size.


def test_procs_delong_interval(shared):
    data = pd.read_csv(shared / "asah.csv")
    tables = [cl.evaluate("outcome", s, data=data, positive="Poor").intervals() for s in ("wfns", "s100b", "ndka")]
    areas = [table.loc["roc_auc", "value"] for table in tables]
    assert areas == pytest.approx([0.823678861788618, 0.731368563685637, 0.611957994579946], abs=1e-9)
    assert ends(tables[2], "roc_auc") == pytest.approx([0.501244999271703, 0.722670989888189], abs=1e-9)
    assert tables[2].loc["roc_auc", "method"] == "DeLong"


def test_a_weighted_auc_has_the_standard_error_of_the_jackknife():
    random = np.random.default_rng(0)
    actual, weight = np.arange(300) % 3 == 0, random.uniform(0.5, 3, 300)
    score = 1 / (1 + np.exp(-random.normal(actual)))
    others = ~np.eye(300, dtype=bool)
    left_out = [roc_auc_score(actual[kept], score[kept], sample_weight=weight[kept]) for kept in others]
    value, low, high, method = cl.evaluate(actual, score, weight=weight).intervals().loc["roc_auc"]
    error_of_logit = np.log(high / (1 - high) / (low / (1 - low))) / (2 * 1.96)
    assert method == "delta method"
    assert error_of_logit * value * (1 - value) == pytest.approx(np.sqrt(299 * np.var(left_out)), rel=0.02)


@pytest.mark.parametrize("weight", [None, [0.1, 0.2, 0.3] * 4])
def test_a_perfect_model_is_not_called_certain(weight):
    table = cl.evaluate([0] * 6 + [1] * 6, np.arange(12) / 11, weight=weight).intervals()
    assert table.loc["roc_auc", "method"] == "Wilson on disjoint pairs" and table.loc["mcc", "low"] < 0.9
    unknown = table["method"].str.startswith("none: ")
    assert (table["low"].isna() == unknown).all() and (table["low"] < table["high"])[~unknown].all()


def test_an_undefined_metric_has_no_interval():
    table = cl.evaluate([1, 1], [0.2, 0.3], labels=[1, 0]).intervals()
    assert set(table.loc[["precision", "roc_auc", "mcc"], "method"]) == {"none: the metric is undefined"}


def test_the_seed_fixes_the_bootstrap():
    first, again, other = (cl.examples.fraud(500).intervals(seed=seed) for seed in (1, 1, 2))
    assert first.equals(again) and not first.equals(other)


def binary(random, rows, weighted):
    """With weights, a negative row is sampled one time in five."""
    actual = random.random(rows) < (0.3 / (0.3 + 0.7 / 5) if weighted else 0.3)
    data = pd.DataFrame({"y": actual, "s": random.normal(1.5 * actual), "amount": random.gamma(3, 2, rows)})
    weight = np.where(actual, 1, 5) * random.uniform(0.5, 1.5, rows) if weighted else None
    goal = cl.Goal(costs={"fn": "amount", "fp": 2}, beta=2)
    return cl.evaluate("y", "s", data=data, weight=weight, threshold=0.8, goal=goal)


def several(random, rows, weighted):
    actual = random.choice(3, rows, p=[0.5, 0.3, 0.2])
    scores = random.normal(np.eye(3)[actual] * [1, 1.5, 2])
    weight = random.uniform(0.2, 3, rows) if weighted else None
    goal = cl.Goal(costs={(0, 1): 1, (2, 0): 5, (1, 1): -1})
    return cl.evaluate(actual, scores, weight=weight, threshold=0.5, goal=goal)


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("draw", [binary, several])
def test_intervals_cover_the_truth_about_95_times_in_100(draw, weighted, monkeypatch):
    monkeypatch.setattr("cutline.intervals.bootstrap.RESAMPLES", 400)
    random = np.random.default_rng(0)
    truth = draw(random, 400_000, False).metrics().drop("cost")  # A total grows with the rows.
    tables = [draw(random, 400, weighted).intervals(seed=seed).loc[truth.index] for seed in range(200)]
    covered = sum(truth.between(table["low"], table["high"]) for table in tables) / len(tables)
    # The share over 200 trials has a standard error of 0.015.
    assert covered.between(0.9, 0.99).all() and covered.mean() == pytest.approx(0.95, abs=0.02), covered


class Arithmetic:
    """A number that allows only what the browser's expressions can do."""


for operation in ("add", "sub", "mul", "truediv", "pow"):
    for side in ("", "r"):
        setattr(Arithmetic, f"__{side}{operation}__", lambda self, other: self)


@pytest.mark.parametrize(
    "ev", [binary(np.random.default_rng(0), 50, True), several(np.random.default_rng(0), 50, True)]
)
def test_every_formula_is_plain_arithmetic_on_one_record(ev):
    task = unwrap(ev)
    record = SimpleNamespace(**dict.fromkeys([*task.fields(task.threshold), "z"], Arithmetic()))
    for metric in task.metric_table.values():
        results = [metric.formula(record)] if metric.formula and not metric.over else []
        assert all(isinstance(one, Arithmetic) for one in [*results, *(metric.bounds(record) if metric.bounds else [])])


def test_the_few_resamples_of_a_large_matrix_cover_about_95_times_in_100():
    """Each of 150 classes is right 7 times in 10, and is otherwise mistaken for any other."""
    random, classes, rows = np.random.default_rng(0), 150, 5_000
    truth = pd.Series({"precision_macro": 0.7, "recall_macro": 0.7, "f1_macro": 0.7})
    truth["kappa"] = truth["mcc"] = (0.7 - 1 / classes) / (1 - 1 / classes)
    covered = []
    for _ in range(150):
        actual = random.integers(classes, size=rows)
        mistaken = (actual + random.integers(1, classes, rows)) % classes
        ev = cl.evaluate(actual, predicted=np.where(random.random(rows) < 0.7, actual, mistaken))
        assert len(ev.confusions()) > 1_000
        table = ev.intervals().loc[truth.index]
        covered.append(truth.between(table["low"], table["high"]))
    rates = pd.DataFrame(covered).mean()
    assert rates.between(0.9, 0.995).all(), rates
