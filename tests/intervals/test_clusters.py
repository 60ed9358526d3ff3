"""With `cluster`, the cluster is the independent unit of every interval and verdict."""

import json

import duckdb
import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression

import cutline as cl
from cutline.api.evaluation import unwrap
from cutline.cli import main
from cutline.intervals import clusters
from cutline.page.options import Options
from cutline.render.builder import page
from cutline.thresholds.kinds import Single

ROWS = 400
COSTS = cl.Goal(costs={"fp": 1, "fn": 7})


def patients():
    """One row for each patient, with the columns of every task."""
    random = np.random.default_rng(0)
    sick, kind = random.random(ROWS) < 0.3, random.integers(3, size=ROWS)
    table = pd.DataFrame({"patient": [f"P{n}" for n in range(ROWS)], "sick": sick, "kind": kind})
    table["score"] = 1 / (1 + np.exp(1 - 2 * sick - random.normal(size=ROWS)))
    table["guess"] = table["score"] > 0.5
    odds = np.exp(random.normal(size=(ROWS, 3)) + 1.5 * np.eye(3)[kind])
    table[["p0", "p1", "p2"]] = odds / odds.sum(axis=1, keepdims=True)
    table[["a", "b", "c"]] = 1 * (table[["p0", "p1", "p2"]].to_numpy() + random.normal(0, 0.3, (ROWS, 3)) > 0.4)
    table["height"] = random.normal(170, 10, ROWS)
    table["estimate"] = table["height"] + random.normal(0, 4, ROWS)
    table["amount"], table["weight"] = random.lognormal(size=ROWS), random.uniform(0.5, 2, ROWS) * np.where(sick, 1, 5)
    return table.assign(site=random.choice(["north", "south", "east"], ROWS), fold=np.arange(ROWS) % 2)


ONCE = patients()
FOUR_TIMES = pd.concat([ONCE] * 4, ignore_index=True)
BINARY = {"actual": "sick", "score": "score"}
CLASSES = {"actual": "kind", "score": ["p0", "p1", "p2"]}
LABELS = {"actual": ["a", "b", "c"], "score": {"a": "p0", "b": "p1", "c": "p2"}}
TASKS = {
    "binary": BINARY | {"goal": COSTS},
    "amounts": BINARY | {"goal": cl.Goal(costs={"fp": 1, "fn": "amount"})},
    "an empty cell": BINARY | {"threshold": 0.95, "goal": COSTS},
    "zone": BINARY | {"threshold": (0.3, 0.6), "goal": COSTS},
    "predicted labels": {"actual": "sick", "predicted": "guess"},
    "classes": CLASSES | {"goal": cl.Goal(costs={(0, 1): 3, (2, 0): 1})},
    "no answer": CLASSES | {"threshold": 0.6},
    "labels": LABELS,
    "regression": {"actual": "height", "predicted": "estimate"},
}


def both(task, **options):
    """The evaluation of each patient's row once, and that of each row four times with `cluster`."""
    options = TASKS[task] | options
    return cl.evaluate(data=ONCE, **options), cl.evaluate(data=FOUR_TIMES, cluster="patient", **options)


def assert_same_intervals(once, repeated):
    expected, found = once.intervals(), repeated.intervals()
    if "cost" in expected.index:
        expected.loc["cost", ["value", "low", "high"]] *= 4
    # The weights in a bin of scores are summed in another order, and the rounding can change a few resamples.
    binned = expected.index.isin(["roc_auc", "eer"]) & (expected["method"] == "bootstrap")
    for rows, tolerance in [(~binned, 1e-6), (binned, 1e-3)]:
        pd.testing.assert_frame_equal(found[rows].iloc[:, :3], expected[rows].iloc[:, :3], rtol=tolerance)
    named = expected["method"].where(expected["method"].str.startswith("none"), expected["method"] + " by cluster")
    assert found["method"].to_dict() == named.to_dict()


@pytest.mark.parametrize("weight", [None, "weight"])
@pytest.mark.parametrize("task", TASKS)
def test_each_row_four_times_has_the_intervals_of_each_row_once(task, weight):
    assert_same_intervals(*both(task, weight=weight))


@pytest.mark.parametrize(
    ("task", "derive"),
    [
        ("binary", lambda ev: ev.at_prevalence(0.01)),
        ("an empty cell", lambda ev: ev.at_prevalence(0.01)),
        ("zone", lambda ev: ev.at_prevalence(0.01)),
        ("no answer", lambda ev: ev.one_vs_rest(1)),
        ("labels", lambda ev: ev.one_vs_rest("b")),
    ],
)
def test_a_derived_evaluation_keeps_the_clusters(task, derive):
    assert_same_intervals(*map(derive, both(task)))


@pytest.mark.parametrize("task", ["binary", "zone", "no answer", "labels", "regression"])
def test_groups_and_folds_have_the_bounds_of_each_row_once(task):
    once, repeated = both(task, group="site", fold="fold")
    for table in (cl.Evaluation.by_group, cl.Evaluation.by_fold):
        expected, found = (table(ev).filter(regex="_(low|high|worse)$") for ev in (once, repeated))
        assert len(expected.columns) >= 2
        pd.testing.assert_frame_equal(found, expected)


@pytest.mark.parametrize("task", ["binary", "classes"])
def test_calibration_has_the_bounds_of_each_row_once(task):
    expected, found = (ev.calibration().bins[["low", "high"]] for ev in both(task, weight="weight"))
    pd.testing.assert_frame_equal(found, expected)


@pytest.mark.parametrize(
    ("task", "metric", "limit"),
    [
        ("binary", "recall", 0.8),
        ("no answer", "answer_precision", 0.85),
        ("labels", "exact_match", 0.3),
        ("regression", "within_tolerance", 0.9),
    ],
)
def test_best_meets_a_goal_with_the_confidence_of_each_row_once(task, metric, limit):
    goal, optimised = cl.Goal(at_least={metric: limit}, confidence=0.95), {"labels": "recall_micro"}.get(task)
    once, repeated = both(task)
    independent = cl.evaluate(data=FOUR_TIMES, **TASKS[task])
    expected, found, too_sure = (ev.best(optimised, goal).threshold for ev in (once, repeated, independent))
    assert found == expected != too_sure


def test_check_misses_a_goal_that_the_repeated_rows_alone_would_meet():
    once, repeated = both("binary")
    independent = cl.evaluate(data=FOUR_TIMES, **BINARY)
    limit = (once.intervals(level=0.9).loc["recall", "low"] + independent.intervals(level=0.9).loc["recall", "low"]) / 2
    goal = cl.Goal(at_least={"recall": limit}, confidence=0.95)
    assert [bool(ev.check(goal)) for ev in (once, repeated, independent)] == [False, False, True]


@pytest.mark.parametrize("task", ["binary", "no answer", "labels", "regression"])
def test_rows_that_are_each_their_own_cluster_are_independent(task):
    expected, found = (cl.evaluate(data=ONCE, cluster=one, **TASKS[task]).intervals() for one in (None, "patient"))
    pd.testing.assert_frame_equal(found.iloc[:, :3], expected.iloc[:, :3])


def test_intervals_agree_with_the_cluster_robust_ones_of_statsmodels():
    # The figures are those of statsmodels 0.15 for a constant: WLS(...).fit(cov_type="cluster", use_t=True).
    row = np.arange(6_000)
    cluster = np.sqrt(row * 60).astype(int)
    noise, shared = row * 7919 % 100, cluster * 37 % 90
    actual = row % 2
    predicted = np.where(noise < shared + 10, actual, 1 - actual)
    for weight, expected in [(None, [0.51807736, 0.56758931]), (1 + row % 3, [0.51732944, 0.56733722])]:
        table = cl.evaluate(actual, predicted=predicted, cluster=cluster, weight=weight).intervals()
        assert table.loc["accuracy", ["low", "high"]].tolist() == pytest.approx(expected, abs=3e-4)
    table = cl.evaluate(row + 0.5, predicted=row + 0.5 + noise / 50 + shared / 30, cluster=cluster).intervals()
    assert table.loc["mae", ["low", "high"]].tolist() == pytest.approx([2.39138716, 2.55283506], abs=8e-3)


def visits(random, patients):
    """Patients with unequal numbers of visits. Each patient is easy or hard, and has scores that run high or low."""
    patient = np.repeat(np.arange(patients), np.ceil(random.lognormal(1.6, 0.7, patients)).astype(int))
    risk, ease, shift = random.normal(size=(3, patients))[:, patient]
    sick = risk + random.normal(size=len(patient)) > 0.6
    margin = (2 * sick - 1) * (0.9 + 0.8 * ease) + 0.5 * shift + random.normal(0, 0.6, len(patient))
    return sick, 1 / (1 + np.exp(-margin)), patient


def test_clustered_intervals_cover_the_truth_about_95_times_in_100():
    random, samples = np.random.default_rng(0), 200
    names = ["precision", "recall", "f1", "roc_auc", "mcc", "cost_per_row"]
    truth = cl.evaluate(*visits(random, 50_000)[:2], goal=COSTS).metrics()[names]

    def covers(names, sick, score, cluster):
        task = unwrap(cl.evaluate(sick, score, cluster=cluster, goal=COSTS))
        found = task.intervals_around(task.values(task.threshold, names), task.threshold, 0.95)
        return [found[name].low <= truth[name] <= found[name].high for name in names]

    drawn = [visits(random, 60) for _ in range(samples)]
    clustered = np.mean([covers(names, *sample) for sample in drawn], axis=0)
    assert clustered == pytest.approx(0.95, abs=0.046)  # This is three standard errors of the simulation.
    assert np.mean([covers(["recall"], sick, score, None) for sick, score, _ in drawn]) < 0.85


@pytest.mark.parametrize("weight", [None, "weight"])
@pytest.mark.parametrize("task", ["binary", "no answer", "labels", "regression"])
def test_the_bounds_along_the_thresholds_equal_those_at_each_one(task, weight):
    counted = unwrap(cl.evaluate(data=ONCE, cluster=np.arange(ROWS) % 37, weight=weight, **TASKS[task]))
    thresholds = np.array([0.35, 0.5, 0.8])
    for name, metric in counted.metric_table.items():
        if metric.bounds:
            found = np.transpose(counted.bounds_at_each(metric, thresholds, 2))
            expected = [metric.interval(counted.fields(Single(one)), 2) for one in thresholds]
            assert found == pytest.approx(np.array(expected)), name


@pytest.mark.parametrize("limit", ["MAX_UNITS", "MAX_DENSE"])
def test_the_methods_for_many_clusters_or_classes_give_the_same_width(limit, monkeypatch):
    sick, score, patient = visits(np.random.default_rng(0), 900)

    def width():
        low, high = cl.evaluate(sick, predicted=score > 0.5, cluster=patient).intervals().loc["mcc", ["low", "high"]]
        return high - low

    expected = width()
    monkeypatch.setattr(clusters, limit, 400)
    assert width() == pytest.approx(expected, rel=0.1)


@pytest.mark.parametrize("task", TASKS)
def test_one_cluster_says_no_more_than_one_row(task):
    with pytest.warns(UserWarning, match="only 1 cluster,"):
        table = cl.evaluate(data=ONCE, cluster=["A"] * ROWS, **TASKS[task]).intervals()
    found = table.dropna()
    assert set(found["method"]) <= {"Wilson by cluster", "Wilson on disjoint pairs by cluster"}
    shares = found[~found.index.str.endswith("f1")]
    assert (shares["high"] - shares["low"]).min() > 0.79  # Wilson's interval for one row is at least 0.793 wide.


def test_a_missing_cluster_is_refused_or_dropped():
    actual, score, patient = [0, 1] * 11, [0.2, 0.7] * 11, [*range(21), None]
    with pytest.raises(cl.InputError, match=r'cluster: row 21 is missing.*missing="drop"'):
        cl.evaluate(actual, score, cluster=patient)
    ev = cl.evaluate(actual, score, cluster=patient, missing="drop")
    assert ev.dropped == 1
    assert "21 rows in 21 clusters" in repr(ev)


def test_several_cluster_columns_are_refused():
    with pytest.raises(cl.InputError, match="cluster: it takes one column"):
        cl.evaluate(data=ONCE, cluster=["site", "patient"], **BINARY)


def test_a_lazy_table_says_what_to_collect():
    with pytest.raises(cl.InputError, match="Collect the label, score and cluster columns"):
        cl.evaluate(data=duckdb.from_df(ONCE), cluster="patient", **BINARY)


def test_a_sequences_cluster_is_that_of_all_its_elements():
    actual, score = (np.repeat(ONCE[[name]].to_numpy(), 4, axis=1) for name in ("sick", "score"))
    assert_same_intervals(
        cl.evaluate(data=ONCE, **BINARY), cl.evaluate(actual, score, flatten=True, cluster=ONCE["patient"].tolist())
    )


def test_a_level_of_a_hierarchy_keeps_the_clusters():
    names = {0: "a/x", 1: "a/y", 2: "b/z"}
    assert_same_intervals(*(ev.at_level(1) for ev in both("no answer", labels=names, hierarchy="/")))


def test_corrected_labels_keep_the_clusters():
    once, repeated = both("binary")
    corrected = not ONCE["sick"][0]
    assert_same_intervals(once.relabel({0: corrected}), repeated.relabel({n * ROWS: corrected for n in range(4)}))


def test_from_cv_takes_clusters_even_if_it_tests_only_some_rows():
    table = FOUR_TIMES.sort_values("patient", ignore_index=True)
    split = [(np.arange(800), np.arange(800, 1_600))]
    with pytest.warns(UserWarning, match="tests no fold on 800 rows"):
        ev = cl.from_cv(LogisticRegression(), table[["score"]], table["sick"], split, cluster=table["patient"])
    assert "800 rows in 200 clusters" in repr(ev)


def test_the_command_line_takes_clusters(tmp_path):
    FOUR_TIMES.to_csv(tmp_path / "visits.csv", index=False)
    limit = cl.evaluate(data=ONCE, **BINARY).intervals(level=0.9).loc["recall", "low"] + 0.001
    words = f"--actual sick --score score --at-least recall={limit} --confidence 0.95".split()
    flags = [[], ["--cluster", "patient"]]
    assert [main(["check", str(tmp_path / "visits.csv"), *words, *more]) for more in flags] == [0, 1]


def test_a_page_without_rows_names_no_cluster():
    ev = cl.evaluate(data=FOUR_TIMES.assign(patient="MRN-" + FOUR_TIMES["patient"]), cluster="patient", **BINARY)
    text = json.dumps(page(unwrap(ev), Options(rows=0, private=True)))
    assert "intervals treat each cluster (patient) as one unit" in text
    assert "MRN-" not in text


def test_rows_that_meet_a_condition_keep_their_clusters():
    assert_same_intervals(*(ev.where("amount > 1") for ev in both("binary")))


def test_thresholds_by_group_keep_the_clusters():
    assert_same_intervals(*both("binary", group="site", threshold={"north": 0.4, "south": 0.5, "east": 0.6}))


def test_gaps_have_the_intervals_of_each_row_once():
    expected, found = (
        ev.gaps().loc[["recall", "mcc", "roc_auc"], ["low", "high"]] for ev in both("binary", group="site")
    )
    pd.testing.assert_frame_equal(found, expected)


def test_a_review_budget_with_confidence_is_not_shared_among_groups_as_if_rows_were_independent():
    goal = cl.Goal(at_most={"flagged": 0.25}, confidence=0.95)
    with pytest.raises(cl.InputError, match="confidence: with clusters, flagged has no bound"):
        both("binary", group="site")[1].best(goal=goal, each="group")


def test_repeating_the_rows_of_a_model_at_chance_does_not_make_it_significantly_worse():
    random = np.random.default_rng(2)
    actual = np.tile(random.integers(3, size=30), 50)
    scores = dict(enumerate(np.tile(random.dirichlet([1, 1, 1], 30).T, 50)))
    with pytest.warns(UserWarning, match="below chance"):
        cl.evaluate(actual, scores)
    assert not unwrap(cl.evaluate(actual, scores, cluster=np.arange(1_500) % 30)).warnings()
