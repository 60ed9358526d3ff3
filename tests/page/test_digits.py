"""Thresholds that people type are stops, and one that was chosen is shown with the fewest digits."""

import json
import re
from decimal import ROUND_CEILING, ROUND_FLOOR, Context, Decimal
from itertools import pairwise

import numpy as np
import pytest

import cutline as cl
from cutline.api.subjects import unwrap_subject
from cutline.page.options import Options
from cutline.page.slider.privacy import with_private_threshold
from cutline.page.summary import summary
from cutline.panels.comparison.models import static_table
from cutline.render.builder import MIME_TYPE, describe


def subject_of(ev, **options):
    return describe(unwrap_subject(ev), Options(**options))


def shown(subject):
    """The number that the page shows for each stop."""
    tally = subject["tally"]
    return {stop: short or stop for stop, short in zip(tally["thresholds"], tally["shortest"], strict=True)}


def opening(ev):
    return subject_of(ev, summary=True, only=("matrix",))["summary"]["lines"][0]


@pytest.fixture(scope="module")
def prices():
    random = np.random.default_rng(0)
    actual = random.lognormal(12, 1.2, 20_000)
    return actual, actual * random.lognormal(0, 0.3, len(actual))


def test_tolerances_of_one_or_two_digits_are_stops(prices):
    actual, predicted = prices
    stops = subject_of(cl.evaluate(actual, predicted=predicted))["tally"]["thresholds"]
    assert {digits * 10**power for digits in range(10, 100) for power in range(5)} <= set(stops)


@pytest.mark.parametrize(("scale", "typed"), [(1, [0.0035, 0.07, 0.99]), (1e-6, [3.5e-9, 7e-8]), (-300, [-0.25, -17])])
def test_thresholds_of_one_or_two_digits_are_stops(scale, typed):
    random = np.random.default_rng(0)
    score = random.random(10_000)
    ev = cl.evaluate(random.random(len(score)) < score, abs(scale) * score + min(scale, 0))
    assert set(typed) <= set(subject_of(ev)["tally"]["thresholds"])


@pytest.mark.parametrize("scale", [1, -40, 1e-25, 1e12])
def test_a_score_is_shown_with_the_fewest_digits_that_flag_the_same_rows(scale):
    score = np.sort(scale * np.random.default_rng(0).random(200))
    page = shown(subject_of(cl.evaluate(np.arange(200) >= 100, score)))
    for below, value in pairwise(score):
        floors = (float(Context(digits, ROUND_FLOOR).create_decimal(Decimal(value))) for digits in range(1, 17))
        assert page[value] == next(floor for floor in floors if floor > below)


def test_a_tolerance_is_rounded_up_so_that_it_holds_the_same_rows(prices):
    actual, predicted = prices
    errors, subject = np.sort(abs(predicted - actual)), subject_of(cl.evaluate(actual, predicted=predicted))
    value = subject["slider"]["jumps"][1]["threshold"]
    assert value == pytest.approx(errors[17_999])  # 90% of the rows.
    ceilings = (float(Context(digits, ROUND_CEILING).create_decimal(Decimal(value))) for digits in range(1, 17))
    expected = next(ceiling for ceiling in ceilings if ceiling < errors[18_000])
    assert shown(subject)[value] == expected and expected in shown(subject)


@pytest.mark.parametrize(
    ("below", "chosen", "text"), [(15.04, 15.05, "15.05"), (0.3829, 0.38384217, "0.383"), (0.2, 0.35, "0.35")]
)
def test_the_summary_shortens_a_chosen_threshold_without_changing_a_count(below, chosen, text):
    ev = cl.evaluate([0, 0, 1, 1], [0.1, below, chosen, 2 * chosen])
    assert ev.best().threshold == chosen
    assert opening(ev.at(ev.best())).startswith(f"At a threshold of {text}, ")


def test_a_typed_threshold_is_shown_as_it_was_typed():
    ev = cl.evaluate([0, 1], [0.1, 0.9], threshold=0.43215)
    assert opening(ev).startswith("At a threshold of 0.43215, ")
    assert shown(subject_of(ev))[0.43215] == 0.43215


def test_each_labels_threshold_is_shortened_by_its_own_scores():
    ev = cl.evaluate(np.array([[0, 0], [1, 1], [1, 0]]), [[0.1, 0.4561], [0.34567, 0.45678], [0.9, 0.2]])
    (best,) = subject_of(ev)["slider"]["counted"]
    assert (best["each"], best["shortest"]) == ([0.34567, 0.45678], [0.3, 0.4567])


def test_a_page_without_rows_does_not_mark_the_stops_that_are_scores():
    score = 1000 + np.arange(100)
    assert not any(subject_of(cl.evaluate(score % 2, score), rows=0, private=True)["tally"]["shortest"])


def test_a_precision_that_no_threshold_reaches_has_its_nearest_miss():
    # The most confident row is wrong and the next nine are right, so 9 of 10 is the best that can be had.
    actual, confidence = [*"b", *"a" * 9, *"cc"], np.linspace(0.95, 0.4, 12)
    budgets = subject_of(cl.evaluate(actual, confidence, predicted=["a"] * 12))["slider"]["budgets"]
    assert [(one["share"], one["threshold"], one.get("missed", False)) for one in budgets[1:]] == [
        (0.9, confidence[9], False),
        *((share, confidence[9], True) for share in (0.95, 0.99, 0.999)),
    ]


def test_a_page_without_rows_never_shortens_a_threshold_to_a_score():
    ev = cl.evaluate([0, 0, 1, 1], [-3, 0.412, 0.413, 7])
    page = json.loads(cl.show(ev, rows=0)._repr_mimebundle_()[MIME_TYPE])["subject"]
    assert shown(page)[0.4125] == 0.4125
    moved, private = with_private_threshold(unwrap_subject(ev)), Options(rows=0, private=True)
    assert summary(moved, private)["lines"][0].startswith("At a threshold of 0.4125, ")
    chosen = ev.at(moved.explicit_threshold)
    models = static_table(unwrap_subject(cl.compare({"a": chosen, "b": chosen})), private)
    assert [row[1] for row in models.rows] == ["0.4125", "0.4125"]


def test_a_page_without_rows_never_shortens_a_labels_threshold_to_a_score():
    ev = cl.evaluate(np.array([[0, 0], [1, 1], [1, 0]]), [[0.412, 0.1], [0.413, 0.9], [0.9, 0.2]])
    (best,) = subject_of(ev, rows=0, private=True)["slider"]["counted"]
    assert (best["each"][0], best["shortest"][0]) == (0.4125, 0)


def texts_in_report(subjects, tmp_path):
    """The threshold in each summary, and in each table of models, of a report without its scripts."""
    html = cl.report(subjects, tmp_path / "report.html").read_text()
    return re.findall(r'(?:<p>At a threshold of |<p>Threshold: |<th scope="row">chosen</th><td>)([\d.]*\d)', html)


CHOSEN_ON = cl.evaluate([0, 0, 1, 1], [0.1, 0.4661, 0.46789123456, 0.9])


@pytest.mark.parametrize(("below", "text"), [(0.2, "0.467"), (0.4672, "0.4678")])
def test_a_chosen_threshold_is_no_shorter_on_other_rows(below, text):
    """On the other rows alone, 0.5 would give the same counts."""
    other = cl.evaluate([0, 1], [below, 0.8], threshold=CHOSEN_ON.best())
    assert opening(other).startswith(f"At a threshold of {text}, ")
    for ev in (CHOSEN_ON, other):
        assert ev.matrix(float(text)).counts.equals(ev.matrix(0.46789123456).counts)


def test_a_computed_threshold_from_unknown_rows_keeps_its_digits():
    other = cl.evaluate([0, 1], [0.2, 0.8], threshold=0.46789123456)
    assert opening(other).startswith("At a threshold of 0.46789123456, ")


def test_each_groups_threshold_is_no_shorter_on_other_rows():
    groups = ["a", "a", "b", "b"]
    point = cl.evaluate([0, 1, 0, 1], [0.4661, 0.46789, 0.21, 0.23456], group=groups).best(each="group")
    other = cl.evaluate([0, 1, 0, 1], [0.1, 0.9, 0.1, 0.9], group=groups, threshold=point)
    assert subject_of(other)["slider"]["counted"][0]["shortest"] == [0.467, 0.23]


def test_a_report_has_one_text_for_a_threshold_that_its_pages_share(tmp_path):
    comparison = cl.compare({"chosen": CHOSEN_ON, "fixed": CHOSEN_ON.at(0.9)})
    other = cl.evaluate([0, 1], [0.4672, 0.8], threshold=CHOSEN_ON.best())
    assert texts_in_report([comparison, other], tmp_path) == ["0.4678"] * 3


def test_a_comparison_prints_its_thresholds_in_full():
    assert "0.46789123456 " in repr(cl.compare({"chosen": CHOSEN_ON, "fixed": CHOSEN_ON.at(0.9)}))
