"""The range of a picked threshold, and a saved decision's figures beside today's, against Python."""

import numpy as np
import pytest
from playwright.sync_api import expect
from sklearn.metrics import roc_auc_score

import cutline as cl

GOAL = cl.Goal(at_least={"recall": 0.8})


def rows(seed):
    random = np.random.default_rng(seed)
    actual = random.random(400) < 0.3
    return actual, (1 / (1 + np.exp(1 - random.normal(1.5 * actual)))).round(2)


@pytest.fixture(scope="module")
def tuned():
    ev = cl.evaluate(*rows(0), goal=GOAL)
    return ev.at(ev.best("precision"))


def test_the_slider_has_the_range_and_the_summary_the_expected_figures(tuned, open_report, tmp_path):
    shown, table = open_report(tuned, rows=0), tuned.stability("precision")
    bracket = shown.view("threshold_range")
    low, high = (float(bracket.get_attribute(f"data-{end}")) for end in ("low", "high"))
    assert 0 <= table["low"]["threshold"] - low < 0.01 and 0 <= high - table["high"]["threshold"] < 0.01
    assert not np.isin([low, high], rows(0)[1]).any()
    box, rail = bracket.bounding_box(), shown.root.locator(".cl-rail").bounding_box()
    assert [box["x"] - rail["x"], box["width"]] == pytest.approx(rail["width"] * np.array([low, high - low]), abs=1)

    precision, recall = table["expected"][["precision", "recall"]]
    summary = shown.view("summary")
    expect(summary).to_contain_text(
        f"from {low} to {high}. On new rows, expect precision {precision:.1%}, recall {recall:.1%}"
    )
    expect(summary).to_contain_text(f"met the goal {table.attrs['goal_met']:.0%} of the time")
    expect(shown.root).not_to_contain_text("a little worse")
    expect(shown.type(0.9).view("scores")).to_contain_text("The bracket shows where 95% of resamples put the starting")

    decision = cl.load_decision(tuned.save_decision(tmp_path / "decision.json"))
    expect(shown.page.locator("footer")).to_contain_text(f"from rows with the fingerprint {decision.fingerprint}.")


def test_a_report_on_new_rows_shows_then_beside_now(tuned, open_report, tmp_path):
    decision = cl.load_decision(tuned.save_decision(tmp_path / "decision.json"))
    new = cl.evaluate(*rows(1), decision=decision)
    shown = open_report(new)
    assert {line["Rows"]: line["Precision"] for line in shown.table("summary")} == {
        f"Then ({decision.date})": f"{tuned.metrics()['precision']:.1%}",
        "Expected on new rows": f"{tuned.stability()['expected']['precision']:.1%}",
        "Now": f"{new.metrics()['precision']:.1%}",
    }
    areas = [line["ROC AUC"] for line in shown.table("summary")]
    assert areas == [f"{roc_auc_score(*rows(0)):.3f}", "", f"{roc_auc_score(*rows(1)):.3f}"]
    shown.agrees_with(new)
    expect(shown.view("threshold_range")).to_have_count(0)
    expect(shown.page.locator("footer")).to_contain_text(
        f"The decision was saved on {decision.date} from rows with the fingerprint {decision.fingerprint}."
    )
