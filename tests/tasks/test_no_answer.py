"""No answer: under a confidence with several classes, and inside a binary zone."""

import altair as alt
import numpy as np
import pandas as pd
import pytest
from sklearn import metrics as sk

import cutline as cl
from cutline.api.evaluation import Evaluation, unwrap
from cutline.inputs.columns.labels import Classes
from cutline.inputs.predictions import Predictions
from cutline.metrics.tables import TABLES
from cutline.tasks.multiclass import Multiclass
from cutline.thresholds.kinds import Single

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning:sklearn")
PARENTS = {0: "a", 1: "a", 2: "b", 3: 2}
COSTS = {(0, 1): 3, (1, 0): "amount", (2, 2): -1, (0, cl.NO_ANSWER): 0.5, (1, cl.NO_ANSWER): "amount"}


def same(expected):
    return pytest.approx(expected, rel=1e-9, abs=1e-11, nan_ok=True)


@pytest.fixture(params=range(6))
def data(request):
    random = np.random.default_rng(request.param)
    actual = random.integers(0, 3, 50)
    top = np.where(random.random(50) < 0.6, actual, random.integers(0, 4, 50))
    score = (random.integers(0, 8, 50) + 2 * (top == actual)) / 10
    weight = random.lognormal(size=50) if request.param % 2 else np.ones(50)
    columns = {"y": actual, "top": top, "score": score, "w": weight, "amount": random.integers(1, 9, 50)}
    return pd.DataFrame(columns).assign(part=np.arange(50) % 2)


def several(data, **options):
    weight = None if (data.w == 1).all() else "w"
    return cl.evaluate("y", "score", predicted="top", data=data, weight=weight, labels=range(4), **options)


def ten_rows(**options):
    confidence = [0.9, 0.9, 0.8, 0.8, 0.7, 0.7, 0.6, 0.3, 0.1, 0.2]
    return cl.evaluate(list("abcabcabca"), confidence, predicted=list("abcabcbbaa"), **options)


def test_six_right_one_wrong_and_three_unanswered():
    ev = ten_rows(threshold=0.5)
    names = ["coverage", "answer_precision", "answer_recall", "answer_f1", "recall_micro"]
    assert ev.metrics()[names].tolist() == same([0.7, 6 / 7, 6 / 9, 12 / 16, 0.6])
    assert ev.matrix().counts.to_numpy().tolist() == [[2, 1, 0, 1], [0, 2, 0, 1], [0, 0, 2, 1]]
    assert ev.matrix().counts[cl.NO_ANSWER].sum() == 3
    assert ev.per_class()["fn"].tolist() == [2, 1, 1]
    assert ev.rows(predicted=cl.NO_ANSWER).index.tolist() == [8, 9, 7]
    assert ev.intervals().loc["coverage", ["low", "high"]].tolist() == pytest.approx([0.3968, 0.8922], abs=1e-4)


def test_by_default_every_row_is_answered():
    ev = ten_rows()
    assert (ev.threshold, ev.matrix().counts.shape, ev.metrics()["coverage"]) == (None, (3, 3), 1)


def test_a_class_named_no_answer_stays_a_class():
    labels = ["no answer", "yes", "no"]
    ev = cl.evaluate(labels, [0.9, 0.1, 0.9], predicted=labels, threshold=0.5)
    assert [ev.rows(predicted=one).index.tolist() for one in ("no answer", cl.NO_ANSWER)] == [[0], [1]]


@pytest.mark.parametrize("threshold", [0.2, 0.55])
def test_no_answer_is_one_more_predicted_class_to_scikit_learn(data, threshold):
    answers, by = data.top.where(data.score >= threshold, -1), {"sample_weight": data.w}
    expected = {
        "mcc": sk.matthews_corrcoef(data.y, answers, **by),
        "kappa": sk.cohen_kappa_score(data.y, answers, **by),
    }
    for over in ("macro", "weighted", "micro"):
        options = {"labels": sorted({*data.y, *answers} - {-1}), "average": over, "zero_division": 0}
        values = sk.precision_recall_fscore_support(data.y, answers, **options, **by)
        expected |= {
            f"{name}_{over}": value for name, value in zip(("precision", "recall", "f1"), values, strict=False)
        }
    assert several(data).metrics(threshold)[list(expected)].to_dict() == same(expected)


def test_the_curve_and_its_fields_equal_a_fresh_count_at_each_threshold(data):
    ev = several(data, hierarchy=PARENTS, goal=cl.Goal(costs=COSTS))
    curve = ev.curve().set_index("threshold")
    fields = pd.DataFrame(unwrap(ev).fields_at_each(curve.index.to_numpy()), curve.index)
    for threshold in curve.index:
        assert curve.loc[threshold, unwrap(ev).threshold_metrics].to_dict() == same(ev.metrics(threshold).to_dict())
        assert fields.loc[threshold].to_dict() == same(unwrap(ev).fields(Single(threshold)))


def test_best_is_the_highest_of_the_best_scores(data):
    ev = several(data, hierarchy=PARENTS, goal=cl.Goal(costs=COSTS))
    table = pd.DataFrame({one: ev.metrics(one) for one in [*np.unique(data.score), np.nextafter(data.score.max(), 2)]})
    for name, values in table.iterrows():
        gains = -values if name.startswith("cost") else values
        assert ev.best(name).threshold == gains.index[gains >= gains.max() - 1e-12].max(), name


def test_costs_equal_a_row_by_row_sum(data):
    answers = [top if score >= 0.4 else cl.NO_ANSWER for top, score in zip(data.top, data.score, strict=True)]
    prices = [COSTS.get(cell, 0) for cell in zip(data.y, answers, strict=True)]
    cost = sum(row.w * (row.amount if p == "amount" else p) for row, p in zip(data.itertuples(), prices, strict=True))
    assert several(data, goal=cl.Goal(costs=COSTS)).metrics(0.4)["cost"] == same(cost)


def test_a_goal_of_precision_finds_the_most_that_can_be_automated():
    goal = cl.Goal(at_least={"answer_precision": 0.85})
    point = ten_rows().best(goal=goal)
    assert (point.threshold, point.metric, point.value) == (0.2, "coverage", 0.9)
    assert ten_rows().check(goal, point) and not ten_rows().check(goal)
    assert ten_rows().best().metric == "answer_f1"
    with pytest.raises(cl.GoalNotMet):
        ten_rows().best(goal=cl.Goal(at_least={"answer_precision": 0.85}, confidence=0.95))
    with pytest.raises(cl.InputError, match="no answer is free"):
        ten_rows().best(goal=cl.Goal(costs={("a", "b"): 1}))


def test_a_comparison_withholds_answers_only_where_that_helps_the_goal():
    models = {"a": ten_rows(), "b": ten_rows(threshold=0.75)}
    assert cl.compare(models, goal=cl.Goal({"accuracy": 0.5})).table()["chosen"].to_dict() == {
        "a": "none",
        "b": "stated",
    }
    compared = cl.compare(models, goal=cl.Goal({"answer_precision": 0.99}))
    assert compared.table()["coverage"].tolist() == [0.6, 0.4]
    assert compared.disagreements("a", "b")["predicted_second"].tolist() == [cl.NO_ANSWER] * 2


def test_rows_that_were_counted_beforehand_give_the_same_numbers(data):
    cells = data.assign(w2=data.w**2).groupby(["y", "top", "score"], as_index=False).sum()
    columns = (cells[name].to_numpy() for name in ("y", "top", "score"))
    rows = Predictions(
        Classes.listed(range(4)), False, *columns, weight=cells.w.to_numpy(), squares=cells.w2.to_numpy()
    )
    counted, ev = Evaluation(Multiclass.from_rows(rows, None)), several(data)
    pd.testing.assert_frame_equal(counted.curve(), ev.curve(), check_dtype=False)
    bounded = ["coverage", "answer_precision", "f1_micro"]
    pd.testing.assert_frame_equal(counted.intervals(0.4).loc[bounded], ev.intervals(0.4).loc[bounded])


def zoned(data, **options):
    data = data.assign(y=data.y == data.top)
    return data, cl.evaluate("y", "score", data=data, weight="w", threshold=(0.3, 0.6), **options)


def test_a_zone_is_a_third_answer_to_scikit_learn(data):
    data, ev = zoned(data)
    y, by = data.y.astype(int), {"sample_weight": data.w}
    answers = np.select([data.score >= 0.6, data.score < 0.3], [1, 0], -1)
    precision, recall, f1, _ = sk.precision_recall_fscore_support(y, answers, labels=[1, 0], **by)
    expected = {
        "precision": precision[0],
        "npv": precision[1],
        "recall": recall[0],
        "specificity": recall[1],
        "f1": f1[0],
        "fnr": 1 - recall[0],
        "accuracy": sk.accuracy_score(y, answers, **by),
        "balanced_accuracy": recall.mean(),
        "mcc": sk.matthews_corrcoef(y, answers, **by),
        "kappa": sk.cohen_kappa_score(y, answers, **by),
        "coverage": np.average(answers >= 0, weights=data.w),
        "answer_precision": np.average(answers == y, weights=data.w * (answers >= 0)),
    }
    assert ev.task == "binary" and ev.metrics()[list(expected)].to_dict() == same(expected)
    assert ev.matrix().counts.to_numpy() == same(sk.confusion_matrix(y, answers, labels=[1, 0, -1], **by)[:2])
    assert sorted(ev.rows(predicted=cl.NO_ANSWER).index) == np.flatnonzero(answers < 0).tolist()
    assert ev.per_class()["recall"].tolist() == same(recall.tolist())


def test_a_zone_prices_each_of_its_six_cells(data):
    costs = {
        "tp": "amount",
        "fn": "w",
        "fp": 2,
        "tn": "amount",
        (True, cl.NO_ANSWER): "score",
        (False, cl.NO_ANSWER): 3,
    }
    data, ev = zoned(data, goal=cl.Goal(costs=costs))
    sides = [data.score >= 0.6, data.score < 0.3]
    each = np.where(data.y, np.select(sides, [data.amount, data.w], data.score), np.select(sides, [2, data.amount], 3))
    assert ev.metrics()["cost"] == same(each @ data.w)
    intervals = ev.intervals().dropna()
    assert "cost" in intervals.index and intervals.value.between(intervals.low, intervals.high).all()


def test_an_empty_zone_is_a_plain_threshold(data):
    _, ev = zoned(data, goal=cl.Goal(costs={"fp": 1, "fn": "amount"}, beta=2))
    plain = ev.metrics(0.4)
    plain = plain.drop("net_benefit")  # It reads the odds of one threshold, and a zone has two.
    assert ev.metrics((0.4, 0.4))[plain.index].to_dict() == same(plain.to_dict())
    assert ev.baseline()[plain.index].to_dict() == same(ev.at(0.4).baseline()[plain.index].to_dict())
    assert ev.best().threshold == ev.at(0.4).best().threshold


def test_groups_keep_the_zone(data):
    data, ev = zoned(data, group="part")
    inside = data.score.between(0.3, 0.6, "left") & data.y
    assert ev.by_group()["open_positives"].tolist() == same((inside * data.w).groupby(data.part).sum().tolist())


@pytest.mark.parametrize("zone", [(0.7, 0.3), (0.1,), (0.1, None), (0.1, np.inf)])
def test_a_zone_is_two_numbers_in_order(zone):
    with pytest.raises(cl.InputError, match=r"A zone is \(low, high\)"):
        cl.evaluate([0, 1], [0.2, 0.8], threshold=zone)


def test_a_goal_of_coverage_asks_for_a_zone():
    ev = cl.evaluate([0, 1], [0.2, 0.8], threshold=(0.1, 0.5), goal=cl.Goal({"coverage": 0.5}))
    assert ev.check()
    for call in (ev.best, lambda: ev.at(0.5)):
        with pytest.raises(cl.InputError, match=r"threshold=\(low, high\)"):
            call()


@pytest.mark.parametrize("name", TABLES)
def test_every_formula_and_bound_becomes_an_expression(name):
    for metric in TABLES[name].values():
        parts = [
            *([metric.formula(alt.datum)] if metric.formula else []),
            *(metric.bounds or (lambda _: ()))(alt.datum),
        ]
        assert all("datum." in str(part) for part in parts)


def test_a_macro_average_over_many_tied_rows_meets_a_limit_that_it_equals():
    actual, is_right = np.arange(300_000) % 3, np.arange(300_000) < 270_000
    ev = cl.evaluate(actual, np.where(is_right, 0.9, 0.5), predicted=np.where(is_right, actual, (actual + 1) % 3))
    assert ev.curve()["recall_macro"].max() == pytest.approx(0.9, abs=1e-15)
    assert ev.best("coverage", cl.Goal(at_most={"recall_macro": 0.9})).threshold == 0.5
