"""The search for weak slices: what it finds, what it leaves out, and its figures."""

import datetime
from decimal import Decimal

import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn import metrics as sk

import cutline as cl
from cutline.api.evaluation import unwrap
from cutline.breakdown.slices.search import find_slices

from .slice_samples import PLANTED, features, overlap, selected, with_errors

COLUMNS = ["slice", "query", "rows", "value", "low", "high", "overall", "share_of_mistakes", "p_value"]
ROWS = 2_000
WEAK = np.arange(ROWS) % 10 == 0
RATE = np.where(WEAK, 0.6, 0.05)
KIND = pd.DataFrame({"kind": np.where(WEAK, "weak", "fine"), "other": np.arange(ROWS) % 7})


def noise(kind, seed):
    random, data = np.random.default_rng([seed, 2]), features(1_500, seed)[["shop", "region", "x", "member"]]
    if kind == "skewed errors":
        return cl.evaluate(data["x"] * 0 + 0.5, predicted=0.5 + random.lognormal(0, 2, len(data)), data=data)
    weight = random.lognormal(0, 1.5, len(data)) if kind == "weights" else None
    return with_errors(data, 0.01 if kind == "rare errors" else 0.15, seed, weight=weight)


@pytest.mark.parametrize("kind", ["plain", "rare errors", "weights", "skewed errors"])
def test_pure_noise_lists_a_slice_in_at_most_1_table_in_20(kind):
    assert sum(len(noise(kind, seed).slices()) > 0 for seed in range(20)) <= 1


@pytest.mark.parametrize("kind", ["value", "pair", "tail"])
def test_a_planted_slice_comes_first_without_its_echoes_9_times_in_10(kind):
    data = features(20_000, 0)
    planted, found = selected(data, PLANTED[kind]), 0
    for seed in range(10):
        queries = with_errors(data, np.where(planted, 0.25, 0.1), seed).slices()["query"]
        found += len(queries) == 1 and overlap(selected(data, queries[0]), planted) > 0.75
    assert found >= 9


def test_the_census_model_misses_high_earners_without_a_degree_or_capital_gains(shared):
    ev = cl.evaluate("income", "boosted", data=shared / "census.csv", positive=">50K")
    table = ev.slices(metric="recall")
    assert table["slice"][0] == "education = HS-grad and capital_gain ≤ 0"
    assert table.loc[0, ["value", "overall"]].tolist() == pytest.approx([0.204, 0.650], abs=5e-4)
    assert set(table.attrs["skipped"]) == {"income", "boosted", "logistic"}
    recall = ev.where('education == "HS-grad" and capital_gain <= 0').metrics()["recall"]
    assert recall == pytest.approx(0.204, abs=5e-4)


def test_the_figures_of_a_weighted_slice_are_those_of_its_rows():
    weight = 1.0 + np.arange(ROWS) % 3
    ev = with_errors(KIND, RATE, weight=weight)
    rows = ev.rows().sort_index()
    missed = weight * (rows["y"] & (rows["p"] < 0.5))
    [found] = ev.slices(metric="recall").to_dict("records")
    assert list(found) == COLUMNS
    assert (found["slice"], found["query"], found["rows"]) == ("kind = weak", "kind == 'weak'", 200)
    assert found["value"] == pytest.approx(
        sk.recall_score(rows["y"][WEAK], rows["p"][WEAK] >= 0.5, sample_weight=weight[WEAK])
    )
    assert found["overall"] == pytest.approx(sk.recall_score(rows["y"], rows["p"] >= 0.5, sample_weight=weight))
    assert found["share_of_mistakes"] == pytest.approx(missed[WEAK].sum() / missed.sum())
    assert found["low"] < found["value"] < found["high"] < found["overall"]
    assert 0 <= found["p_value"] < 0.001


def test_an_empty_list_keeps_its_columns():
    table = with_errors(KIND, 0).slices()
    assert (list(table), len(table)) == (COLUMNS, 0)


def test_a_significant_difference_that_is_too_small_to_matter_is_not_listed():
    data = pd.DataFrame({"half": np.arange(200_000) % 2 == 0})
    assert with_errors(data, np.where(data["half"], 0.115, 0.1)).slices().empty
    assert len(with_errors(data, np.where(data["half"], 0.14, 0.1)).slices()) == 1


def test_separate_slices_are_each_listed_once_and_the_worst_is_first():
    data = features(20_000, 1)
    rate = np.select([data["shop"] == "s1", data["income"].isna(), data["age"] > 80], [0.7, 0.45, 0.2], 0.05)
    ev = with_errors(data, rate)
    assert ev.slices()["slice"].tolist() == ["shop = s1", "income is missing", "age > 80"]
    assert ev.slices(top=1)["slice"].tolist() == ["shop = s1"]
    assert ev.slices("age")["slice"].tolist() == ["age > 80"]


def test_a_much_worse_part_of_a_weak_slice_is_listed_too():
    data = features(20_000, 2)
    north = data["region"] == "north"
    rate = np.select([north & (data["device"] == "phone"), north], [0.5, 0.3], 0.05)
    assert set(with_errors(data, rate).slices()["slice"]) == {"region = north", "region = north and device = phone"}


def test_a_slice_of_most_rows_is_not_listed_even_if_it_has_few_of_the_positives():
    """The common rows are 91% of all, but hold under half of the positives. The broken rows hide among them."""
    row = np.arange(10_000)
    data = pd.DataFrame({"common": row % 100 < 91, "broken": (row % 100 < 91) & (row < 1_000)})
    actual = ~data["common"] | (row % 100 < 8)
    ev = cl.evaluate(actual, predicted=actual & ~(data["common"] & ((row % 3 == 0) | data["broken"])), data=data)
    assert ev.slices("common", metric="recall").empty
    assert ev.slices(["common", "broken"], metric="recall")["slice"].tolist() == ["broken = True"]


def test_a_steady_trend_is_one_slice():
    data = features(20_000, 3)
    assert [text[:4] for text in with_errors(data, 0.5 * data["u"] ** 2).slices()["slice"]] == ["u > "]


def other_task(kind):
    random = np.random.default_rng(0)
    wrong, actual = random.random(ROWS) < RATE, random.integers(4, size=ROWS)
    predicted = np.where(wrong, (actual + 2) % 4, actual)
    if kind == "regression":
        return cl.evaluate(actual + 10.5, predicted=actual + 10.5 + random.normal(0, RATE), data=KIND)
    if kind == "multilabel":
        truth = random.random((ROWS, 3)) < 0.4
        return cl.evaluate(truth, predicted=truth ^ wrong[:, None], data=KIND, goal=cl.Goal(costs={"fn": 2}))
    if kind == "hierarchy":
        names = np.array(["a/1", "a/2", "b/1", "b/2"])
        return cl.evaluate(names[actual], predicted=names[predicted], hierarchy="/", data=KIND)
    goal = cl.Goal(costs={"fp": 1, "fn": "other"}, beta=2)
    return with_errors(KIND, RATE, threshold=(0.48, 0.52) if kind == "zone" else 0.5, goal=goal)


@pytest.mark.parametrize(
    ("kind", "metrics"),
    [
        ("binary", "accuracy precision recall fpr fnr npv specificity f1 fbeta cost amount_caught"),
        ("zone", "accuracy recall answer_precision f1 cost_per_row"),
        ("hierarchy", "accuracy f1_micro hierarchical_f1 hierarchical_precision"),
        ("multilabel", "exact_match hamming_loss f1_samples recall_micro precision_micro cost"),
        ("regression", "mae rmse mape within_tolerance"),
    ],
)
def test_every_task_finds_its_weak_slice_by_each_metric(kind, metrics):
    ev = other_task(kind)
    assert ev.slices().attrs["metric"] == metrics.split()[0]
    for metric in metrics.split():
        table = ev.slices("kind", metric=metric)
        assert table["slice"].tolist() == ["kind = weak"], metric
        assert table["value"][0] == ev.where(WEAK).metrics()[table.attrs["metric"]]


def test_the_threshold_decides_which_rows_are_wrong():
    actual = np.arange(ROWS) % 10 < 5
    ev = cl.evaluate(actual, np.where(WEAK, 0.6, 0.9) * actual, data=KIND)
    assert ev.slices("kind").empty
    assert ev.slices("kind", threshold=0.7)["value"].tolist() == [0]


def test_with_clusters_repeated_rows_are_no_more_evidence():
    data = features(400, 0).rename_axis("patient").reset_index()
    rows = with_errors(data, 0.2).rows().sort_index()
    repeated = rows.loc[rows.index.repeat(25)]
    assert not cl.evaluate("y", "p", data=repeated).slices().empty
    assert cl.evaluate("y", "p", data=repeated, cluster="patient").slices().empty
    table = with_errors(KIND.assign(patient=np.arange(ROWS) % 500), RATE, cluster="patient").slices()
    assert table["slice"].tolist() == ["kind = weak"]
    assert "patient" in table.attrs["skipped"]


def test_ids_and_columns_that_give_away_the_label_or_the_score_are_skipped():
    rows = with_errors(KIND, RATE).rows().sort_index()
    random, y, p = np.random.default_rng(0), rows["y"], rows["p"]
    skipped = {
        "row": np.arange(ROWS),
        "customerId": random.integers(10**6, size=ROWS),
        "ticket": [f"T-{number:06x}" for number in random.permutation(ROWS)],
        "copy": np.where(y, "yes", "no"),
        "decision": p >= 0.5,
        "rival": (p + random.normal(0, 0.2, ROWS)).clip(0, 1),
        "margin": np.log(p / (1 - p)),
        "rival_pred": y ^ (random.random(ROWS) < 0.2),
        "correct": y == (p >= 0.5),
        "distance": (y - p).abs(),
        "cell": y.astype(str) + (p >= 0.5).astype(str),
        "tags": [["a"]] * ROWS,
        "w": 1.0 + np.arange(ROWS) % 3,
    }
    kept = {"credit_score": random.integers(300, 850, ROWS) + 60 * y, "store_id": random.integers(20, size=ROWS)}
    ev = cl.evaluate(y.to_numpy(), p.to_numpy(), weight=skipped["w"], data=rows.assign(**skipped, **kept))
    table = ev.slices()
    assert table.attrs["columns"] == ["kind", "other", *kept]
    assert table["slice"].tolist() == ["kind = weak"]
    assert ev.slices(["correct"])["slice"].tolist() == ["correct = False"]


def test_the_class_probabilities_behind_predicted_labels_are_skipped(shared):
    skipped = cl.evaluate("obs", predicted="pred", data=shared / "hpc_cv.csv").slices().attrs["skipped"]
    assert set(skipped) == {"obs", "pred", "VF", "F", "M", "L"}


DAYS = pd.Timestamp("2024-01-01") + pd.to_timedelta(np.where(WEAK, 366, 0) + np.arange(ROWS) % 366, "D")
ODD = "it's \"a\" `b` @c & d | e \\ {f} #\n__import__('os').abort() 猫"


@pytest.mark.parametrize(
    ("name", "values", "text"),
    [
        ("a `b` 'c\" @d #\n", np.where(WEAK, ODD, "x"), f"= {ODD!r}"),
        ("class", pd.Categorical(np.where(WEAK, "", "x")), "= ''"),
        ("ﬁ", WEAK, "= True"),
        ("inf", pd.array(np.where(WEAK, None, True), "boolean"), "is missing"),
        (3, np.where(WEAK, 2**60 + 1, 2**60), f"= {2**60 + 1}"),
        ("index", np.where(WEAK, 0.1, 0.10001).astype(np.float32), "≤ 0.1"),
        ("n", np.where(WEAK, np.inf, np.arange(ROWS) % 3 / 2 + 0.25), None),
        ("n", pd.array(np.where(WEAK, 1_000, 0) + np.arange(ROWS) % 1_000 + 1, "Int64"), "> 1000"),
        ("n", [Decimal("2.5") if weak else Decimal("0.5") for weak in WEAK], "> 1"),
        ("mixed", np.array([1 if weak else "1" for weak in WEAK], object), "= 1"),
        ("band", pd.cut(WEAK * 1, [-1, 0, 1]), "= (0, 1]"),
        ("day", DAYS, "≥ 2025-01-01"),
        ("day", DAYS.tz_localize("Asia/Kolkata"), "≥ 2025-01-01"),
        ("day", DAYS.date, "≥ 2025-01-01"),
        ("day", DAYS.strftime("%Y-%m-%d"), "≥ 2025-01-01"),
        ("day", pd.Categorical(DAYS.strftime("%Y-%m-%d")), "≥ 2025-01-01"),
        ("day", DAYS.strftime("%d/%m/%Y"), "≥ 2025-01-01"),
        ("day", DAYS.strftime("%m/%d/%Y 10:30"), "≥ 2025-01-01"),
        ("day", DAYS.strftime("%Y/%m/%d"), "≥ 2025-01-01"),
        ("day", DAYS.strftime("%d %b %Y"), "≥ 2025-01-01"),
        ("day", DAYS.strftime("%Y%m%d").astype(int), "≥ 2025-01-01"),
        ("day", DAYS.to_period("D"), "≥ 2025-01-01"),
        ("day", np.where(WEAK, "01/02/2024", "03/02/2024"), "= 01/02/2024"),
        ("day", np.select([WEAK, np.arange(ROWS) % 10 == 1], ["2024-01-05", "unknown"], "2024-01-06"), "= 2024-01-05"),
        ("wait", [datetime.timedelta(seconds=150 if weak else 50) for weak in WEAK], "in seconds = 150"),
        ("note", ["a " * (row % 50 + 1 + 50 * weak) for row, weak in enumerate(WEAK)], "note > 100"),
    ],
    ids=range(26),
)
def test_a_query_selects_exactly_its_rows_whatever_the_name_and_the_type(name, values, text):
    ev = with_errors(pd.DataFrame({name: values}), np.where(WEAK, 0.9, 0.02))
    found = ev.slices().iloc[0]
    rows = ev.where(found["query"]).rows().index.sort_values()
    assert text is None or found["slice"].endswith(text)
    assert rows.tolist() == np.flatnonzero(WEAK).tolist()
    assert found["rows"] == len(rows)


def test_a_polars_table_has_the_slices_of_a_pandas_one():
    rows = with_errors(KIND.assign(day=DAYS.date)[["day", "other"]], RATE).rows().sort_index()
    table = cl.evaluate("y", "p", data=pl.from_pandas(rows)).slices()
    assert table[["query", "rows"]].to_numpy().tolist() == [["day >= '2025-01-01'", 200]]


def test_a_private_search_cuts_at_no_value_of_a_few_rows():
    data = pd.DataFrame({"n": np.arange(ROWS) * 7 % ROWS * 2})
    task = unwrap(with_errors(data, np.where(data["n"] > 3_000, 0.6, 0.05)))
    assert find_slices(task, "n").found[0].text == "n > 3000"
    cuts = [float(one.query.split()[-1]) for one in find_slices(task, "n", private=True).found]
    assert not set(cuts) & set(data["n"])


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"by": ["knd"]}, "by: there is no column 'knd'.*Did you mean 'kind'"),
        ({"by": []}, "by: got \\[\\]. Pass the names of columns"),
        ({"by": "tags"}, "by: 'tags' cannot be searched, because it holds lists"),
        ({"metric": "roc_auc"}, "metric: roc_auc is not an average.*Pass one of 'precision'"),
        ({"metric": "recal"}, "metric: there is no metric 'recal'"),
        ({"by": "recall"}, "by: 'recall' is a metric, not a column. To search by it, pass metric='recall'"),
        ({"metric": "kind"}, "metric: 'kind' is a column, not a metric. To search it, pass by='kind'"),
        ({"top": 0}, "top: got 0. Pass a whole number"),
    ],
)
def test_a_bad_argument_is_refused_with_its_fix(options, message):
    with pytest.raises(cl.InputError, match=message):
        with_errors(KIND.assign(tags=[["a"]] * ROWS), RATE).slices(**options)


def test_slices_need_a_table():
    with pytest.raises(cl.InputError, match=r"there are no columns to search\. Pass a table as data="):
        cl.evaluate([0, 1], [0.2, 0.8]).slices()
    with pytest.raises(cl.InputError, match="a matrix of counts has no rows"):
        cl.examples.news().slices()
