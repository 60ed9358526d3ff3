import itertools
import tracemalloc

import numpy as np
import pandas as pd
import polars as pl
import pytest
from scipy import sparse
from sklearn import metrics as sk

import cutline as cl
from cutline.api.evaluation import unwrap
from cutline.page.options import Options
from cutline.render.builder import page, to_json
from cutline.thresholds.kinds import Single

ECG = {"1dAVb": 0.124, "RBBB": 0.07, "LBBB": 0.05, "SB": 0.278, "AF": 0.390, "ST": 0.174}
COSTS = cl.Goal(costs={"fp": 1, "fn": 3, "tp": -0.5})


def same(expected):
    return pytest.approx(expected, rel=1e-9, abs=1e-11, nan_ok=True)


def columns(prefix):
    return {label: f"{prefix}_{label}" for label in ECG}


def test_the_ecg_network_gives_its_published_matrices_and_f1(shared):
    ev = cl.evaluate(columns("true"), columns("score"), data=shared / "ecg_multilabel.csv", threshold=ECG)
    cells = [[795, 4, 2, 26], [789, 4, 0, 34], [797, 0, 0, 30], [808, 3, 1, 15], [814, 0, 3, 10], [788, 2, 1, 36]]
    assert ev.matrix().counts[["tn", "fp", "fn", "tp"]].to_numpy().tolist() == cells
    assert ev.per_class()["f1"].round(3).tolist() == [0.897, 0.944, 1, 0.882, 0.870, 0.960]
    overall = ev.metrics()[["f1_micro", "f1_macro", "exact_match", "hamming_loss"]]
    assert overall.tolist() == pytest.approx([0.937888, 0.925486, 0.975816, 0.004031], abs=1e-6)
    assert ev.one_vs_rest("AF").matrix().fn == 3
    assert (ev.per_class(ev.best())["f1"] >= ev.per_class()["f1"]).all()


def test_the_ecg_network_against_cardiologists_gives_the_published_p_values(shared):
    data = pd.read_csv(shared / "ecg_multilabel.csv")
    compared = cl.compare(
        {who: cl.evaluate(columns("true"), predicted=columns(who), data=data) for who in ("dnn", "cardio")}
    )
    found = [round(compared.test("dnn", "cardio", label=label)["mcnemar_p"], 3) for label in ECG]
    assert found == [0.225, 0.414, 0.083, 1, 0.180, 0.096]


@pytest.fixture(params=range(4))
def sample(request):
    random = np.random.default_rng(request.param)
    actual = random.random((40, 3)) < [0.6, 0.3, 0.2]
    score = (random.integers(0, 7, actual.shape) + 3 * actual) / 10
    return actual, score, random.lognormal(size=40) if request.param % 2 else None


def of_scikit_learn(actual, predicted, weight):
    by = {"sample_weight": weight}
    expected = {
        "f1_samples": sk.f1_score(actual, predicted, average="samples", zero_division=1, **by),
        "hamming_loss": sk.hamming_loss(actual, predicted, **by),
        "exact_match": sk.accuracy_score(actual, predicted, **by),
    }
    for over in ("macro", "weighted", "micro"):
        values = sk.precision_recall_fscore_support(actual, predicted, average=over, zero_division=0, **by)
        expected |= {
            f"{name}_{over}": value for name, value in zip(("precision", "recall", "f1"), values, strict=False)
        }
    return expected


def test_metrics_agree_with_scikit_learn(sample):
    actual, score, weight = sample
    expected = of_scikit_learn(actual, score >= [0.3, 0.5, 0.65], weight)
    for over in ("macro", "weighted"):
        expected[f"roc_auc_{over}"] = sk.roc_auc_score(actual, score, average=over, sample_weight=weight)
    assert cl.evaluate(actual, score, weight=weight).metrics({2: 0.65, 0: 0.3, 1: 0.5}).to_dict() == same(expected)


def test_the_curve_and_the_shared_best_equal_a_fresh_count_at_each_threshold(sample):
    ev = cl.evaluate(*sample[:2], weight=sample[2], goal=COSTS)
    curve = ev.curve().set_index("threshold")
    fields = pd.DataFrame(unwrap(ev).fields_at_each(curve.index.to_numpy()), curve.index)
    fresh = pd.DataFrame({threshold: ev.metrics(threshold) for threshold in curve.index}).T
    assert curve[unwrap(ev).threshold_metrics].to_numpy() == same(fresh[unwrap(ev).threshold_metrics].to_numpy())
    assert fields.loc[0.4].to_dict() == same(unwrap(ev).fields(Single(0.4)))
    for name in ("f1_micro", "f1_macro", "precision_weighted", "f1_samples", "exact_match"):
        assert ev.best(name).threshold == fresh.index[fresh[name] >= fresh[name].max() - 1e-12].max()


@pytest.mark.parametrize("thresholds", [[0.6, 0.2, 0.45], [0.9, 0.1, *np.arange(20, 60, 3) / 100], [0.3], [2.0, -1.0]])
def test_values_at_any_thresholds_in_any_order_agree_with_scikit_learn(sample, thresholds):
    actual, score, weight = sample
    expected = pd.DataFrame(of_scikit_learn(actual, score >= threshold, weight) for threshold in thresholds)
    found = unwrap(cl.evaluate(actual, score, weight=weight)).values_at_each(expected.columns, np.array(thresholds))
    assert pd.DataFrame(found).fillna(0).to_numpy() == same(expected.to_numpy())


@pytest.mark.parametrize(
    ("metric", "goal", "allowed"),
    [
        ("recall_micro", cl.Goal({"precision_macro": 0.7}), "precision_macro >= 0.7"),
        ("f1_micro", cl.Goal(at_most={"precision_micro": 0.4}), "precision_micro <= 0.4"),
        ("f1_macro", cl.Goal({"hamming_loss": 0.55}), "hamming_loss >= 0.55"),
        ("cost", cl.Goal({"recall_micro": 0.1}, costs={"fp": -1, "tp": 1}), "recall_micro >= 0.1"),
    ],
)
def test_the_shared_best_within_a_goal_is_the_best_of_the_whole_curve(metric, goal, allowed):
    random = np.random.default_rng(0)
    actual = random.random((60, 4)) < 0.3
    ev = cl.evaluate(actual, (random.random(actual.shape) + actual / 2) / 1.5, goal=goal)
    merit = ev.curve().query(allowed).set_index("threshold")[metric] * (-1 if metric == "cost" else 1)
    assert ev.best(metric).threshold == merit.index[merit >= merit.max() - 1e-12].max()


def test_best_gives_each_label_its_own_threshold(sample):
    actual, score, weight = sample
    ev = cl.evaluate(actual, score, weight=weight)
    for goal in (None, COSTS, cl.Goal({"recall": 0.95})):
        alone = [cl.evaluate(actual[:, code], score[:, code], weight=weight).best(goal=goal) for code in range(3)]
        point = ev.best(goal=goal)
        assert point.threshold == {code: one.threshold for code, one in enumerate(alone)}
        assert point.value == same(sum(one.value for one in alone) / (1 if goal is COSTS else 3))
    assert ev.check(cl.Goal({"recall_macro": 0.95}), point)
    with pytest.raises(cl.GoalNotMet, match="The goal is missed for 0, 1, 2"):
        ev.best(goal=cl.Goal({"recall": 1, "precision": 1}))
    with pytest.raises(cl.InputError, match="f1 applies to one label, but recall_macro applies to all"):
        ev.best("f1", cl.Goal({"recall_macro": 0.9}))


def test_the_baseline_is_the_best_of_all_constant_sets(sample):
    actual, _, weight = sample
    sets = itertools.product([False, True], repeat=3)
    table = pd.DataFrame(
        cl.evaluate(actual, predicted=np.tile(one, (40, 1)), weight=weight, goal=COSTS).metrics() for one in sets
    )
    lower = ["hamming_loss", "cost", "cost_per_row"]
    baseline = cl.evaluate(actual, predicted=actual, weight=weight, goal=COSTS).baseline()
    assert baseline.to_dict() == same(table.max().to_dict() | table[lower].min().to_dict())


def test_the_baseline_of_f1_by_row_is_the_best_of_all_sets_of_many_labels():
    random = np.random.default_rng(0)
    actual = random.random((80, 10)) < random.random((80, 1)) * np.linspace(0.2, 0.9, 10)
    sets = np.array(list(itertools.product([0, 1], repeat=10)))[1:]
    best = (2 * (sets @ actual.T) / np.add.outer(sets.sum(axis=1), actual.sum(axis=1))).mean(axis=1).max()
    assert cl.evaluate(actual, predicted=actual).baseline()["f1_samples"] == same(best)


def test_confusions_and_their_rows_equal_a_row_by_row_count(sample):
    actual, score, weight = sample
    ev = cl.evaluate(actual, score, weight=weight, group=np.arange(40) % 2)
    missed, added = actual & (score < 0.5), ~actual & (score >= 0.5)
    counts = (missed.T * (1 if weight is None else weight)) @ added.astype(int)
    assert ev.confusions().set_index(["actual", "predicted"])["count"].to_dict() == same(
        {k: n for k, n in np.ndenumerate(counts) if n}
    )
    assert sorted(ev.rows(0, 1).index) == np.flatnonzero(missed[:, 0] & added[:, 1]).tolist()
    assert ev.rows(predicted=2).index.tolist() == sorted(np.flatnonzero(added[:, 2]), key=lambda row: -score[row, 2])
    odd = of_scikit_learn(actual[1::2], score[1::2] >= 0.5, None if weight is None else weight[1::2])
    assert ev.by_group().loc[1, list(odd)].to_dict() == same(odd)


SETS = [["a", "b"], [], ["c"], ["b", "b"]], [["a"], ["c"], ["c"], ["a", "b"]]
GRIDS = [[[int(label in row) for label in "abc"] for row in side] for side in SETS]
FORMS = {
    "lists": lambda side: SETS[side],
    "sets": lambda side: pd.Series(map(set, SETS[side])),
    "polars": lambda side: pl.Series(SETS[side]),
    "arrow": lambda side: pl.Series(SETS[side]).to_arrow(),
    "grid": lambda side: GRIDS[side],
    "vectors": lambda side: pd.Series(list(np.array(GRIDS[side]))),
    "sparse": lambda side: sparse.csr_array(GRIDS[side]),
    "frame": lambda side: pd.DataFrame(GRIDS[side], columns=list("abc"))[list("cab")],
}


@pytest.mark.parametrize("first", FORMS)
@pytest.mark.parametrize("second", ["lists", "sparse", "frame"])
def test_every_form_of_labels_counts_alike(first, second):
    ev = cl.evaluate(FORMS[first](0), predicted=FORMS[second](1), labels=list("abc"))
    assert ev.matrix().counts.to_numpy().tolist() == [[1, 1, 0, 2], [1, 0, 1, 2], [1, 1, 0, 2]]
    assert ev.rows(actual="b").to_numpy().tolist() == [[("a", "b"), ("a",)]]


def test_lists_of_column_names_pair_up_in_order_and_gaps_can_be_dropped():
    data = pd.DataFrame({"cat": [1, 0, None], "dog": [1, 1, 0], "p_cat": [0.9, 0.7, 0.1], "p_dog": [0.2, 0.8, 0.9]})
    ev = cl.evaluate(["cat", "dog"], ["p_cat", "p_dog"], data=data, missing="drop")
    assert (ev.dropped, ev.per_class()["fp"].to_dict()) == (1, {"cat": 1, "dog": 0})
    assert ev.rows(actual="dog").equals(data.iloc[:1])


def test_scores_outside_0_and_1_start_at_the_peak_of_micro_f1():
    ev = cl.evaluate([[1, 0], [0, 1]], [[4, -1], [2, 3]])
    assert ev.threshold == 3
    with pytest.raises(cl.InputError, match="not probabilities"):
        ev.check(cl.Goal({"f1_micro": 0.5}))
    assert cl.evaluate([[1, 0], [0, 1]], [[4, -1], [2, 3]], logits=True).metrics()["hamming_loss"] == 0.25


def test_sparse_input_is_never_made_dense():
    rows, labels = 50_000, 4_000
    actual, predicted = (
        sparse.coo_array((np.ones(rows), (np.arange(rows), np.arange(rows) * step % labels))) for step in (1, 3)
    )
    tracemalloc.start()
    ev = cl.evaluate(actual, predicted=predicted, task="multilabel")
    exact, swaps = ev.metrics()["exact_match"], ev.confusions()["count"].sum()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (exact, swaps) == (1 / 2_000, rows - 25) and peak < rows * labels / 8


def test_intervals_draw_whole_rows():
    """Four copies of one label tell no more than the label does."""
    random = np.random.default_rng(0)
    actual, predicted = (np.tile(random.random((3_000, 1)) < 0.5, 4) for _ in range(2))
    value, low, high, _ = cl.evaluate(actual, predicted=predicted).intervals().loc["hamming_loss"]
    assert high - low == pytest.approx(2 * 1.96 * (value * (1 - value) / 3_000) ** 0.5, rel=0.15)


def test_one_hot_rows_are_doubted():
    with pytest.warns(cl.CutlineWarning, match="argmax"):
        cl.evaluate(np.eye(20), np.eye(20) / 2)


@pytest.mark.parametrize(
    ("actual", "options", "message"),
    [
        (np.array([[1, 0], [2, 0]]), {"score": np.eye(2)}, "actual: row 1 is 2 .*not 0 or 1"),
        (sparse.csr_array([[1, 0], [0, 3]]), {"score": np.eye(2)}, "row 1, column 1 is 3"),
        (np.eye(2), {"score": np.eye(2, 3)}, "score: has 3 columns for 2"),
        (np.eye(2), {"score": sparse.eye_array(2)}, "leaves scores out"),
        (np.eye(2), {"score": np.eye(2), "threshold": {0: 0.5}}, "there is none for 1"),
        (np.eye(2), {"score": np.eye(2), "positive": 1}, "positive: a multilabel task takes none"),
        (np.eye(2), {"score": np.eye(2), "goal": cl.Goal(costs={(0, 1): 1})}, "has the same costs for every label"),
        ([{"a"}, None], {"predicted": [{"a"}, set()]}, "actual: row 1 is missing"),
        ([{"a"}, "ab"], {"predicted": [{"a"}, set()]}, "row 1 is 'ab'.*list or set"),
        ([{"a"}, {"z"}], {"predicted": [{"a"}, set()], "labels": ["a"]}, "row 1 holds 'z'"),
        ([set(), set()], {"predicted": [set(), set()]}, "there are 0 labels"),
        (sparse.eye_array(2, 5_001), {"predicted": sparse.eye_array(2, 5_001)}, "up to 5,000"),
    ],
)
def test_bad_input_is_named(actual, options, message):
    with pytest.raises(cl.InputError, match=message):
        cl.evaluate(actual, **options)


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("count", [5, 500], ids=["few thresholds", "many thresholds"])
def test_f1_by_row_at_many_thresholds_at_once_equals_its_definition(count, weighted):
    random = np.random.default_rng(0)
    tags, scores = random.random((300, 4)) < 0.3, random.integers(11, size=(300, 4)) / 10
    weight, thresholds = random.random(300) if weighted else None, random.integers(12, size=count) / 10
    given = scores >= thresholds[:, None, None]
    sizes = tags.sum(axis=1) + given.sum(axis=2)
    by_row = np.where(sizes == 0, 1, 2 * (given & tags).sum(axis=2) / np.maximum(sizes, 1))
    found = unwrap(cl.evaluate(tags, scores, weight=weight)).values_at_each(["f1_samples"], thresholds)
    assert found["f1_samples"] == pytest.approx(np.average(by_row, axis=1, weights=weight))


def test_a_perfect_weighted_model_has_an_f1_by_row_of_at_most_one():
    random = np.random.default_rng(0)
    actual = random.random((500, 4)) < 0.4
    ev = cl.evaluate(actual, (actual + random.random((500, 4))) / 2, weight=random.random(500))
    assert 1 - 1e-12 < ev.curve()["f1_samples"].max() <= 1


@pytest.mark.parametrize("is_weighted", [False, True], ids=["unweighted", "weighted"])
def test_float32_scores_that_are_sorted_for_each_use_give_what_their_float64_copy_gives(is_weighted, monkeypatch):
    random = np.random.default_rng(0)
    actual = random.random((300, 4)) < 0.3
    score = (0.3 * actual + 0.7 * random.random(actual.shape)).round(2).astype(np.float32)
    weight = random.random(300) if is_weighted else None

    def results(score):
        ev = cl.evaluate(actual, score, weight=weight, threshold=0.7)  # In float32, 0.7 is just below 0.7.
        tables = ev.metrics(), ev.curve(), ev.mistakes(), ev.per_class(ev.best("mcc")), ev.one_vs_rest(0).metrics()
        return [table.to_csv() for table in tables], to_json(page(unwrap(ev), Options()))

    expected = results(score.astype(np.float64))
    monkeypatch.setattr("cutline.counts.label_sweeps.MANY_SCORES", 0)
    assert results(score) == expected
