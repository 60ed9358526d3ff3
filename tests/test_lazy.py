"""Lazy tables against the same rows in memory, and against scikit-learn."""

import inspect
import json
import os
import re
import sys
import warnings

import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pytest
from pandas.testing import assert_frame_equal, assert_series_equal
from sklearn.metrics import roc_auc_score

import cutline as cl
from cutline.cli import main
from cutline.counts import binned, samples
from cutline.inputs import large, lazy, survey
from cutline.views.options import Options
from cutline.views.page import page

LABEL, SCORE, WEIGHT, GROUP, AMOUNT = "is.fraud", 'the "score"', "row `weight`", "it's a.region", "^amount.*$"
ROWS = 30_000
OF_CURVE = ["roc_auc", "average_precision", "eer", "peak_f1", "roc_auc_macro", "roc_auc_weighted"]


@pytest.fixture(scope="module")
def spark():
    from pyspark.sql import SparkSession

    os.environ.setdefault("SPARK_LOCAL_IP", "127.0.0.1")
    os.environ.setdefault("PYSPARK_PYTHON", sys.executable)
    builder = SparkSession.builder.master(os.environ.get("CUTLINE_SPARK_MASTER", "local[2]"))
    quick = {  # For short queries on small tables, planning and compiling cost more than they save.
        "spark.ui.enabled": False,
        "spark.ui.showConsoleProgress": False,
        "spark.sql.shuffle.partitions": 2,
        "spark.sql.adaptive.enabled": False,
        "spark.sql.codegen.wholeStage": False,
        "spark.driver.extraJavaOptions": "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC",
    }
    session = builder.config(map=quick).getOrCreate()
    yield session
    session.stop()


@pytest.fixture
def opened(request, tmp_path):
    def open_in(engine, frame):
        path = str(tmp_path / f"{len(list(tmp_path.iterdir()))}.parquet")
        frame.to_parquet(path)
        if engine == "spark":
            return request.getfixturevalue("spark").read.parquet(path)
        return duckdb.connect().read_parquet(path) if engine == "duckdb" else pl.scan_parquet(path)

    return open_in


@pytest.fixture(params=["duckdb", "polars"])
def lazily(request, opened):
    return lambda frame: opened(request.param, frame)


@pytest.fixture
def fetched(monkeypatch):
    """The number of rows that each pass over the table brought back."""
    sizes = []

    def fetch(frame, doing):
        found = lazy.fetch(frame, doing)
        sizes.extend([len(found)] * (doing != "reading the first rows"))
        return found

    for module in (survey, binned, samples):
        monkeypatch.setattr(module, "fetch", fetch)
    return sizes


def fraud(rows=ROWS, gaps=False):
    """Scores crowd toward 0, and a third of them are ties."""
    random = np.random.default_rng(0)
    positive = random.random(rows) < 0.1
    score = 1 / (1 + np.exp(-random.normal(3 * positive - 4, 2)))
    frame = pd.DataFrame(
        {
            LABEL: np.where(positive, "it's fraud", "ok"),
            SCORE: np.where(random.random(rows) < 1 / 3, score.round(2), score),
            WEIGHT: random.integers(0, 4, rows) / 2,
            GROUP: pd.array(random.integers(1, 4, rows), "Int64"),
            AMOUNT: random.lognormal(3, 1, rows),
            "id": np.arange(rows),
        }
    )
    if gaps:
        frame.loc[:4, LABEL] = frame.loc[3:9, SCORE] = frame.loc[20:21, GROUP] = None
        frame.loc[30, SCORE] = np.inf
    return frame


def pets(rows=ROWS):
    random = np.random.default_rng(1)
    names, actual = np.array(["pet/cat", "pet/dog", "wild/fox"]), random.integers(0, 3, rows)
    logits = random.normal(size=(rows, 3)) + 1.5 * np.eye(3)[actual]
    frame = pd.DataFrame(np.exp(logits) / np.exp(logits).sum(axis=1, keepdims=True), columns=names)
    frame.iloc[:100] = [0.4, 0.4, 0.2]
    guess = names[np.where(random.random(rows) < 0.7, actual, random.integers(0, 3, rows))]
    return frame.assign(pet=names[actual], guess=guess, sure=random.random(rows), site=random.integers(0, 2, rows))


def both(frame, table, *columns, **options):
    return (cl.evaluate(*columns, data=data, **options) for data in (table, frame))


def of_fraud(frame, table, **options):
    return both(frame, table, LABEL, SCORE, positive="it's fraud", **options)


def assert_same(ev, exact, threshold=None):
    assert_frame_equal(ev.matrix(threshold).counts, exact.matrix(threshold).counts)
    ours, theirs = ev.metrics(threshold), exact.metrics(threshold)
    assert_series_equal(*(one.drop(OF_CURVE, errors="ignore") for one in (ours, theirs)), rtol=1e-9)
    for name in ours.index[ours.index.str.startswith("roc_auc")]:
        assert abs(ours[name] - theirs[name]) <= ev.auc_error + 1e-12 <= 1e-4


@pytest.mark.parametrize("engine", ["duckdb", "polars", "spark"])
def test_every_engine_gives_the_counts_of_pandas(engine, opened):
    frame, goal = fraud(gaps=True), cl.Goal(at_least={"recall": 0.6}, costs={"fp": 2, "fn": AMOUNT})
    ev, exact = of_fraud(frame, opened(engine, frame), weight=WEIGHT, group=GROUP, goal=goal, missing="drop")
    assert ev.dropped == exact.dropped == 13
    assert ev._facts()[:3] == exact._facts()
    edges = ev._rows.bins
    inside = float(edges.highs[edges.mixed][len(edges.highs[edges.mixed]) // 2])
    for threshold in (None, 0.29, 0.07, inside, (0.01, inside)):
        assert_same(ev, exact, threshold)
    assert_frame_equal(*(one.by_group(inside).drop(columns=OF_CURVE[:4]) for one in (ev, exact)))
    curve = ev.curve().set_index("threshold")[["tp", "fp", "fn", "tn"]]
    assert_frame_equal(curve.iloc[:-1], exact.curve().set_index("threshold").loc[curve.index[:-1], curve.columns])
    assert curve.iloc[-1][["tp", "fp"]].tolist() == [0, 0]
    assert sorted(ev.mistakes()["id"]) == sorted(exact.mistakes()["id"])
    ours, theirs = (one.rows("ok", "it's fraud") for one in (ev, exact))
    assert list(ours.columns) == list(frame.columns) and sorted(ours["id"]) == sorted(theirs["id"])
    assert ours[SCORE].tolist() == theirs[SCORE].tolist()
    assert_frame_equal(ev.calibration().bins, exact.calibration().bins)
    assert ev.calibration().log_loss == pytest.approx(exact.calibration().log_loss)


@pytest.mark.parametrize("engine", ["duckdb", "polars", "spark"])
def test_every_engine_counts_several_classes(engine, opened):
    frame = pets()
    ev, exact = both(frame, opened(engine, frame), "pet", ["wild/fox", "pet/cat", "pet/dog"], group="site")
    assert_same(ev, exact)
    assert_same(ev, exact, 0.6123456)
    assert_same(ev.one_vs_rest("pet/dog"), exact.one_vs_rest("pet/dog"))
    assert_frame_equal(ev.by_group(), exact.by_group(), atol=1e-4)
    assert ev.calibration().brier == pytest.approx(exact.calibration().brier)
    ours, theirs = (page(one, Options(rows=5))["subject"] for one in (ev, exact))
    assert sorted(ours["rows"]["score"]) == sorted(theirs["rows"]["score"])
    assert ours["views"] == theirs["views"]


def test_the_rows_fetched_do_not_grow_with_the_table(fetched):
    totals = []
    for rows in (400_000, 4_000_000):
        table = duckdb.sql(f"SELECT i % 10 = 0 AS y, (hash(i) % 999983) / 999983 AS p FROM range({rows}) AS t(i)")
        fetched.clear()
        with pytest.warns(cl.CutlineWarning, match="below chance"):
            ev = cl.evaluate("y", "p", data=table.project("y, CASE WHEN y THEN p * p ELSE p END AS p"))
        page(ev, Options())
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
    inside = ev._rows.bins.highs[ev._rows.bins.mixed][0]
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
    subject = page(ev, Options(rows=0))["subject"]
    stops, tp = np.array(subject["tally"]["thresholds"]), subject["tally"]["fields"]["tp"]
    assert tp == (y.sum() - np.sort(frame["s"][y]).searchsorted(stops)).tolist()
    assert not subject["slider"]["complete"]
    assert ev.auc_error <= float(re.fullmatch("ROC AUC within (.*) of exact", subject["facts"][-1])[1]) <= 1e-4


def test_many_groups_leave_the_whole_auc_within_its_bound(lazily, monkeypatch, fetched):
    monkeypatch.setattr(binned, "MOST_FETCHED", 10_000)  # As if the table had millions of rows.
    frame = fraud().assign(shop=np.arange(ROWS) % 50)
    ev, exact = of_fraud(frame, lazily(frame), group="shop")
    passes = len(fetched)
    assert passes > 2 and fetched[1] < 10_000
    inside = float(ev._rows.bins.highs[ev._rows.bins.mixed][3])
    for derive in (lambda one: one, lambda one: one.at(inside), lambda one: one.at_prevalence(0.4)):
        ours, theirs = derive(ev), derive(exact)
        assert abs(ours.metrics()["roc_auc"] - theirs.metrics()["roc_auc"]) <= ours.auc_error <= 1e-4
        assert ours.metrics()["average_precision"] == pytest.approx(theirs.metrics()["average_precision"], abs=1e-3)
    assert len(fetched) == passes + 1
    stated = float(re.search(r"\((.*) in a group\)", ev._facts()[-1])[1])
    assert 1e-4 < (ev.by_group()["roc_auc"] - exact.by_group()["roc_auc"]).abs().max() <= stated
    frame = pets().assign(shop=np.arange(ROWS) % 50)
    assert_same(*both(frame, lazily(frame), "pet", ["pet/cat", "pet/dog", "wild/fox"], group="shop"))


def test_a_page_holds_true_counts_and_the_most_confident_rows(lazily):
    frame = fraud()
    ev, exact = of_fraud(frame, lazily(frame), group=GROUP)
    ours, theirs = (page(one, Options(columns=(AMOUNT,), rows=20))["subject"] for one in (ev, exact))
    assert not ours["weighted"] and ours["facts"][0] == "30,000 rows"
    assert [one["rows"] for one in ours["groups"]] == frame[GROUP].value_counts().sort_index().tolist()
    assert sorted(ours["rows"]["score"]) == sorted(theirs["rows"]["score"])
    assert ours["slider"]["axis"] == theirs["slider"]["axis"]
    assert 0.07 in ours["tally"]["thresholds"] and "best of the bins" in repr(ev.best()) and ev.curve().attrs["binned"]


def test_few_distinct_scores_lose_nothing(lazily):
    frame = fraud().round({SCORE: 3})
    ev, exact = of_fraud(frame, lazily(frame))
    assert_frame_equal(ev.curve(), exact.curve())
    assert_series_equal(ev.metrics(), exact.metrics())
    assert ev.auc_error == 0 and "bins" not in repr(ev.best()) and page(ev, Options())["subject"]["slider"]["complete"]


def test_the_widget_counts_between_stops_and_fetches_rows(lazily):
    frame = fraud()
    ev, exact = of_fraud(frame, lazily(frame))
    w, sent = cl.explore(ev), []
    w.threshold = inside = float(ev._rows.bins.highs[ev._rows.bins.mixed][-1])
    assert w._extra["fields"]["fp"] == exact.matrix(inside).fp
    w.send = sent.append
    w._answer(None, {"kind": "rows", "id": 1, "threshold": inside, "cell": [0, 1], "count": 7}, [])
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
    assert page(ev, Options())["subject"]["facts"][0] == exact._facts()[0]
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
    ev, exact = of_fraud(frame, duckdb.from_df(frame), group=GROUP, fold=GROUP, goal=cl.Goal({"recall": 0.5}))
    assert ev._rows.bins.countable(0.0123456) != 0.0123456
    compared = {
        "at": lambda found: found.matrix().counts,
        "matrix": lambda found: found.counts,
        "metrics": lambda found: found[["precision", "recall"]].to_frame(),
        "intervals": lambda found: found.loc[["precision", "recall"]],
        "check": lambda found: found.table,
        "confusions": lambda found: found,
        **dict.fromkeys(["rows", "mistakes"], lambda found: found[[SCORE]].head(50).reset_index(drop=True)),
        **dict.fromkeys(["per_class", "by_group", "by_fold"], lambda found: found[["tp", "fp", "fn", "tn"]]),
    }
    calls = {name: call for name, call in inspect.getmembers(cl.Evaluation, inspect.isfunction) if name[0] != "_"}
    assert set(compared) == {name for name, call in calls.items() if "threshold" in inspect.signature(call).parameters}
    for name, part in compared.items():
        cell = {"predicted": "it's fraud"} if name == "rows" else {}
        with warnings.catch_warnings(action="ignore", category=cl.CutlineWarning):
            assert_frame_equal(
                *(part(getattr(one, name)(threshold=threshold, **cell)) for one in (ev, exact)), obj=name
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


@pytest.mark.parametrize(
    ("change", "options", "message"),
    [
        ({"p": [0.1, None, np.nan]}, {}, r"score: a row of column 'p' is missing \(2 such rows\).*missing=\"drop\""),
        ({"p": [0.1, 0.2, -np.inf]}, {}, "score: a row of column 'p' is -inf"),
        ({"y": [0, None, 1]}, {}, r"actual: a row of column 'y' is missing \(1 such row\)"),
        ({"y": ["a", "b", "b"]}, {}, "positive: say which of 'a', 'b'"),
        ({"y": [0, 2, 2]}, {"labels": [0, 1]}, r"is 2 \(2 such rows\), which is not among labels"),
        ({"w": [1, -2, 0]}, {"weight": "w"}, "is -2 .*cannot be negative"),
        ({"w": [0, 0, 0]}, {"weight": "w"}, "every row has a gap or a weight of 0"),
        ({"p": ["0.1", "high", "0.3"]}, {}, "data: .* failed while checking the rows"),
        ({}, {"group": "region"}, "group: there is no column 'region'"),
        ({}, {"weight": [1, 1, 1]}, "weight: got a list. With a lazy table, pass a column's name"),
        ({"y": [0.5, 1.5, 2]}, {}, "holds fractions.*regression needs the rows.*Collect"),
        ({"y": [["a"], [], ["b"]]}, {}, "multi-label task needs the rows.*Collect"),
    ],
)
def test_bad_input_is_refused_as_in_memory(change, options, message, lazily):
    frame = pd.DataFrame({"y": [0, 1, 1], "p": [0.1, 0.7, 0.9]} | change)
    with pytest.raises(cl.InputError, match=message):
        cl.evaluate("y", "p", data=lazily(frame), **options)


def test_an_empty_table_is_refused(lazily):
    with pytest.raises(cl.InputError, match="there are no rows"):
        cl.evaluate("id", SCORE, data=lazily(fraud().head(0)))


def test_what_needs_the_rows_says_so(lazily):
    frame = fraud()
    ev, exact = of_fraud(frame, lazily(frame))
    models = cl.compare({"a": ev, "b": exact})
    assert page(models, Options())["subject"]["views"]
    with pytest.raises(cl.InputError, match="collect its rows"):
        models.test("a", "b")
    with pytest.warns(cl.CutlineWarning, match=f"first 10,000 of {exact.matrix().tn:,} rows"):
        assert ev.rows("ok", "ok")[SCORE].tolist() == exact.rows("ok", "ok")[SCORE].head(10_000).tolist()
    classes = cl.evaluate("pet", ["pet/cat", "pet/dog", "wild/fox"], data=lazily(pets()), hierarchy="/")
    assert classes.intervals().loc["roc_auc_macro", "method"] == "none: it needs the rows themselves"
    with pytest.raises(cl.InputError, match=r"at_level: .* needs the rows"):
        classes.at_level(1)


def test_a_table_that_changes_is_refused():
    engine = duckdb.connect()
    engine.execute("CREATE TABLE t AS SELECT i > 4 AS y, i / 10 AS p FROM range(10) AS t(i)")
    ev = cl.evaluate("y", "p", data=engine.table("t"))
    engine.execute("DELETE FROM t WHERE p = 0")
    with pytest.raises(cl.InputError, match="has changed"):
        ev.calibration()


def printed(capsys, *arguments):
    status = main(["metrics", *map(str, arguments), "--actual", "Label", "--score", "p", "--positive", "1", "--json"])
    out, errors = capsys.readouterr()
    return json.loads(out) if status == 0 else None, errors


@pytest.mark.parametrize("name", ["it's [1].csv", "it's [1].parquet", "part-*.parquet"])
def test_the_command_counts_large_files_and_patterns_where_they_lie(name, tmp_path, capsys, monkeypatch, fetched):
    frame = fraud().assign(label=lambda rows: (rows[LABEL] != "ok") * 1, p=lambda rows: rows[SCORE])
    frame.to_csv(tmp_path / "it's [1].csv", index=False)
    frame.to_parquet(tmp_path / "it's [1].parquet")
    frame[:100].to_parquet(tmp_path / "part-1.parquet")
    frame.iloc[100:, ::-1].to_parquet(tmp_path / "part-2.parquet")
    monkeypatch.setattr(large, "LARGE", 1_000)
    found, _ = printed(capsys, tmp_path / name, "--threshold", 0.0123456)
    assert found["recall"] == (frame["p"][frame["label"] == 1] >= 0.0123456).mean()
    assert found["roc_auc"] == pytest.approx(roc_auc_score(frame["label"], frame["p"]), abs=1e-4)
    assert len(fetched) == 2


@pytest.mark.parametrize("last", ["1,90%", "1,0.9,extra"])
def test_a_large_file_that_turns_out_irregular_is_read_as_a_small_one_is(last, tmp_path, capsys, monkeypatch):
    (path := tmp_path / "late.csv").write_text("label,p\n" + "0,0.125\n1,0.875\n" * 20_000 + last)
    _, expected = printed(capsys, path)
    monkeypatch.setattr(large, "LARGE", 1_000)
    found, errors = printed(capsys, path)
    assert found is None and "read into memory" in errors and errors.endswith(expected)


def test_a_pattern_that_matches_nothing_is_refused(tmp_path, capsys):
    assert "no file matches" in printed(capsys, tmp_path / "*.parquet")[1]
