"""Every engine against pandas. All of Spark's tests stand here, so that only one JVM starts."""

import os
import sys

import pytest
from pandas.testing import assert_frame_equal

import cutline as cl
from cutline.views.options import Options
from cutline.views.page import page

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
