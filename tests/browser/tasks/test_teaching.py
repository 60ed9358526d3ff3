"""The playground against its closed form, and the Explain tab against arithmetic."""

import math
import re

import numpy as np
import pytest
from playwright.sync_api import expect
from scipy.integrate import quad
from scipy.special import logit
from scipy.stats import norm

import cutline as cl

PRESETS = {"A rare disease": (3, 0.01), "A spam filter": (4, 0.4), "A coin toss": (0, 0.5), "A perfect model": (8, 0.3)}
CELLS = [(actual, predicted) for actual in ("positive", "negative") for predicted in ("positive", "negative")]


@pytest.fixture(scope="module")
def turned():
    """A playground whose knobs were turned, by the message that its page sends."""
    w = cl.playground()
    w.threshold = 0.7
    w.set_state({"_knobs": {"separation": 1.5, "prevalence": 0.05}})
    return w


@pytest.fixture(scope="module")
def playground(keep_open, turned):
    shown = keep_open(turned)
    shown.first = knobs(shown), shown.threshold, shown.counts()
    return shown


@pytest.fixture(scope="module")
def news(keep_open):
    return keep_open(cl.examples.news()).tab("Explain")


@pytest.fixture(scope="module")
def zone(keep_open):
    """TP 3, FN 1, FP 2 and TN 5, with 2 positives and 4 negatives for review."""
    scores = np.repeat([0.9, 0.5, 0.1] * 2, [3, 2, 1, 2, 4, 5])
    goal = cl.Goal(costs={"tp": -3, "fp": 2.5, "fn": 1200}, beta=2)
    return keep_open(cl.evaluate([1] * 6 + [0] * 11, scores, threshold=(0.3, 0.7), goal=goal)).tab("Explain")


@pytest.fixture(scope="module")
def unsure(keep_open):
    """Of 4 cats, 2 are found, 1 is called a dog and 1 gets no answer. A fox is called a cat, and nothing a fox."""
    actual, predicted = ["cat"] * 4 + ["dog", "fox"], ["cat", "cat", "dog", "cat", "dog", "cat"]
    ev = cl.evaluate(actual, [0.9, 0.9, 0.9, 0.4, 0.9, 0.9], predicted=predicted, threshold=0.5)
    return keep_open(ev).tab("Explain")


def knobs(shown):
    return tuple(float(knob.get_attribute("data-value")) for knob in shown.root.locator("[data-knob]").all())


def turn(shown, knob, value):
    shown.root.get_by_role("slider", name=knob).fill(str(value))
    return shown.ready()


def expected_counts(separation, prevalence, threshold):
    rows = np.rint(10_000 * np.array([prevalence, 1 - prevalence]))
    flagged = np.rint(rows * norm.sf(logit(threshold), [separation / 2, -separation / 2]))
    return dict(zip(CELLS, np.column_stack([flagged, rows - flagged]).ravel(), strict=True))


def assert_closed_form(shown, separation, prevalence, threshold):
    assert (knobs(shown), shown.threshold) == ((separation, prevalence), threshold)
    counts, numbers = expected_counts(separation, prevalence, threshold), shown.numbers()
    assert shown.counts() == counts
    tp, fn, fp, tn = map(int, counts.values())
    exact = {
        "precision": tp / (tp + fp) if tp + fp else math.nan,
        "recall": tp / (tp + fn),
        "f1": 2 * tp / (2 * tp + fp + fn),
        "accuracy": (tp + tn) / 10_000,
        "roc_auc": norm.cdf(separation / math.sqrt(2)),
        "eer": norm.sf(separation / 2),
    }
    assert {name: numbers[name] for name in exact} == pytest.approx(exact, abs=1e-12, nan_ok=True)

    def precision_at(recall):
        false_positive_rate = norm.sf(norm.isf(recall) + separation)
        return prevalence * recall / (prevalence * recall + (1 - prevalence) * false_positive_rate)

    assert numbers["average_precision"] == pytest.approx(quad(precision_at, 0, 1, epsabs=1e-6)[0], abs=1e-4)


@pytest.mark.parametrize("preset", PRESETS)
def test_a_preset_matches_the_closed_form(playground, preset):
    playground.press(preset)
    for threshold in (0, 0.12345, 0.5, 0.9, 1):
        assert_closed_form(playground.type(threshold), *PRESETS[preset], threshold)


def test_the_knobs_and_the_slider_match_the_closed_form(playground):
    for separation, notch, prevalence, share in [(0.7, 0, 0.002, 0.3), (5.2, 15, 0.9, 0.85)]:
        threshold = playground.slide(0.5, share).threshold
        assert threshold == pytest.approx(share, abs=0.02)
        turn(turn(playground, "Separation", separation), "Prevalence", notch)
        assert_closed_form(playground, separation, prevalence, threshold)


def test_roc_ignores_prevalence_while_precision_does_not(playground):
    common = playground.press("A spam filter").type(0.5).numbers()
    rare = turn(playground, "Prevalence", 2).numbers()
    assert (rare["roc_auc"], rare["eer"]) == (common["roc_auc"], common["eer"])
    assert rare["recall"] == pytest.approx(common["recall"], abs=0.005)  # Half of one of the 100 positives.
    assert rare["precision"] < 0.35 and common["precision"] > 0.95
    assert rare["average_precision"] < common["average_precision"] - 0.05


def test_the_evaluation_and_a_report_follow_the_knobs(turned, playground):
    counts = expected_counts(1.5, 0.05, 0.7)
    assert turned.evaluation.matrix().counts.stack().to_dict() == counts
    assert playground.first == ((1.5, 0.05), 0.7, counts)


def formula(shown, name):
    return shown.view("explain").locator(f"[data-formula={name}]").first


def dots(shown):
    """How many dots of each kind are drawn."""
    paths = shown.view("dots").locator("[data-dots]")
    return dict(paths.evaluate_all("all => all.map(p => [p.dataset.dots, p.getAttribute('d').split('M').length - 1])"))


def lit(shown):
    """The side of the line of each lit cell in the matrix."""
    cells = shown.view("matrix").locator("[data-lit=above], [data-lit=below]")
    pairs = cells.evaluate_all("all => all.map(cell => [cell.ariaLabel, cell.dataset.lit])")
    return {re.match(r"actual (.*), predicted (.*):", label).groups(): side for label, side in pairs}


def test_a_formula_has_the_chosen_classs_counts(news):
    news.root.get_by_label("Class to explain").select_option(label="Technology")
    expect(formula(news, "precision")).to_contain_text("= TP / (TP + FP)= 13 / (13 + 8) = 61.9%")
    expect(formula(news, "recall")).to_contain_text("= 13 / (13 + 4) = 76.5%")
    assert dots(news) == {"tp": 13, "fn": 4, "fp": 8, "tn": 73}


def test_the_three_averages_are_built_from_the_classes(news):
    news.part("formulas").press("recall")
    expect(formula(news, "recall_macro")).to_contain_text("(81.0% + 63.2% + 84.2% + 76.5% + 72.7%) / 5 = 75.5%")
    expect(formula(news, "recall_weighted")).to_contain_text("(21 × 81.0% + 19 × 63.2% + 19 × 84.2% + 17 × 76.5% + 22")
    expect(formula(news, "recall_micro")).to_contain_text("74 / (74 + 24) = 75.5%")


def test_pointing_or_focusing_lights_the_cells_above_and_below_the_line(playground):
    tp, fn, fp, _ = CELLS
    formula(playground.press("A spam filter").type(0.5).tab("Explain"), "precision").hover()
    assert lit(playground.ready()) == {tp: "above", fp: "below"}
    expect(playground.view("dots").locator("[data-dots=fp]")).to_have_attribute("data-lit", "below")
    playground.page.mouse.move(0, 0)
    assert lit(playground.ready()) == {}
    formula(playground, "recall").focus()
    assert lit(playground.ready()) == {tp: "above", fn: "below"}
    formula(playground, "recall").blur()
    assert lit(playground.ready()) == {}


def test_a_classs_precision_lights_its_column(news):
    news.root.get_by_label("Class to explain").select_option(label="Sports")
    formula(news, "precision").focus()
    column = {(topic, "Sports"): "below" for topic in ("Business", "Politics", "Technology", "Health")}
    assert lit(news.ready()) == column | {("Sports", "Sports"): "above"}


def test_a_dot_stands_for_a_stated_number_of_rows(playground):
    playground.press("A spam filter").tab("Explain")
    for threshold in (0.2, 0.9):
        counts = dict(zip(("tp", "fn", "fp", "tn"), expected_counts(4, 0.4, threshold).values(), strict=True))
        assert dots(playground.type(threshold)) == pytest.approx({kind: n / 20 for kind, n in counts.items()}, abs=0.5)
        expect(playground.view("dots")).to_contain_text(f"{counts['tp']:,.0f} caught")
    expect(playground.view("dots")).to_contain_text("A dot is about 20 rows")


def test_rows_for_review_count_against_recall_but_not_precision(zone):
    assert dots(zone) == {"tp": 3, "open_positives": 2, "fn": 1, "fp": 2, "open_negatives": 4, "tn": 5}
    expect(formula(zone, "precision")).to_contain_text("3 / (3 + 2) = 60.0%")
    expect(formula(zone, "recall")).to_contain_text("= 50.0%")


def test_a_row_with_no_answer_is_a_miss_and_no_false_alarm(unsure):
    assert dots(unsure) == {"tp": 2, "fn": 2, "fp": 1, "tn": 1}
    expect(formula(unsure, "recall")).to_contain_text("2 / (2 + 2) = 50.0%")
    expect(formula(unsure, "coverage")).to_contain_text("= 83.3%")


def worked_out(text):
    """The value of arithmetic as the page writes it."""
    for sign, python in {",": "", "−": "-", "×": "*", "²": "**2", "^": "**", "%": "*0.01", "√(": "root("}.items():
        text = text.replace(sign, python)
    try:
        return eval(re.sub(r"√([\d.]+)", r"root(\1)", text), {"root": math.sqrt, "__builtins__": {}})
    except ZeroDivisionError:
        return None


@pytest.mark.parametrize("page", ["playground", "news", "zone", "unsure"])
def test_every_formula_comes_to_the_value_that_it_shows(page, request):
    shown = request.getfixturevalue(page).tab("Explain").part("formulas")
    for more in shown.root.get_by_role("button", name="Show more").all():
        more.click()
    lines = set()
    for average in shown.root.locator(".cl-choice button").all_inner_texts() or [None]:
        if average:
            shown.press(average)
        lines |= set(shown.ready().root.locator("[data-formula] > :last-child").all_inner_texts())
    assert len(lines) > 8 and "more formula" not in shown.root.inner_text()
    for line in lines:
        _, arithmetic, result = line.split("= ")
        if result in ("undefined", "∞"):
            assert worked_out(arithmetic) is None, line
        else:
            last_digit = 10 ** -len(result.rstrip("%").partition(".")[2]) * (0.01 if "%" in result else 1)
            roundings = 2 if "%" in arithmetic else 1  # An average's terms are rounded too.
            assert worked_out(arithmetic) == pytest.approx(worked_out(result), abs=0.501 * roundings * last_digit), line
