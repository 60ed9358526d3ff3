"""Laws that hold for every metric in the tables, so that a new one is tested at once."""

from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

import cutline as cl
from cutline.metrics.tables import METRICS, TABLES

ROWS = 60
NAMES = np.array(["z", "猫", "007", "None"])


def rows(seed):
    """Four classes with tied scores. Each task takes what it needs."""
    random = np.random.default_rng(seed)
    actual = random.integers(0, 4, ROWS)
    scores = (random.integers(0, 6, (ROWS, 4)) + 2 * np.eye(4)[actual]) / 7
    amount, weight = random.lognormal(size=(2, ROWS))
    return pd.DataFrame(scores).assign(actual=actual, amount=amount, weight=weight, half=np.arange(ROWS) % 2)


def evaluate(table, data, names=range(4), **options):
    """An evaluation that has every metric of that table."""
    names, actual, scores = list(names), data["actual"].to_numpy(), data[[0, 1, 2, 3]].to_numpy()
    options["data"] = data
    if table == "regression":
        return cl.evaluate(actual + 0.5, predicted=scores @ [1, 1, 1, 2], threshold=0.8, **options)
    if table == "multilabel":
        tags = np.eye(4)[actual] + (scores[:, ::-1] > 0.6) > 0
        return cl.evaluate(tags, scores, labels=names, goal=cl.Goal(costs={"fp": 1, "fn": 3}), **options)
    if table == "multiclass":
        goal = cl.Goal(costs={(names[0], names[1]): "amount", (names[2], cl.NO_ANSWER): 2})
        options |= {"hierarchy": dict(zip(names, ["a", "a", "b", None], strict=True)), "threshold": 0.7, "goal": goal}
        return cl.evaluate(np.array(names)[actual], scores, labels=names, **options)
    options |= {"goal": cl.Goal(costs={"fp": 1, "fn": "amount"}, beta=2), "positive": names[0]}
    threshold = (0.3, 0.6) if table == "zone" else 0.5
    return cl.evaluate(np.where(actual == 0, *names[:2]), scores[:, 0], threshold=threshold, **options)


@pytest.fixture(params=[(table, seed) for table in TABLES for seed in range(2)], ids=str)
def case(request):
    table, seed = request.param

    def numbers(data, without=(), **options):
        ev = evaluate(table, data, **options)
        return pd.concat([ev.metrics(), ev.baseline()]).drop(list(without), errors="ignore").to_numpy()

    # With the seed of the rows, a random weight would follow the actual class.
    return SimpleNamespace(data=rows(seed), numbers=numbers, random=np.random.default_rng(seed + 100))


def same(expected):
    return pytest.approx(expected, rel=1e-9, abs=1e-12, nan_ok=True)


def test_row_order_changes_nothing(case):
    shuffled = case.data.iloc[case.random.permutation(ROWS)]
    assert case.numbers(shuffled, weight="weight") == same(case.numbers(case.data, weight="weight"))


def test_the_spelling_of_labels_changes_nothing(case):
    assert case.numbers(case.data, names=NAMES.tolist()) == same(case.numbers(case.data))


def test_a_weight_of_two_is_a_repeated_row_and_zero_an_absent_one(case):
    times = case.random.integers(0, 3, ROWS)
    repeated = case.data.loc[case.data.index.repeat(times)]
    assert case.numbers(case.data, weight=times) == same(case.numbers(repeated))


def test_the_scale_of_weights_changes_nothing_but_the_total_cost(case):
    scaled = case.numbers(case.data, ["cost"], weight=case.data["weight"] * 1e-9)
    assert scaled == same(case.numbers(case.data, ["cost"], weight="weight"))


@pytest.mark.parametrize("table", TABLES)
def test_every_metric_has_a_value_in_its_span_an_interval_and_a_column_by_group(table):
    data = rows(0)
    ev = evaluate(table, data, weight="weight", group="half")
    values, intervals = ev.metrics(), ev.intervals()
    assert list(values.index) == list(intervals.index) == list(TABLES[table])
    for name, metric in TABLES[table].items():
        low, high = metric.span
        assert low <= values[name] <= high, name
    alone = evaluate(table, data[data["half"] == 1], weight="weight").metrics()
    assert ev.by_group().loc[1, values.index].to_dict() == same(alone.to_dict())


@pytest.mark.parametrize("table", TABLES)
def test_every_interval_is_about_as_wide_as_resampling_the_rows_makes_it(table):
    data, random = pd.concat(map(rows, range(10)), ignore_index=True), np.random.default_rng(0)
    data[[0, 1, 2, 3]] *= random.uniform(0.8, 1, (len(data), 4))  # The median of tied errors is far from normal.
    intervals = evaluate(table, data).intervals().drop("max_error", errors="ignore")  # No sample bounds a maximum.
    resamples = (data.sample(frac=1, replace=True, random_state=random, ignore_index=True) for _ in range(120))
    draws = pd.DataFrame([evaluate(table, one).metrics() for one in resamples])[intervals.index]
    ratios = (intervals["high"] - intervals["low"]) / (2 * 1.96 * draws.std())
    # The standard deviation of 120 draws is itself uncertain by 6.5%.
    assert ratios.between(0.75, 1.35).all(), ratios.round(2).to_dict()


@pytest.mark.parametrize("table", sorted(TABLES.keys() - {"zone"}))
def test_the_curve_holds_what_each_threshold_gives(table):
    ev = evaluate(table, rows(0), weight="weight")
    moving = [name for name, metric in TABLES[table].items() if metric.formula]
    for threshold, line in ev.curve().set_index("threshold")[moving].iloc[:9].iterrows():
        assert line.to_dict() == same(ev.metrics(threshold)[moving].to_dict())


@pytest.mark.parametrize("table", ["binary", "multiclass", "multilabel"])
def test_best_finds_the_best_of_the_curve(table):
    ev = evaluate(table, rows(0), weight="weight")
    curve = ev.curve()
    for name, metric in TABLES[table].items():
        if name == "net_benefit":
            with pytest.raises(cl.InputError, match="the lowest would always win"):
                ev.best(name)
        elif metric.formula and not (table == "multilabel" and name in TABLES["binary"]):  # Those go label by label.
            values = curve[name].abs() if metric.better == "zero" else curve[name]
            place = values.idxmax() if metric.better == "higher" else values.idxmin()
            assert ev.best(name).value == same(curve[name][place]), name


@pytest.mark.parametrize("table", TABLES)
def test_a_goal_can_limit_every_metric(table):
    ev = evaluate(table, rows(0))
    values = ev.metrics().to_dict()
    verdict = ev.check(cl.Goal(values, values, ev.goal and ev.goal.costs, ev.goal.beta if ev.goal else 1))
    assert verdict and list(verdict.table.index) == [*values, *values]


def test_tables_that_share_a_name_agree_on_its_direction_and_span():
    for table in TABLES.values():
        assert all((one.better, one.span) == (METRICS[name].better, METRICS[name].span) for name, one in table.items())


def test_the_manual_defines_every_metric():
    manual = (Path(__file__).parents[2] / "docs/reference/metrics.md").read_text("utf-8")
    assert [name for name in METRICS if f"`{name}`" not in manual] == []


@pytest.mark.parametrize("classes", [2, 4])
def test_a_matrix_gives_the_metrics_of_its_rows(classes):
    data = rows(0)
    data = data[data["actual"] < classes]
    scores = data[list(range(classes))]
    ev = cl.evaluate(data["actual"], scores.div(scores.sum(axis=1), axis=0), weight=data["weight"])
    again = cl.from_counts(ev.matrix().counts.T, rows="predicted").metrics()
    assert again.to_numpy() == same(ev.metrics()[again.index].to_numpy())


def test_a_row_of_weight_zero_adds_no_class_and_no_threshold():
    ev = cl.evaluate([0, 1, 2], [0.2, 0.8, 7], weight=[1, 1, 0])
    assert (ev.labels, ev.threshold, len(ev.curve()), ev.dropped) == ([1, 0], 0.5, 3, 0)
