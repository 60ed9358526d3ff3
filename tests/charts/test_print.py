"""The figures for print: the ROC curve and the decision curve."""

import numpy as np
import pandas as pd
import pytest
import vl_convert
from bs4 import BeautifulSoup
from scipy.stats import norm
from sklearn.metrics import roc_auc_score

import cutline as cl
from cutline.api.evaluation import unwrap
from cutline.cli import main

SMALL = cl.evaluate([1, 0, 1, 0], [0.6, 0.2, 0.9, 0.6])


def texts(chart):
    svg = BeautifulSoup(vl_convert.vegalite_to_svg(chart.to_dict()), "html.parser")
    return {text.get_text() for text in svg.select("text")}


def data_of(chart, mark):
    """The inline rows of each layer of this mark."""
    layers = [one for one in chart.layer if one.mark.type == mark and isinstance(one.data, dict)]
    return [pd.DataFrame(one.data["values"]) for one in layers]


def test_the_roc_curve_is_square_and_states_procs_auc_and_interval(shared):
    chart = cl.chart(cl.evaluate("outcome", "ndka", data=pd.read_csv(shared / "asah.csv"), positive="Poor"), "roc")
    assert chart.width == chart.height
    assert "AUC 0.612 (95% CI 0.501 to 0.723)" in texts(chart)


@pytest.mark.parametrize(("rows", "tolerance"), [(100, 1e-12), (100_000, 1e-4)])
def test_the_drawn_curve_encloses_the_auc(rows, tolerance):
    random = np.random.default_rng(0)
    actual = random.integers(2, size=rows)
    score = random.normal(actual).round(1 if rows == 100 else 9)
    (curve,) = data_of(cl.chart(cl.evaluate(actual, score), "roc"), "line")
    assert np.trapezoid(curve["recall"], curve["fpr"]) == pytest.approx(roc_auc_score(actual, score), abs=tolerance)
    assert len(curve) < 4_100


def test_the_axes_use_the_users_words():
    assert texts(cl.chart(SMALL, "roc", metrics="sensitivity")) >= {"Sensitivity", "1 − specificity"}
    assert texts(cl.chart(SMALL, "pr", metrics=["tpr", "ppv"])) >= {"TPR", "PPV"}
    assert texts(cl.chart(SMALL, "roc")) >= {"Recall", "False positive rate"}


def test_the_band_covers_the_true_curve_about_95_times_in_100():
    random, rates, actual = np.random.default_rng(0), np.array([0.1, 0.3, 0.5]), np.arange(200) % 2
    truth = norm.cdf(1 + norm.ppf(rates))
    tasks = (unwrap(cl.evaluate(actual, random.normal(actual))) for _ in range(100))
    low, high = np.stack([task.score_curve.recall_band(rates, 0.95) for task in tasks], axis=1)
    assert 0.91 <= ((low <= truth) & (truth <= high)).mean() <= 0.99


def test_only_a_roc_curve_has_a_band_and_only_when_asked():
    both = cl.compare({"a": SMALL, "b": SMALL})
    charts = [cl.chart(SMALL, "roc"), cl.chart(SMALL, "roc", band=True), cl.chart(both, "roc", band=True)]
    assert [len(data_of(chart, "area")) for chart in charts] == [0, 1, 2]
    with pytest.raises(cl.InputError, match="only the ROC curve"):
        cl.chart(SMALL, "pr", band=True)


def test_the_decision_curve_holds_the_net_benefit_at_each_threshold():
    chart = cl.chart(SMALL, "net_benefit")
    benefit = data_of(chart, "line")[0].set_index("threshold")["net_benefit"]
    # The counts are TP 2 and FP 2 up to 0.2, then TP 2 and FP 1 up to 0.6, and then TP 1 alone up to 0.9.
    assert benefit[[0, 0.2, 0.25, 0.6, 0.8, 0.95]].tolist() == pytest.approx([0.5, 0.375, 5 / 12, 0.125, 0.25, 0])
    assert texts(chart) >= {"Flag all", "Flag none", "Model", "Threshold 0.5", "Net benefit"}


@pytest.mark.parametrize(("threshold", "end"), [(None, "4%"), (0.15, "20%")])
def test_the_decision_curve_ends_soon_after_the_benefit_and_a_given_threshold(threshold, end):
    rare = cl.evaluate(np.arange(200) == 0, np.where(np.arange(200) < 10, 0.03, 0.001))
    ticks = {text for text in texts(cl.chart(rare, "net_benefit", threshold)) if text.endswith("%")}
    assert max(ticks, key=lambda text: float(text[:-1])) == end


@pytest.mark.parametrize(
    ("ev", "view", "message"),
    [
        (
            cl.evaluate([0, 1], [-2, 3]),
            "net_benefit",
            "needs probabilities, and the scores run from -2 to 3.*logits=True",
        ),
        (cl.evaluate([0, 1], [-2, 3]), "calibration", "needs probabilities"),
        (cl.evaluate([0, 1], predicted=[0, 1]), "pr", "needs scores"),
        (SMALL.at((0.3, 0.7)), "net_benefit", "needs a single threshold"),
        (SMALL, "cost", "needs a goal with costs"),
    ],
)
def test_a_chart_that_these_rows_cannot_have_says_what_it_needs(ev, view, message):
    with pytest.raises(cl.InputError, match=message):
        cl.chart(ev, view)


def test_decision_curves_are_compared_only_at_one_prevalence():
    assert texts(cl.chart(cl.compare({"a": SMALL, "b": SMALL}), "net_benefit")) >= {"a", "b"}
    rarer = cl.evaluate([1, 0, 0], [0.6, 0.2, 0.1])
    with pytest.raises(cl.InputError, match="share of positives"):
        cl.chart(cl.compare({"a": SMALL, "b": rarer}), "net_benefit")


def test_the_command_line_writes_a_figure_and_adds_partial_auc(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.csv").write_text("y,s\n0,0.2\n1,0.6\n0,0.7\n1,0.9\n")
    file = ["a.csv", "--actual", "y", "--score", "s"]
    assert main(["chart", *file, "--metric", "sensitivity", "--band"]) == 0
    assert ">Sensitivity<" in (tmp_path / "roc.svg").read_text("utf-8")
    assert main(["chart", *file, "-o", "a.csv"]) == 2
    assert main(["metrics", *file, "--max-fpr", "0.5", "--top-k", "2", "--json"]) == 0
    assert '"top_k": 1.0,\n  "partial_auc": 0.666666' in capsys.readouterr().out
