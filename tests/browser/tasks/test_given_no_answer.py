"""The page of predicted labels among which is NO_ANSWER."""

import numpy as np
import pandas as pd
import pytest

import cutline as cl


@pytest.fixture(scope="module")
def data():
    random, classes, size = np.random.default_rng(0), ["pet/cat", "pet/dog", "car"], 300
    actual = random.choice(classes, size)
    guess = np.where(random.random(size) < 0.7, actual, random.choice(classes, size))
    columns = {"actual": actual, "guess": np.where(random.random(size) < 0.2, "I cannot say", guess)}
    columns |= {"sure": random.integers(1, 20, size) / 20, "weight": random.uniform(0.5, 2, size)}
    return pd.DataFrame(columns | {"region": random.choice(["north", "south"], size)})


@pytest.mark.parametrize(("weight", "rows"), [(None, 100), ("weight", 0)])
def test_a_binary_page_has_the_column_and_no_slider(data, open_report, weight, rows):
    cars = data.replace({"pet/cat": "pet", "pet/dog": "pet"})
    goal = cl.Goal({"coverage": 0.7}, costs={"fp": 3, ("car", cl.NO_ANSWER): 1})
    options = {"positive": "car", "weight": weight, "group": "region", "goal": goal}
    ev = cl.evaluate("actual", predicted="guess", unknown="no_answer", data=cars, **options)
    shown = open_report(ev, rows=rows)
    assert shown.slider.count() == 0
    assert "coverage" in shown.tab("All metrics").agrees_with(ev)
    shown.tab("Costs").tab("Explain").parts_agree_with(ev.by_group(), "coverage")
    if rows:
        shown.choose("car", "no answer")
        assert {(line["Actual"], line["Predicted"]) for line in shown.table("rows")} == {("car", "no answer")}


@pytest.mark.parametrize("score", [None, "sure"])
def test_a_page_of_several_classes_keeps_the_column_at_any_threshold_and_level(data, open_report, score):
    ev = cl.evaluate("actual", score, predicted="guess", unknown="no_answer", data=data, hierarchy="/")
    shown = open_report(ev)
    assert "coverage" in shown.tab("All metrics").agrees_with(ev)
    if score:
        shown.type(0.5).agrees_with(ev)
    shown.choose("car", "no answer")
    assert {(line["Actual"], line["Predicted"]) for line in shown.table("rows")} == {("car", "no answer")}
    shown.tab("Classes").tab("Explain").tab("All metrics")
    shown.press("Level 1").agrees_with(ev.at_level(1))
