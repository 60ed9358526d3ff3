"""`difference`, against published figures, arithmetic, a plain bootstrap of the rows, and simulations."""

import numpy as np
import pandas as pd
import polars as pl
import pytest
from scipy import stats

import cutline as cl
from cutline.api.evaluation import unwrap
from cutline.comparison import resamples
from cutline.comparison.draws import draws_of

NUMBERS = ["value", "low", "high", "p_value"]


def sigmoid(x):
    return 1 / (1 + np.exp(-x))


def table(size, seed=0):
    random = np.random.default_rng(seed)
    y, common = random.random(size) < 0.35, random.normal(size=size)
    scores = {
        name: sigmoid(skill * (y - 0.5) + random.normal(common * 0.7, 0.7)) for name, skill in [("a", 2), ("b", 1.7)]
    }
    others = {
        "w": random.uniform(0.5, 3, size),
        "amount": random.exponential(4, size),
        "g": random.integers(2, size=size),
    }
    return pd.DataFrame({"y": y, **scores, **others})


def compared(data, goal=None, **options):
    return cl.compare({name: cl.evaluate("y", name, data=data, **options) for name in "ab"}, goal=goal)


def test_the_difference_in_auc_is_procs_paired_delong_test(shared):
    data = pd.read_csv(shared / "asah.csv")
    c = cl.compare({name: cl.evaluate("outcome", name, data=data, positive="Poor") for name in ("wfns", "s100b")})
    found = c.difference("wfns", "s100b", "roc_auc")
    published = [0.823678861788618 - 0.731368563685637, 0.0104061769564846, 0.174214419249478, 0.0271757822291882]
    assert found[NUMBERS].tolist() == pytest.approx(published, abs=1e-9)
    assert (found["paired"], found["method"]) == (True, "DeLong")


def test_accuracy_and_costs_agree_with_the_t_tests():
    data = table(3_000)
    goal = cl.Goal(costs={"fp": 1, "fn": "amount"})
    right = [1.0 * ((data[name] >= 0.5) == data["y"]) for name in "ab"]
    costs = [(1 - one) * np.where(data["y"], data["amount"], 1) for one in right]
    c = compared(data, goal, threshold=0.5)
    apart = cl.compare({"a": c.models["a"], "b": cl.evaluate("y", "b", data=data[:900], threshold=0.5)}, goal=goal)
    for metric, (a, b) in {"accuracy": right, None: costs}.items():
        for comparison, expected in [(c, stats.ttest_rel(a, b)), (apart, stats.ttest_ind(a, b[:900], equal_var=False))]:
            found, (low, high) = comparison.difference("a", "b", metric), expected.confidence_interval()
            assert found["paired"] == (comparison is c) and found.name == (metric or "cost_per_row")
            assert found["value"] == pytest.approx((low + high) / 2)
            assert found["high"] - found["low"] == pytest.approx(high - low, rel=0.08)
    with pytest.warns(cl.CutlineWarning, match="'a' has 3,000 rows where 'b' has 900. Compare cost_per_row instead"):
        apart.difference("a", "b", "cost")


def makers():
    """For each kind of task, a function that evaluates a model on some rows."""
    random, data = np.random.default_rng(1), table(60)
    kinds, tags = random.integers(3, size=60), random.random((60, 3)) < 0.4
    logits, scores = random.normal(1.5 * np.eye(3)[kinds]), sigmoid(random.normal(2 * tags - 1))
    paths, weight = ["x/a", "x/b", "y/c"], data["w"].to_numpy()
    amounts = cl.Goal(costs={"fp": 1, "fn": "amount"}, beta=2)
    by_class = cl.Goal(costs={("x/a", "x/b"): 3, ("y/c", cl.NO_ANSWER): 1})

    def binary(**options):
        return lambda rows: cl.evaluate("y", "a", data=data.iloc[rows], weight="w", **options)

    def multiclass(**options):
        return lambda rows: cl.evaluate(
            np.array(paths)[kinds[rows]],
            logits[rows],
            labels=paths,
            logits=True,
            hierarchy="/",
            weight=weight[rows],
            **options,
        )

    def multilabel(**options):
        return lambda rows: cl.evaluate(tags[rows], scores[rows], weight=weight[rows], **options)

    def at_best(make):
        return lambda rows: cl.compare({"model": make(rows)}).models["model"]

    return {
        "binary": binary(threshold=0.4, goal=amounts),
        "zone": binary(threshold=(0.3, 0.6), goal=cl.Goal(costs={"fn": "amount", (True, cl.NO_ANSWER): "amount"})),
        "projected": lambda rows: binary(threshold=0.4)(rows).at_prevalence(0.05),
        "multiclass": multiclass(threshold=0.5, goal=by_class),
        "multilabel": multilabel(threshold=0.5, goal=cl.Goal(costs={"fn": 2})),
        "regression": lambda rows: cl.evaluate("amount", predicted="w", data=data.iloc[rows], weight="a", threshold=2),
        "picked by cost": at_best(binary(goal=amounts)),
        "picked within a limit": at_best(binary(goal=cl.Goal({"recall": 0.95}))),
        "picked under another goal": lambda rows: (ev := binary(goal=amounts)(rows)).at(
            ev.best(goal=cl.Goal({"recall": 0.95}))
        ),
        "picked for each group": at_best(binary(goal=cl.Goal({"recall": 0.9}, each="group"), group="g")),
        "picked within a gap": at_best(binary(goal=cl.Goal(max_gap={"fpr": 0.03}), group="g")),
        "picked for coverage": at_best(multiclass(goal=cl.Goal({"answer_precision": 0.85}))),
        "picked for all labels": at_best(multilabel(goal=cl.Goal({"recall_micro": 0.9}))),
        "picked for each label": at_best(multilabel()),
    }


@pytest.mark.parametrize(("kind", "make"), makers().items())
def test_each_resample_equals_an_evaluation_of_the_rows_that_it_drew(kind, make, monkeypatch):
    monkeypatch.setattr(resamples, "RESAMPLES", 4)
    task = unwrap(make(np.arange(60)))
    drawn = resamples.resamples_of(task, None, 0)
    rows = [np.repeat(np.arange(60), times[drawn.bundles.of_row].astype(int)) for times in drawn.times]
    expected = pd.DataFrame([make(one).metrics() for one in rows])
    # AUCs are not resampled, the total cost is scaled from the cost per row, and the largest error has no interval.
    skipped = ["roc_auc", "roc_auc_macro", "roc_auc_weighted", "cost", "max_error"]
    if kind.startswith("picked"):
        # Thresholds between the same two drawn rows have the same counts, but not the same odds.
        skipped += ["net_benefit", *(["exact_match", "f1_samples"] if "each label" in kind else [])]
    for name in expected.columns.difference(skipped):
        draws = draws_of(task, task.metric_table[name], 0)
        assert draws.values == pytest.approx(expected[name].to_numpy(), nan_ok=True), name


@pytest.mark.parametrize("metric", [None, "roc_auc", "recall", "average_precision"])
def test_the_interval_just_reaches_0_at_the_level_that_the_p_value_gives(metric):
    c = compared(table(300))
    found = c.difference("a", "b", metric)
    assert found["low"] < found["value"] < found["high"] and 0 < found["p_value"] < 1
    edge = c.difference("a", "b", metric, level=1 - found["p_value"])
    assert min(abs(edge["low"]), abs(edge["high"])) == pytest.approx(0, abs=1e-9)
    back = c.difference("b", "a", metric)
    assert [-back["value"], -back["high"], -back["low"], back["p_value"]] == pytest.approx(found[NUMBERS].tolist())


def test_the_seed_decides_the_result():
    first, again, other = (compared(table(200)).difference("a", "b", seed=seed) for seed in (1, 1, 2))
    assert first.equals(again) and first["low"] != other["low"]
    assert first["method"] == "bootstrap, with thresholds picked again in each resample"


def test_a_model_does_not_differ_from_itself_and_an_undefined_metric_says_why():
    ev = cl.evaluate("y", "a", data=table(50))
    assert cl.compare({"a": ev, "b": ev}).difference("a", "b")[NUMBERS].tolist() == [0, 0, 0, 1]
    found = cl.compare({"a": ev, "b": ev.at(2)}).difference("a", "b", "ppv")
    assert found[NUMBERS].isna().all() and found["method"] == "none: the metric is undefined"


@pytest.mark.parametrize("metric", ["f1", "roc_auc"])
def test_copies_of_a_row_in_one_cluster_add_no_certainty(metric):
    data = table(150)
    copies = data.loc[data.index.repeat(4)].reset_index(names="patient")
    once, clustered = compared(data, threshold=0.5), compared(copies, threshold=0.5, cluster="patient")
    found, expected = (c.difference("a", "b", metric) for c in (clustered, once))
    assert found["high"] - found["low"] == pytest.approx(expected["high"] - expected["low"], rel=0.03)
    assert found["method"].endswith("by cluster")
    found, expected = (c.test("a", "b") for c in (clustered, once))
    assert found["z"] == pytest.approx(expected["z"], rel=0.02)
    assert found["mcnemar_p"] == pytest.approx(expected["mcnemar_p"])


@pytest.mark.parametrize("differing", [4, 5, 8])
@pytest.mark.parametrize("kind", ["labels", "recall", "picked", "classes", "several labels", "regression"])
def test_a_few_rows_give_no_more_certainty_than_the_exact_binomial_test(kind, differing):
    """The second model is wrong on a few more rows."""
    place = np.arange(1_000)
    y, wrong = place % 2, [place >= 900, (place >= 900) | ((place % 2 == 1) & (place < 2 * differing))]
    if kind == "recall":  # Rows that the metric does not read add no certainty.
        wrong[1] |= (place % 2 == 0) & (place < 400)
    evaluate, metric = {
        "labels": (lambda answer: cl.evaluate(y, predicted=answer), "f1"),
        "recall": (lambda answer: cl.evaluate(y, predicted=answer), "recall"),
        "picked": (lambda answer: cl.evaluate(y, 0.1 + 0.8 * answer), "f1"),
        "classes": (lambda answer: cl.evaluate(place % 4, predicted=place % 4 - y + answer), "f1_macro"),
        "several labels": (lambda answer: cl.evaluate(np.c_[y, y], predicted=np.c_[answer, y]), "f1_micro"),
        "regression": (lambda answer: cl.evaluate(y + 0.5, predicted=answer + 0.5, task="regression"), "mae"),
    }[kind]
    c = cl.compare({name: evaluate(y ^ rows) for name, rows in zip("ab", wrong, strict=True)})
    found = c.difference("a", "b", metric)["p_value"]
    assert found >= stats.binomtest(differing, differing).pvalue * 0.9
    assert found == pytest.approx(2 * stats.t.sf(differing**0.5, differing - 1), rel=0.2)


def test_fewer_than_five_clusters_are_not_resampled():
    with pytest.warns(cl.CutlineWarning, match="only 4 clusters"):
        found = compared(table(80), cluster=np.arange(80) % 4).difference("a", "b")
    assert np.isnan(found["p_value"]) and found["method"] == "none: fewer than 5 clusters are too few to resample"


def test_models_on_the_same_rows_must_have_the_same_clusters():
    data = table(80)
    models = {"a": cl.evaluate("y", "a", data=data, cluster=np.arange(80) // 2), "b": cl.evaluate("y", "b", data=data)}
    with pytest.raises(cl.InputError, match="do not have the same clusters"):
        cl.compare(models)


def test_two_matrices_are_compared_as_two_proportions():
    counts = {"a": [[400, 100], [50, 450]], "b": [[300, 100], [60, 340]]}
    c = cl.compare({name: cl.from_counts(one, rows="actual", labels=[1, 0]) for name, one in counts.items()})
    found, error = c.difference("a", "b", "accuracy"), np.sqrt(0.85 * 0.15 / 1000 + 0.8 * 0.2 / 800)
    assert not found["paired"] and found["value"] == pytest.approx(0.05)
    assert found["high"] - found["value"] == pytest.approx(1.96 * error, rel=0.05)


def test_lazy_tables_are_compared_from_their_counts_or_say_what_to_collect():
    sides = {"a": table(2_000), "b": table(1_500, seed=1)}
    goal = cl.Goal({"recall": 0.8}, costs={"fp": 1, "fn": "amount"})
    lazy, eager = (
        cl.compare({name: cl.evaluate("y", name, data=wrap(data)) for name, data in sides.items()}, goal=goal)
        for wrap in (lambda data: pl.from_pandas(data).lazy(), lambda data: data)
    )
    for metric in ("precision", "roc_auc", "cost_per_row"):
        found, expected = (c.difference("a", "b", metric) for c in (lazy, eager))
        assert found["value"] == pytest.approx(expected["value"])
        assert found["high"] - found["low"] == pytest.approx(expected["high"] - expected["low"], rel=0.25)
    same_rows = compared(pl.from_pandas(sides["a"]).lazy())
    with pytest.raises(cl.InputError, match="Collect the labels and both models' predictions"):
        same_rows.difference("a", "b")
    assert "not tested for chance, as the rows of a lazy table must be collected first" in repr(same_rows)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"second": "c"}, "second: 'c' is not a model's name"),
        ({"metric": "cost"}, "cost needs a goal with costs"),
        ({"level": 95}, "level: got 95"),
        ({"seed": -1}, "seed: got -1"),
    ],
)
def test_bad_arguments_are_refused(arguments, message):
    with pytest.raises(cl.InputError, match=message):
        compared(table(20)).difference(**{"first": "a", "second": "b"} | arguments)


def false_alarm_rate(samples, rows=300, paired=True, weighted=False, cluster_size=1, threshold=0.5, goal=None):
    """How often two models with the same distribution of scores differ at the 5% level."""
    random, alarms = np.random.default_rng(0), 0
    cluster = np.arange(rows) // cluster_size
    for _ in range(samples):
        models = {}
        for name in "ab":
            if name == "a" or not paired:
                y, common = (random.random(rows) < 0.35)[cluster], random.normal(size=rows)
                options = {"weight": random.lognormal(0, 0.7, rows)} if weighted else {}
                options |= {"cluster": cluster} if cluster_size > 1 else {}
            score = sigmoid(1.5 * (y - 0.5) + 0.7 * (common + random.normal(size=rows)[cluster]))
            models[name] = cl.evaluate(y, score, threshold=threshold, **options)
        alarms += cl.compare(models, goal=goal).difference("a", "b")["p_value"] < 0.05
    return alarms / samples


SETTINGS = {
    "paired": {},
    "unpaired": {"paired": False},
    "weighted": {"weighted": True},
    "clustered": {"cluster_size": 6},
    "picked": {"threshold": None, "rows": 120},
    "picked within a limit": {"threshold": None, "rows": 120, "goal": cl.Goal({"recall": 0.8}, costs={"fp": 1})},
}


@pytest.mark.parametrize("setting", SETTINGS)
def test_equal_models_are_called_different_about_5_times_in_100(setting, monkeypatch):
    monkeypatch.setattr(resamples, "RESAMPLES", 100)
    # With 200 samples, the rate has a standard error of 0.015.
    assert false_alarm_rate(200, **SETTINGS[setting]) == pytest.approx(0.05, abs=0.035)


def rare_positive_clusters(random):
    """Of 100 clusters, 4 are positive."""
    cluster = np.arange(600) // 6
    y, common = cluster < 4, random.normal(size=600)
    scores = (sigmoid(1.5 * (y - 0.5) + 0.7 * (common + random.normal(size=100)[cluster])) for _ in "ab")
    return [cl.evaluate(y, score, threshold=0.5, cluster=cluster) for score in scores]


def nearly_identical(random):
    """The models' answers differ on a few of 500 rows."""
    y, common = random.random(500) < 0.35, random.normal(size=500)
    return [cl.evaluate(y, sigmoid(1.5 * (y - 0.5) + random.normal(common, 0.03)), threshold=0.5) for _ in "ab"]


def one_tuned(random):
    """The second model's threshold is the one with the best F1 in the population."""
    cuts = np.linspace(-1, 1, 201)
    tp, fp = 0.35 * stats.norm.sf(cuts, 0.75), 0.65 * stats.norm.sf(cuts, -0.75)
    y, common = random.random(120) < 0.35, random.normal(size=120)
    scores = [sigmoid(1.5 * (y - 0.5) + 0.5**0.5 * random.normal(common)) for _ in "ab"]
    best = sigmoid(cuts[np.argmax(tp / (tp + fp + 0.35))])
    return [cl.evaluate(y, scores[0]), cl.evaluate(y, scores[1], threshold=best)]


HARD_SETTINGS = [
    (rare_positive_clusters, "recall"),
    (rare_positive_clusters, "roc_auc"),
    (nearly_identical, "accuracy"),
    (one_tuned, "f1"),
]


def hard_false_alarm_rate(samples, models, metric):
    random = np.random.default_rng(0)
    comparisons = (cl.compare(dict(zip("ab", models(random), strict=True))) for _ in range(samples))
    return np.mean([c.difference("a", "b", metric)["p_value"] < 0.05 for c in comparisons])


@pytest.mark.filterwarnings("ignore:ROC AUC is")
@pytest.mark.parametrize(("models", "metric"), HARD_SETTINGS)
def test_equal_models_are_not_called_different_too_often_in_hard_settings(models, metric, monkeypatch):
    monkeypatch.setattr(resamples, "RESAMPLES", 100)
    assert hard_false_alarm_rate(150, models, metric) <= 0.08


def test_models_that_miss_as_many_labels_but_other_ones_differ_in_a_macro_average():
    """Each misses one label on the same 60 rows: 60 of the rare label's 200 rows, or 60 of the other's 2,000."""
    actual = np.column_stack([np.arange(2000) < 200, np.ones(2000, bool)])
    missing_rare, missing_common = actual.copy(), actual.copy()
    missing_rare[:60, 0] = missing_common[:60, 1] = False
    models = {"a": cl.evaluate(actual, predicted=missing_rare), "b": cl.evaluate(actual, predicted=missing_common)}
    found = cl.compare(models).difference("a", "b", "recall_macro")
    assert found.value == pytest.approx((60 / 2000 - 60 / 200) / 2) and found.p_value < 1e-6
