import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn import metrics as sk

import cutline as cl

ACTUAL, PREDICTED = [1.5, 2, 4, 8], [1.75, 1, 4, 11]


def of_scikit_learn(actual, predicted, tolerance):
    return {
        "mae": sk.mean_absolute_error(actual, predicted),
        "rmse": sk.root_mean_squared_error(actual, predicted),
        "r2": sk.r2_score(actual, predicted),
        "median_ae": sk.median_absolute_error(actual, predicted),
        "max_error": sk.max_error(actual, predicted),
        "bias": np.mean(predicted - actual),
        "mape": sk.mean_absolute_percentage_error(actual, predicted),
        "within_tolerance": np.mean(abs(predicted - actual) <= tolerance),
    }


@pytest.mark.parametrize("seed", range(8))
def test_metrics_and_the_baseline_agree_with_scikit_learn_on_repeated_rows(seed):
    random = np.random.default_rng(seed)
    actual = random.normal(1e6 * (seed > 5), 3, 30 + seed // 2)
    predicted = random.normal(actual)
    times = random.integers(0, 4, len(actual)) if seed % 2 else np.ones(len(actual), int)
    ev = cl.evaluate(actual, predicted=predicted, weight=times / 10 if seed % 2 else None, threshold=0.8)
    actual, predicted = actual.repeat(times), predicted.repeat(times)
    assert ev.metrics().to_dict() == pytest.approx(of_scikit_learn(actual, predicted, 0.8))
    constant = of_scikit_learn(actual, np.full(len(actual), actual.mean()), 0.8)
    assert ev.baseline().to_dict() == pytest.approx(constant, abs=1e-8)


def test_the_tolerance_starts_round_and_includes_its_edge():
    ev = cl.evaluate(ACTUAL, predicted=PREDICTED)
    assert (ev.task, ev.threshold) == ("regression", 0.5)  # The median error is 0.625.
    assert "near the median" in str(ev) and "near the median" not in str(ev.at(1))
    assert ev.curve().to_numpy().tolist() == [[0, 1, 3, 0.25], [0.25, 2, 2, 0.5], [1, 3, 1, 0.75], [3, 4, 0, 1]]


def test_a_goal_finds_the_tightest_tolerance_and_a_check_never_picks_one():
    ev, goal = cl.evaluate(ACTUAL, predicted=PREDICTED), cl.Goal({"within_tolerance": 0.7})
    assert ev.best(goal=goal).threshold == 1
    assert ev.check(goal, 1) and not ev.check(goal, 0.9) and ev.check(cl.Goal(at_most={"mae": 1.0625}))
    with pytest.raises(cl.InputError, match="default tolerance"):
        ev.check(goal)


def test_rows_are_found_by_range_with_the_largest_errors_first():
    ev = cl.evaluate(ACTUAL, predicted=PREDICTED)
    assert list(ev.rows()["error"].items()) == [(3, 3), (1, -1), (0, 0.25), (2, 0)]
    assert ev.rows(actual=(1.5, 4)).index.tolist() == [1, 0]
    assert ev.rows((2, np.inf), (0, 5)).index.tolist() == [1, 2]
    with pytest.raises(cl.InputError, match=r"actual: got 2. Pass \(low, high\)"):
        ev.rows(2)


def test_what_divides_by_zero_is_undefined():
    assert np.isnan(cl.evaluate([0.1] * 3, predicted=[0.1, 0.2, 0.3]).metrics()["r2"])
    assert np.isnan(cl.evaluate([0, 0.5], predicted=[0.1, 0.2]).metrics()["mape"])


def test_whole_numbers_and_text_are_labels_unless_the_task_says_otherwise(tmp_path):
    assert cl.evaluate([1.0, 2, 3], predicted=[1, 2, 2]).task == "multiclass"
    assert cl.evaluate(["1.5", "2.5", "3"], predicted=["1.5", "2.5", "3"]).task == "multiclass"
    with pytest.raises(cl.InputError, match='task="regression"'):
        cl.evaluate([1, 2], predicted=[1.5, 2])
    assert cl.evaluate([1, 2], predicted=[1.5, 2], task="regression").metrics()["mae"] == 0.25
    pd.DataFrame({"y": ACTUAL, "p": PREDICTED}).to_csv(tmp_path / "a.csv", index=False)
    assert cl.evaluate("y", predicted="p", data=tmp_path / "a.csv").metrics()["mae"] == 1.0625


def test_models_share_a_tolerance_and_their_errors_get_a_paired_test():
    random = np.random.default_rng(0)
    actual = random.normal(size=200)
    near, far = random.normal(actual, 1), random.normal(actual, 3)
    compared = cl.compare(
        {name: cl.evaluate(actual, predicted=one) for name, one in {"near": near, "far": far}.items()}
    )
    table = compared.table()
    assert table["threshold"].nunique() == 1 and table["pareto"].tolist() == [True, False]
    assert compared.test("near", "far")["z"] == pytest.approx(stats.ttest_rel(abs(near - actual), abs(far - actual))[0])


@pytest.mark.parametrize("rows", [500, 5_000])
def test_intervals_are_as_wide_as_theory_says(rows):
    random = np.random.default_rng(0)
    actual = random.normal(10, 2, rows)
    found = cl.evaluate(actual, predicted=random.normal(actual)).intervals()
    errors = {"bias": 1, "mae": (1 - 2 / np.pi) ** 0.5, "rmse": 0.5**0.5, "median_ae": 1 / (4 * stats.norm.pdf(0.6745))}
    widths = (found.high - found.low)[list(errors)] * rows**0.5 / (2 * 1.96)
    assert widths.to_dict() == pytest.approx(errors, rel=0.3)
    assert found.method["max_error"].startswith("none")
