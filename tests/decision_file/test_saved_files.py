"""Decision files of version 1, which every later release must read. They are never written again."""

import datetime
from pathlib import Path

import duckdb
import numpy as np
import pandas as pd
import pytest

import cutline as cl

FOLDER = Path(__file__).parents[1] / "saved" / "decisions_1"
ROWS = pd.DataFrame(
    {
        "status": ["fraud", "ok", "fraud", "ok", "fraud", "ok"],
        "p": [0.9, 0.1, 0.7, 0.6, 0.4, 0.2],
        "amount": [10, 20, 30, 40, 50, 60],
        "region": ["north", "north", "north", "south", "south", "south"],
    }
)
BINARY = {"actual": "status", "score": "p", "data": ROWS, "group": "region"}
LOGITS = [[3.0, 0, 0], [0, 3, 0], [0, 0, 1], [1, 0, 0]]  # The top probabilities are 0.91, 0.91, 0.58 and 0.58.
NONE = cl.NO_ANSWER
NUMBERS = np.arange(60)
SAMPLED = {
    "actual": NUMBERS % 5 < NUMBERS / 12,
    "score": NUMBERS / 10 - 3,
    "weight": 1 + NUMBERS % 2,
    "cluster": NUMBERS % 30,
    "group": {"member": NUMBERS % 2, "region": np.where(NUMBERS % 3, "north", None)},
}
# For each file: its rows, threshold and goal, one metric, and its predictions.
SAVED = {
    "single": (
        BINARY,
        0.4,
        cl.Goal({"recall": 0.9}, costs={"fp": 1, "fn": "amount"}),
        ("precision", 3 / 4),
        ["fraud", "ok", "fraud", "fraud", "fraud", "ok"],
    ),
    "zone": (
        {"actual": [True, False, True], "score": [[-1.0, 2.0], [3.0, 0.0], [0.5, 0.5]]},
        (-1.0, 1.0),
        cl.Goal(costs={"fn": 9, (True, NONE): 2}, beta=2),
        ("cost", 2),
        [True, False, NONE],
    ),
    "per_group": (
        BINARY,
        {"north": 0.7, "south": 0.3},
        cl.Goal({"recall": 0.2}, {"flagged": 0.9}, confidence=0.9, max_gap={"recall": 0.5}, each="group"),
        ("flagged", 4 / 6),
        ["fraud", "ok", "fraud", "fraud", "fraud", "ok"],
    ),
    "per_class": (
        {"actual": [0, 1, 2, 2], "score": LOGITS},
        {"cat": 0.8, "dog": 0.5, "fox": 0.5},
        None,
        ("coverage", 3 / 4),
        ["cat", "dog", "fox", NONE],
    ),
    "per_label": (
        {"actual": [{"dog"}, {"dog", "sea"}], "score": [[0.4, 0.6], [0.2, 0.9]]},
        {"dog": 0.3, "sea": 0.8},
        None,
        ("recall_micro", 2 / 3),
        [[True, False], [False, True]],
    ),
    "none": ({"actual": list("abc"), "predicted": list("abb")}, None, None, ("accuracy", 2 / 3), None),
    "tolerance": ({"actual": [1.5, 2.5], "predicted": [1.0, 4.0]}, 1.0, None, ("within_tolerance", 1 / 2), None),
}


@pytest.mark.parametrize("name", SAVED)
def test_a_file_of_version_1_opens_whole(name):
    rows, threshold, goal, (metric, value), predicted = SAVED[name]
    decision = cl.load_decision(FOLDER / f"{name}.json")
    assert (decision.threshold, decision.goal, decision.date) == (threshold, goal, datetime.date(2026, 12, 31))
    ev = cl.evaluate(**rows, decision=decision)
    assert decision.metrics[metric] == ev.metrics()[metric] == value
    assert decision.metrics.to_dict() == pytest.approx(ev.metrics()[decision.metrics.index].to_dict(), nan_ok=True)
    assert "the very rows that the decision" in repr(ev)  # The fingerprint is computed as it was then.
    if predicted is not None:
        found = decision.predict(ROWS["p"], ROWS["region"]) if rows is BINARY else decision.predict(rows["score"])
        assert getattr(found, "values", found).tolist() == predicted


def test_a_file_of_version_1_keeps_how_its_rows_were_counted():
    decision = cl.load_decision(FOLDER / "sampled.json")
    assert decision.threshold == {(0, "north"): -1, (0, "(missing)"): 0, (1, "north"): 1, (1, "(missing)"): 2}
    assert decision.predict([-0.5, -0.5], {"region": ["north", None], "member": [0, 0]}).tolist() == [True, False]
    ev = cl.evaluate(**SAMPLED, decision=decision)
    assert "projected to 10%" in repr(ev) and "the very rows that the decision" in repr(ev)
    assert decision.metrics.to_dict() == pytest.approx(ev.metrics()[decision.metrics.index].to_dict())
    for changed in ({"weight": None}, {"cluster": None}, {"score": NUMBERS / 60}):
        with pytest.raises(cl.InputError, match="was made on"):
            cl.evaluate(**SAMPLED | changed, decision=decision)


def test_a_file_of_version_1_recognises_its_lazy_table():
    ev = cl.evaluate("status", "p", data=duckdb.from_df(ROWS), decision=FOLDER / "lazy.json")
    assert "the very rows that the decision" in repr(ev)
