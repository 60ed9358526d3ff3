"""A sum of weights is never given as if it were a number of rows."""

import cutline as cl
from cutline.api.evaluation import unwrap
from cutline.page.options import Options
from cutline.page.summary import summary
from cutline.render.builder import facts

ACTUAL, SCORE = [1, 1, 1, 0, 0], [0.9, 0.8, 0.2, 0.7, 0.1]


def opening(ev):
    return summary(unwrap(ev), Options())["lines"][0]


def test_weighted_counts_are_called_weighted():
    ev = cl.evaluate(ACTUAL, SCORE, weight=[2, 2, 2, 7, 7])
    assert facts(unwrap(ev), Options())[:2] == ["5 weighted rows", "30.0% actually 1 by weight"]
    assert "counts are sums of weights, 20 in all" in facts(unwrap(ev), Options())
    assert "catches 4 of the 6 weighted “1” rows" in opening(ev)
    assert "55.0% of all rows by weight" in opening(ev)


def test_a_projected_matrix_keeps_its_number_of_rows_and_has_weighted_counts():
    ev = cl.from_counts([[7, 4], [19, 70]], rows="actual", labels=[1, 0]).at_prevalence(0.07)
    assert facts(unwrap(ev), Options())[0] == "100 rows"
    assert "counts are sums of weights, 100 in all" in facts(unwrap(ev), Options())
    assert "weighted “1” rows" in opening(ev)


def test_several_classes_have_weighted_counts():
    text = opening(cl.evaluate(list("abc"), predicted=list("abb"), weight=[1.5, 2, 3]))
    assert "gets 3.50 of 6.50 weighted rows right" in text
    assert "(3 weighted rows)" in text


def test_counts_without_weights_are_rows():
    ev = cl.evaluate(ACTUAL, SCORE)
    assert "weight" not in " ".join([*facts(unwrap(ev), Options()), opening(ev)])
