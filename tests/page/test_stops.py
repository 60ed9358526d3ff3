import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import cutline as cl
from cutline.api.subjects import unwrap_subject
from cutline.page.options import Options
from cutline.render.builder import describe

SHAPES = {
    "probabilities": lambda z: 1 / (1 + np.exp(-z)),
    "tied": lambda z: z.round(1),
    "logits": lambda z: 30 * z,
    "tiny": lambda z: 10 ** (z - 9),
    "saturated": lambda z: 1 / (1 + np.exp(-20 * z)),
    "far from zero": lambda z: 1e9 + z / 1e4,
    "float32": lambda z: (1 / (1 + np.exp(-z))).astype(np.float32),
    "constant": np.zeros_like,
}
pytestmark = pytest.mark.filterwarnings("ignore::cutline.CutlineWarning")  # A few rows can have an AUC under 0.5.


@st.composite
def predictions(draw):
    random, rows = np.random.default_rng(draw(st.integers(0, 999))), draw(st.sampled_from([2, 7, 250, 3000]))
    actual = np.append([True, False], random.random(rows - 2) < draw(st.sampled_from([0.03, 0.5])))
    score = SHAPES[draw(st.sampled_from(list(SHAPES)))](random.normal(1.5 * actual))
    return actual, score, random.choice([0.25, 1, 7], rows) if draw(st.booleans()) else None


def subject_of(actual, score, weight):
    return describe(unwrap_subject(cl.evaluate(actual, score, weight=weight)), Options(stops=400))


def listed(series, stops):
    if isinstance(series, dict):
        return np.repeat(series["value"], np.diff([*series["at"], stops]))
    return np.broadcast_to(series, stops)


def counted(actual, score, weight, thresholds):
    """The four cells at each threshold, by comparing every row with it."""
    flagged = score.astype(float) >= np.array(thresholds, float)[:, None]
    cells = {"tp": flagged & actual, "fp": flagged & ~actual, "fn": ~flagged & actual, "tn": ~flagged & ~actual}
    return {name: inside @ (np.ones(len(score)) if weight is None else weight) for name, inside in cells.items()}


@given(predictions())
def test_every_stop_has_exact_counts_and_a_place_on_the_axis(rows):
    subject = subject_of(*rows)
    tally, (low, high) = subject["tally"], subject["slider"]["axis"]["domain"]
    sent = {name: listed(series, len(tally["thresholds"])) for name, series in tally["fields"].items()}
    sent |= {"fn": sent["positives"] - sent["tp"], "tn": sent["negatives"] - sent["fp"]}
    for name, counts in counted(*rows, tally["thresholds"]).items():
        assert (counts == sent[name]).all()
    assert tally["thresholds"] == sorted(set(tally["thresholds"])) and len(tally["thresholds"]) <= 440
    assert low < high and (np.diff([low, *tally["positions"], high]) >= 0).all()
    assert subject["threshold"] in tally["thresholds"]
    assert subject["slider"]["complete"] == (set(rows[1].tolist()) <= set(tally["thresholds"]))


@given(predictions(), st.sampled_from([0.01, 0.2, 1, 20, 500]))
def test_the_stops_hold_the_peak_f1_and_the_lowest_cost(rows, price_of_a_miss):
    def optima(thresholds):
        c = counted(*rows, thresholds)
        return (2 * c["tp"] / (2 * c["tp"] + c["fp"] + c["fn"])).max(), (c["fp"] + price_of_a_miss * c["fn"]).min()

    assert optima(subject_of(*rows)["tally"]["thresholds"]) == pytest.approx(optima([*rows[1], np.inf]), rel=1e-12)


@given(predictions())
def test_the_histogram_holds_every_row(rows):
    bins, everything = subject_of(*rows)["slider"]["bins"], counted(*rows, [-np.inf])
    for side, cell in ((1, "tp"), (-1, "fp")):
        assert sum(bar["from"] - bar["beyond"] for bar in bins if bar["side"] == side) == everything[cell][0]
