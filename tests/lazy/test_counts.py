"""Lazy tables against the same rows in memory, and against scikit-learn."""

import inspect
import json
import re
import warnings

import duckdb
import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal, assert_series_equal
from sklearn.metrics import roc_auc_score

import cutline as cl
from cutline.api.evaluation import unwrap
from cutline.api.subjects import unwrap_subject
from cutline.lazy import counting
from cutline.page.options import Options
from cutline.render.builder import page

from .samples import AMOUNT, GROUP, LABEL, OF_CURVE, ROWS, SCORE, assert_same, both, fraud, of_fraud, pets


def test_the_rows_fetched_do_not_grow_with_the_table(fetched):
    totals = []
    for rows in (400_000, 4_000_000):
        table = duckdb.sql(f"SELECT i % 10 = 0 AS y, (hash(i) % 999983) / 999983 AS p FROM range({rows}) AS t(i)")
        fetched.clear()
        with pytest.warns(cl.CutlineWarning, match="below chance"):
            ev = cl.evaluate("y", "p", data=table.project("y, CASE WHEN y THEN p * p ELSE p END AS p"))
        page(unwrap_subject(ev), Options())
        assert ev.matrix().counts.to_numpy().sum() == rows
        totals.append(sum(fetched))
    assert totals[1] < 1.5 * totals[0] and max(totals) < 100_000


def test_a_threshold_costs_one_pass_unless_it_is_round_or_stated(lazily, fetched):
    frame = fraud(100_000)
    ev, _ = of_fraud(frame, lazily(frame), threshold=0.0123456)
    assert len(fetched) == 2
    for threshold in (None, 0.5, *(np.arange(101) / 100), ev.best()):
        ev.matrix(threshold)
    assert len(fetched) == 2
    inside = unwrap(ev).rows.bins.highs[unwrap(ev).rows.bins.mixed][0]
    assert ev.matrix(inside).fp == ((frame[SCORE] >= inside) & (frame[LABEL] == "ok")).sum()
    ev.metrics(inside)
    assert len(fetched) == 3


@pytest.mark.parametrize(
    "shape",
    [
        lambda z: z,
        lambda z: np.exp(6 * z),
        lambda z: np.sinh(8 * z),
        lambda z: 0.37 + z * 1e-9,
        lambda z: 10.0 ** (-150 + 20 * z),
        lambda z: np.where(z < 0.5, 0.1, 0.9) + z * 1e-7,
    ],
    ids=["normal", "heavy tail", "two heavy tails", "narrow", "tiny", "two spikes"],
)
def test_the_auc_lies_within_its_bound_for_any_shape_of_scores(shape, lazily):
    random = np.random.default_rng(2)
    y = random.random(60_000) < 0.3
    frame = pd.DataFrame({"y": y, "s": shape(random.normal(y, 1))})
    ev = cl.evaluate("y", "s", data=lazily(frame))
    assert abs(ev.metrics()["roc_auc"] - roc_auc_score(y, frame["s"])) <= ev.auc_error <= 1e-4
    subject = page(unwrap_subject(ev), Options(rows=0))["subject"]
    stops, tp = np.array(subject["tally"]["thresholds"]), subject["tally"]["fields"]["tp"]
    assert tp == (y.sum() - np.sort(frame["s"][y]).searchsorted(stops)).tolist()
    assert not subject["slider"]["complete"]
    assert ev.auc_error <= float(re.fullmatch("ROC AUC within (.*) of exact", subject["facts"][-1])[1]) <= 1e-4


def test_many_groups_leave_the_whole_auc_within_its_bound(lazily, monkeypatch, fetched):
    monkeypatch.setattr(counting, "MAX_FETCHED", 10_000)  # As if the table had millions of rows.
    frame = fraud().assign(shop=np.arange(ROWS) % 50)
    ev, exact = of_fraud(frame, lazily(frame), group="shop")
    passes = len(fetched)
    assert passes > 2 and fetched[1] < 10_000
    inside = float(unwrap(ev).rows.bins.highs[unwrap(ev).rows.bins.mixed][3])
    for derive in (lambda one: one, lambda one: one.at(inside), lambda one: one.at_prevalence(0.4)):
        ours, theirs = derive(ev), derive(exact)
        assert abs(ours.metrics()["roc_auc"] - theirs.metrics()["roc_auc"]) <= ours.auc_error <= 1e-4
        assert ours.metrics()["average_precision"] == pytest.approx(theirs.metrics()["average_precision"], abs=1e-3)
    assert len(fetched) == passes + 1
    stated = float(re.search(r"\((.*) in a group\)", unwrap(ev).facts()[-1])[1])
    assert 1e-4 < (ev.by_group()["roc_auc"] - exact.by_group()["roc_auc"]).abs().max() <= stated
    frame = pets().assign(shop=np.arange(ROWS) % 50)
    assert_same(*both(frame, lazily(frame), "pet", ["pet/cat", "pet/dog", "wild/fox"], group="shop"))


def test_a_page_holds_true_counts_and_the_most_confident_rows(lazily):
    frame = fraud()
    ev, exact = of_fraud(frame, lazily(frame), group=GROUP)
    ours, theirs = (page(unwrap_subject(one), Options(columns=(AMOUNT,), rows=20))["subject"] for one in (ev, exact))
    assert not ours["weighted"] and ours["facts"][0] == "30,000 rows"
    assert [one["rows"] for one in ours["breakdowns"][0]["parts"]] == frame[GROUP].value_counts().sort_index().tolist()
    assert sorted(ours["rows"]["score"]) == sorted(theirs["rows"]["score"])
    assert ours["slider"]["axis"] == theirs["slider"]["axis"]
    assert 0.07 in ours["tally"]["thresholds"] and "best of the bins" in repr(ev.best()) and ev.curve().attrs["binned"]


def test_few_distinct_scores_lose_nothing(lazily):
    frame = fraud().round({SCORE: 3})
    ev, exact = of_fraud(frame, lazily(frame))
    assert_frame_equal(ev.curve(), exact.curve())
    assert_series_equal(ev.metrics(), exact.metrics())
    assert (
        ev.auc_error == 0
        and "bins" not in repr(ev.best())
        and page(unwrap_subject(ev), Options())["subject"]["slider"]["complete"]
    )


def test_the_widget_counts_between_stops_and_fetches_rows(lazily):
    frame = fraud()
    ev, exact = of_fraud(frame, lazily(frame))
    w, sent = cl.explore(ev), []
    w.threshold = inside = float(unwrap(ev).rows.bins.highs[unwrap(ev).rows.bins.mixed][-1])
    assert w._extra["fields"]["fp"] == exact.matrix(inside).fp
    w.send = sent.append
    cell = {"kind": "cell", "cell": [0, 1]}
    w._answer(None, {"kind": "rows", "id": 1, "threshold": inside, "set": cell, "count": 7}, [])
    assert sent[0]["answer"]["score"] == exact.rows("it's fraud", "ok", inside)[SCORE].head(7).tolist()
    json.dumps(sent)


@pytest.mark.parametrize(
    "options",
    [
        {"predicted": "guess", "hierarchy": "/"},
        {"predicted": "guess", "score": "sure", "threshold": 0.3456789, "weight": "sure"},
        {"predicted": "guess", "score": ["pet/cat", "pet/dog", "wild/fox"], "threshold": 0.2},
        {"score": {"pet/cat": "pet/cat", "pet/dog": "sure", "wild/fox": "wild/fox"}, "logits": True, "fold": "site"},
        {"predicted": "guess", "goal": cl.Goal(costs={("pet/cat", "pet/dog"): "sure"})},
    ],
)
def test_each_way_to_give_classes_agrees_with_memory(options, lazily):
    frame = pets()
    ev, exact = both(frame, lazily(frame), "pet", **options)
    assert_same(ev, exact)
    assert_same(ev.one_vs_rest("pet/cat"), exact.one_vs_rest("pet/cat"))
    assert len(ev.rows("pet/cat", "pet/dog")) == len(exact.rows("pet/cat", "pet/dog"))
    assert page(unwrap_subject(ev), Options())["subject"]["facts"][0] == unwrap(exact).facts()[0]
    if "hierarchy" in options:
        assert_same(ev.at_level(1), exact.at_level(1))


def test_the_mistakes_are_those_in_memory(lazily):
    frame = fraud()
    ev, exact = of_fraud(frame, lazily(frame))
    for threshold in (0.1234567, (0.05, 0.4)):
        assert sorted(ev.mistakes(threshold)["id"]) == sorted(exact.mistakes(threshold)["id"])
    frame = pets().assign(id=range(ROWS))
    for options in ({}, {"score": "sure", "threshold": 0.3456789}):
        ev, exact = both(frame, lazily(frame), "pet", predicted="guess", hierarchy="/", **options)
        for derive in (lambda one: one, lambda one: one.at_level(1), lambda one: one.one_vs_rest("pet/cat")):
            assert sorted(derive(ev).mistakes()["id"]) == sorted(derive(exact).mistakes()["id"])
    assert ev.mistakes()["sure"].is_monotonic_decreasing and ev.mistakes(2).empty


@pytest.mark.parametrize("threshold", [0.0123456, (0.0123456, 0.2123678)])
def test_every_call_that_takes_a_threshold_counts_exactly_there(threshold):
    frame = fraud()
    frame.loc[:9, SCORE] = 0.0123456 + np.arange(-5, 5) * 1e-12  # One bin, which the threshold parts.
    frame.loc[10:2_999, SCORE] = 0.9
    frame["shop"] = np.where(frame.index < 3_000, "new", "old")  # A weak slice, which holds that bin.
    frame["day"] = pd.Timestamp("2024-01-01") + pd.to_timedelta(frame.index % 3, "D")
    options = {"group": GROUP, "fold": GROUP, "time": "day", "goal": cl.Goal({"recall": 0.5})}
    ev, exact = of_fraud(frame, duckdb.from_df(frame), **options)
    assert unwrap(ev).rows.bins.countable(0.0123456) != 0.0123456
    compared = {
        "at": lambda found: found.matrix().counts,
        "matrix": lambda found: found.counts,
        "metrics": lambda found: found[["precision", "recall"]].to_frame(),
        "intervals": lambda found: found.loc[["precision", "recall"]],
        "check": lambda found: found.table,
        "confusions": lambda found: found,
        **dict.fromkeys(["rows", "mistakes"], lambda found: found[[SCORE]].head(50).reset_index(drop=True)),
        **dict.fromkeys(["per_class", "by_group", "by_fold", "by_time"], lambda found: found[["tp", "fp", "fn", "tn"]]),
        "gaps": lambda found: found.loc[["precision", "recall"], ["gap", "ratio"]],
        "slices": lambda found: found.loc[[0], ["slice", "rows", "value"]],
    }
    calls = {name: call for name, call in inspect.getmembers(cl.Evaluation, inspect.isfunction) if name[0] != "_"}
    assert set(compared) == {name for name, call in calls.items() if "threshold" in inspect.signature(call).parameters}
    for name, part in compared.items():
        more = {"rows": {"predicted": "it's fraud"}, "slices": {"by": "shop"}}.get(name, {})
        with warnings.catch_warnings(action="ignore", category=cl.CutlineWarning):
            assert_frame_equal(
                *(part(getattr(one, name)(threshold=threshold, **more)) for one in (ev, exact)), obj=name
            )


def test_a_projection_keeps_the_default_threshold_also_when_it_is_counted_again(lazily):
    frame = fraud().assign(**{SCORE: lambda rows: 10 * rows[SCORE]})
    ev, _ = of_fraud(frame, lazily(frame))
    projected = ev.at_prevalence(0.001)
    assert projected.threshold == projected.at(goal=cl.Goal(costs={"fn": AMOUNT})).threshold == ev.threshold
    assert projected.best().threshold > ev.threshold


def test_later_goals_and_projections_are_exact(lazily):
    frame, goal = fraud(), cl.Goal(costs={"fp": 2, "fn": AMOUNT})
    ev, exact = (one.at_prevalence(0.3).at(0.0234567, goal) for one in of_fraud(frame, lazily(frame)))
    assert_series_equal(ev.metrics().drop(OF_CURVE[:4]), exact.metrics().drop(OF_CURVE[:4]))
    assert ev.calibration().brier == pytest.approx(exact.calibration().brier)
    ours, theirs = (one.intervals()[["low", "high"]] for one in (ev, exact))
    assert_frame_equal(ours.loc[["recall", "amount_caught"]], theirs.loc[["recall", "amount_caught"]])
    assert np.ptp(ours.loc["cost"]) == pytest.approx(np.ptp(theirs.loc["cost"]), rel=0.1)
