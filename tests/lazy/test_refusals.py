"""What a lazy table cannot do, and bad input in one."""

import duckdb
import numpy as np
import pandas as pd
import pytest

import cutline as cl
from cutline.api.subjects import unwrap_subject
from cutline.page.options import Options
from cutline.render.builder import page

from .samples import SCORE, fraud, of_fraud, pets


@pytest.mark.parametrize(
    ("change", "options", "message"),
    [
        ({"p": [0.1, None, np.nan]}, {}, r"score: a row of column 'p' is missing \(2 such rows\).*missing=\"drop\""),
        ({"p": [0.1, 0.2, -np.inf]}, {}, "score: a row of column 'p' is -inf"),
        ({"y": [0, None, 1]}, {}, r"actual: a row of column 'y' is missing \(1 such row\)"),
        ({"y": ["a", "b", "b"]}, {}, "positive: the positive class is not known. Say which of 'a', 'b'"),
        ({"y": [0, 2, 2]}, {"labels": [0, 1]}, r"is 2 \(2 such rows\), which is not among labels"),
        ({"w": [1, -2, 0]}, {"weight": "w"}, "is -2 .*cannot be negative"),
        ({"w": [0, 0, 0]}, {"weight": "w"}, "every row is ignored, lacks a value or has a weight of 0"),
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
    assert page(unwrap_subject(models), Options())["subject"]["views"]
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
