"""A comparison on the page, against Python's numbers."""

from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

import cutline as cl

NAMES = ["</script><b>x", 'say "hi"', "=1+1"]
SECONDARY = ["v1.2", "a[0]", "{{ 1 }} it's 猫"]


@pytest.fixture(scope="module")
def compared():
    random = np.random.default_rng(0)
    data = pd.DataFrame({"y": random.random(400) < 0.3, "note": [f"n{row}" for row in range(400)]})
    models = {
        name: cl.evaluate("y", 1 / (1 + np.exp(1 - random.normal(skill * data["y"]))), data=data)
        for name, skill in zip(NAMES, (2.6, 2.2, 0.7), strict=True)
    }
    secondary = {name: dict.fromkeys(SECONDARY, size) for name, size in zip(NAMES, (40, 5, 1), strict=True)}
    goal = cl.Goal(at_least={"recall": 0.8, "precision": 0.6})
    return cl.compare(models, goal=goal, baseline=NAMES[1], secondary=secondary)


@pytest.fixture(scope="module")
def shown(compared, keep_open):
    return keep_open(compared, columns=["note"])


def test_the_table_equals_pythons_and_never_favours_a_model_that_misses_the_goal(compared, shown, download):
    expected = compared.table()
    table = download(shown.view("models"))
    assert [line["Model"] for line in shown.table("models")] == NAMES
    assert table["Model"].tolist() == [*NAMES[:2], "'=1+1"]
    assert table[["Threshold", "F1", "Recall", "ROC AUC", *SECONDARY]].to_numpy() == pytest.approx(
        expected[["threshold", "f1", "recall", "roc_auc", *SECONDARY]].to_numpy()
    )
    assert table["Goal"].tolist() == ["met", "met", "missed"]
    assert (table["Pareto front"] == "yes").tolist() == expected["pareto"].tolist() == [True, True, False]
    assert table["Beats baseline"].tolist() == ["could be chance", "baseline", "no"]
    assert 3 * compared.difference(*NAMES[:2])["p_value"] > 0.05  # Three models make three comparisons.
    expect(shown.view("summary")).to_contain_text(f"Choose “{NAMES[1]}”")
    expect(shown.view("summary")).to_contain_text("costs least to run (v1.2 5 against 40")
    for view, names in [("roc", NAMES), ("pr", NAMES), ("tradeoff", NAMES + SECONDARY)]:
        drawn = shown.view(view).locator("svg text").all_text_contents()
        assert {name.replace(" (lower is better)", "") for name in drawn} >= set(names)


@pytest.mark.parametrize(("rows", "chance"), [(300, "could be chance"), (4_000, "is unlikely to be chance")])
def test_the_summary_says_what_pythons_difference_does(rows, chance, open_report, download):
    random = np.random.default_rng(2)
    y, common = random.random(rows) < 0.3, random.normal(size=rows)
    models = {
        name: cl.evaluate(y, 1 / (1 + np.exp(1 - random.normal(skill * y + common, 0.5))))
        for name, skill in [("big", 2.3), ("small", 2)]
    }
    watts = {"big": {"watts": 40}, "small": {"watts": 5}}
    c = cl.compare(models, goal=cl.Goal(costs={"fp": 1, "fn": 2}), secondary=watts)
    found, (big, small) = c.difference("big", "small"), c.table()["cost_per_row"]
    assert (found["p_value"] >= 0.05) == (chance == "could be chance") == (c.recommended == "small")
    shown = open_report(c)
    summary = shown.view("summary")
    expect(summary.locator("b")).to_have_text(f"Choose “{c.recommended}”")
    expect(summary).to_contain_text(f"“big” is cheaper by {100 * (1 - big / small):.2g}%, which {chance}")
    expect(summary).to_contain_text(f"difference: {found['low']:+.2g} to {found['high']:+.2g};".replace("-", "−"))
    line = download(shown.view("models")).set_index("Model").loc["small"]
    assert line.filter(like="Against the best").tolist() == pytest.approx(
        [-found["value"], -found["high"], -found["low"], found["p_value"]]
    )
    assert line["Beats a constant answer"] == "yes"


def test_the_tests_and_the_disagreements_equal_pythons(compared, shown, download):
    tests = download(shown.tab("Paired tests").view("tests"))
    expected = pd.DataFrame([compared.test(*pair) for pair in combinations(NAMES, 2)])
    assert tests[["AUC, first − second", "DeLong p", "McNemar p"]].to_numpy() == pytest.approx(
        expected[["auc_difference", "p_value", "mcnemar_p"]].to_numpy(), rel=1e-9, abs=0
    )
    rows = compared.disagreements(*NAMES[:2])
    rows = rows[rows["right"] == NAMES[1]]
    assert tests["Only second right"][0] == len(rows)
    choice = shown.tab("Disagreements").root.get_by_label("Which models")
    choice.select_option(label=f"{NAMES[1]} is right, {NAMES[0]} is wrong")
    listed = download(shown.view("disagreements")).set_index("Row").sort_index()
    assert listed["note"].to_dict() == {row: f"n{row}" for row in rows.index}
    assert listed[f"{NAMES[0]} says"].tolist() == rows["predicted_first"].tolist()


def test_the_two_curves_stay_level_when_one_heading_wraps(compared, open_report):
    narrow = open_report(compared, width=700)
    roc, pr = (narrow.view(name).get_by_role("img").bounding_box() for name in ("roc", "pr"))
    assert roc["y"] == pr["y"] and roc["x"] < pr["x"]


def test_the_disagreements_open_on_the_pair_that_the_summary_compares(open_report):
    actual = np.arange(100) % 2
    wrong = {"a": 40, "b": 35, "c": 30, "second": 8, "d": 25, "best": 5, "e": 20}
    models = {name: cl.evaluate(actual, predicted=actual ^ (np.arange(100) < count)) for name, count in wrong.items()}
    shown = open_report(cl.compare(models)).tab("Disagreements")
    expect(shown.view("summary")).to_contain_text("Compared with “second”, “best” is better")
    expect(shown.root.get_by_label("Which models").locator(":checked")).to_have_text("best is right, second is wrong")
    assert [line["Row"] for line in shown.table("disagreements")] == ["5", "6", "7"]


def test_one_model_opens_with_its_own_slider_and_leaves_the_table_alone(compared, shown):
    ev = compared.models[NAMES[1]]
    table = shown.table("models")
    model = shown.press(NAMES[1]).part("model")
    assert model.threshold == ev.threshold and model.view("verdict").get_attribute("data-met") == "true"
    model.slide(0.5, 0.95, steps=1).agrees_with(ev)
    assert model.view("verdict").get_attribute("data-met") == "false"
    assert shown.table("models") == table
    expect(shown.press(NAMES[1]).view("model")).to_have_count(0)


def test_models_of_several_classes_are_compared_from_an_explorer(open_report, download, contrast):
    actual = np.arange(60) % 3
    models = {
        name: cl.evaluate(actual, predicted=np.where(np.arange(60) % every, actual, (actual + 1) % 3))
        for name, every in [("half", 2), ("most", 5)]
    }
    w = cl.explore(cl.compare(models), goal=cl.Goal(at_least={"accuracy": 0.7}))
    shown = open_report(w, width=700, color_scheme="dark")
    assert download(shown.view("models"))[["Goal", "Accuracy"]].to_numpy().tolist() == [["missed", 0.5], ["met", 0.8]]
    tests = shown.tab("Paired tests").table("tests")
    assert [(line["Only first right"], line["Only second right"]) for line in tests] == [("6", "24")]
    shown.press("most").part("model").agrees_with(models["most"])
    assert contrast(shown) >= 4.5


def test_a_compared_model_of_several_classes_opens_with_tabs_that_work(open_report):
    actual = [*"abc" * 4]
    models = {"sharp": cl.evaluate(actual, predicted=actual), "blunt": cl.evaluate(actual, predicted=[*"abb" * 4])}
    blunt = open_report(cl.compare(models)).press("blunt").part("model")
    assert [line["TP"] for line in blunt.tab("Classes").table("classes")] == ["4", "4", "0"]
    assert [(line["Actual"], line["Predicted"]) for line in blunt.table("confusions")] == [("c", "b")]
