"""Every engine against pandas. All of Spark's tests stand here, so that only one JVM starts."""

import os
import sys
from decimal import Decimal

import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

import cutline as cl
from cutline.api.evaluation import unwrap
from cutline.api.subjects import unwrap_subject
from cutline.page.options import Options
from cutline.render.builder import page

from . import slice_samples
from .samples import AMOUNT, GROUP, OF_CURVE, SCORE, WEIGHT, assert_same, both, fraud, of_fraud, pets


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


@pytest.mark.parametrize("engine", ["duckdb", "polars", "spark"])
def test_every_engine_gives_the_counts_of_pandas(engine, opened):
    frame, goal = fraud(gaps=True), cl.Goal(at_least={"recall": 0.6}, costs={"fp": 2, "fn": AMOUNT})
    ev, exact = of_fraud(frame, opened(engine, frame), weight=WEIGHT, group=GROUP, goal=goal, missing="drop")
    assert ev.dropped == exact.dropped == 13
    assert unwrap(ev).facts()[:3] == unwrap(exact).facts()
    edges = unwrap(ev).rows.bins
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
    ours, theirs = (page(unwrap_subject(one), Options(rows=5))["subject"] for one in (ev, exact))
    assert sorted(ours["rows"]["score"]) == sorted(theirs["rows"]["score"])
    assert ours["views"] == theirs["views"]


@pytest.mark.parametrize("engine", ["duckdb", "polars", "spark"])
def test_every_engine_counts_crossed_groups_and_periods(engine, opened):
    frame = pets().iloc[:600].reset_index(drop=True)
    frame["size"] = pd.array([[1, 20, None][n % 3] for n in frame.index], "Int64")
    frame["noon"] = pd.Timestamp("2024-01-25 12:00") + pd.to_timedelta(frame.index % 40, "D")
    frame["text"] = frame["noon"].dt.strftime("%d/%m/%Y %H:%M")
    table = opened(engine, frame.astype({"noon": "datetime64[us]"}))
    for time in ("noon", "text"):
        ev, exact = both(frame, table, "pet", "sure", predicted="guess", group=["site", "size"], time=time)
        assert ev.by_time(period="month")["rows"].tolist() == [7 * 15, 29 * 15, 4 * 15]
    assert_frame_equal(ev.by_group(), exact.by_group())
    assert ev.by_group(by="size")["rows"].to_dict() == {1: 200, 20: 200, "(missing)": 200}


def test_spark_counts_its_own_vectors_and_keeps_its_types(spark):
    from pyspark.ml.linalg import Vectors

    big, midnight = 1234567890123456789, pd.Timestamp("2024-01-01", tz="Europe/Paris")
    vectors = [Vectors.dense(0.8, 0.2), Vectors.sparse(2, {1: 1.0}), Vectors.dense(0.3, 0.7), None, None]
    rows = [
        (label, vector, Decimal(big + n % 2), midnight.to_pydatetime(), [float(n), 1.0])
        for n, (label, vector) in enumerate(zip([0.0, 1.0, 0.0, 1.0, -100.0], vectors, strict=True))
    ]
    table = spark.createDataFrame(rows, ["label", "probability", "id", "day", "embedding"])
    table = table.withColumn("id", table["id"].cast("decimal(38,0)")).coalesce(1).cache()
    spark.conf.set("spark.sql.session.timeZone", "Europe/Paris")
    try:
        ev = cl.evaluate("label", "probability", data=table, group="id", fold="day", ignore=-100, missing="drop")
        (mistake,) = ev.mistakes().to_dict("records")
    finally:
        spark.conf.unset("spark.sql.session.timeZone")
    assert ev.matrix().counts.to_numpy().tolist() == [[1, 0], [1, 1]] and ev.dropped == 2
    assert ev.by_group().index.tolist() == [big, big + 1]
    assert str(ev.by_fold().index[0]) == str(mistake["day"]) == str(midnight)
    assert (mistake["id"], mistake["embedding"], mistake["probability"]["values"]) == (big, [2, 1], [0.3, 0.7])

    answers = cl.evaluate("id", predicted="id", data=table, ignore=big, labels=[big, big + 1], unknown="no_answer")
    assert answers.dropped == 3 and len(answers.rows(big + 1, big + 1)) == 2


def test_spark_finds_slices_in_a_sample_and_counts_them_in_all_rows(opened, monkeypatch):
    slice_samples.check_sampled_slices(opened("spark", slice_samples.DATA), monkeypatch)
