"""A page names each metric as the user did."""

import json
import re

import pytest

import cutline as cl
from cutline.api.subjects import page_state
from cutline.render.builder import page
from cutline.render.static_html import static_html

ACTUAL, SCORE = [1, 1, 1, 0, 0], [0.9, 0.8, 0.2, 0.7, 0.1]


def state_of(subject, metrics=None):
    return page_state(subject, threshold=None, goal=None, columns=None, metrics=metrics, rows=100)


def titles(drawn, table):
    return {metric["name"]: metric["title"] for metric in drawn["tables"][table]}


@pytest.mark.parametrize("through_explorer", [False, True])
def test_sensitivity_and_ppv_replace_recall_and_precision(through_explorer):
    ev = cl.evaluate(ACTUAL, SCORE, goal=cl.Goal(at_least={"recall": 0.5}))
    metrics = ["sensitivity", "ppv"]
    state = state_of(cl.explore(ev, metrics=metrics)) if through_explorer else state_of(ev, metrics)
    drawn = page(state.evaluation, state.options)
    found = titles(drawn, "binary")
    assert (found["recall"], found["precision"]) == ("Sensitivity", "PPV")
    assert found["average_precision"] == "Average precision"
    assert '"Sensitivity"' in json.dumps(drawn["specs"]["roc"])
    assert not re.search('"(Recall|Precision)"', json.dumps(drawn["specs"]))
    plain = static_html(state.evaluation, state.options)
    assert "Sensitivity is 66.7%" in plain and "Recall" not in plain


def test_averages_follow_and_other_pages_keep_their_words():
    renamed, usual = state_of(cl.examples.news(), ["sensitivity_macro"]), state_of(cl.examples.news())
    found = titles(page(renamed.evaluation, renamed.options), "multiclass")
    assert (found["recall_macro"], found["precision_macro"]) == ("Macro sensitivity", "Macro precision")
    assert titles(page(usual.evaluation, usual.options), "multiclass")["recall_macro"] == "Macro recall"
