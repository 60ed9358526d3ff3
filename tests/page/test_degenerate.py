"""Evaluations with one class, one row or no variation are reported without a warning from NumPy."""

import pytest

import cutline as cl

GOAL = cl.Goal(at_least={"recall": 0.5}, costs={"fp": 1, "fn": 3}, confidence=0.95)
CASES = {
    "no positives": ([0, 0], {"score": [0.9, 0.2]}),
    "no negatives": ([1, 1], {"score": [0.9, 0.2], "weight": [1, 3], "group": ["a", "b"], "goal": GOAL}),
    "one class of three": ([0, 0], {"score": [[0.8, 0.1, 0.1]] * 2, "labels": [0, 1, 2], "weight": [1, 2]}),
    "no labels": ([[0, 0], [0, 0]], {"score": [[0.1, 0.2], [0.3, 0.1]], "task": "multilabel"}),
    "one exact prediction": ([0.0], {"predicted": [0.0], "task": "regression"}),
}


@pytest.mark.filterwarnings("ignore::cutline.CutlineWarning", "error::RuntimeWarning")
@pytest.mark.parametrize("case", CASES)
def test_a_degenerate_evaluation_is_reported_without_a_numpy_warning(case, tmp_path):
    actual, options = CASES[case]
    ev = cl.evaluate(actual, **options)
    cl.report(ev, tmp_path / "report.html")
    table = ev.intervals()
    assert table["low"][table["value"].isna()].isna().all() and (tmp_path / "report.html").stat().st_size
