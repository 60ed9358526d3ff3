"""Goals, groups and comparisons in the page's data, in the widget and as single charts."""

import json
import re

import numpy as np
import pytest
import vl_convert

import cutline as cl
from cutline.api.subjects import unwrap_subject
from cutline.page.options import Options
from cutline.render.builder import MIME_TYPE, page, to_json

GOAL = cl.Goal(at_least={"recall": 1}, costs={"fp": 1, "fn": 20})
SMALL = cl.evaluate([0, 1, 0, 1], [0.2, 0.6, 0.65, 0.9], group=["a", "a", "b", "b"])
NAMES = ['say "hi"', "a[0]"]
BOTH = cl.compare(
    dict(zip(NAMES, [SMALL, SMALL.at(0.9)], strict=True)), secondary={name: {"v1.2": len(name)} for name in NAMES}
)


def drawn(subject, view, threshold=None):
    return vl_convert.vegalite_to_svg(cl.chart(subject, view, threshold).to_dict(validate=True))


def saved(w):
    return json.loads(w._repr_mimebundle_()[0][MIME_TYPE])["subject"]


def test_the_reliability_diagram_is_only_for_probabilities():
    assert ">Mean score</text>" in drawn(SMALL, "calibration")
    with pytest.raises(cl.InputError, match="no chart 'calibration'"):
        cl.chart(cl.evaluate([0, 1], [-2, 3]), "calibration")


@pytest.mark.parametrize("view", ["roc", "pr", "tradeoff"])
def test_a_comparisons_charts_name_the_models_as_typed(view):
    svg = drawn(BOTH, view)
    ending = ": AUC" if view == "roc" else "</text>"
    assert all(f">{name}{ending}" in svg for name in NAMES)


def test_an_explorer_keeps_its_goal_and_counts_groups_between_stops():
    w = cl.explore(SMALL, goal=GOAL)
    assert w.evaluation.check()
    w.set_state({"threshold": 0.612345})
    assert not w.evaluation.check() and w.evaluation.metrics()["cost"] == 21
    assert [group["fields"]["tp"] for group in w._extra["parts"]["breakdowns"][0]] == [0, 1]
    assert saved(w)["threshold"] == 0.612345 and saved(w)["goal"]["requirements"][0]["metric"] == "recall"


def test_an_explorer_holds_a_comparison_to_a_new_goal_and_has_no_one_threshold():
    w = cl.explore(BOTH, goal=GOAL)
    assert w.threshold is None and w.evaluation.table()["meets_goal"].tolist() == [True, False]
    assert [model["threshold"] for model in saved(w)["comparison"]["models"]] == [0.6, 0.9]
    with pytest.raises(cl.InputError, match="no one threshold"):
        w.threshold = 0.5


def test_a_thousand_groups_thin_the_stops_and_keep_the_page_small():
    random = np.random.default_rng(0)
    actual = random.random(50_000) < 0.3
    score = (random.random(50_000) + actual / 2) / 1.5
    ev = cl.evaluate(actual, score, group=np.arange(50_000) % 1000, goal=GOAL)
    content = page(unwrap_subject(ev), Options(summary=True))
    assert (
        len(content["subject"]["breakdowns"][0]["parts"]) == 1000
        and len(content["subject"]["tally"]["thresholds"]) >= 100
    )
    assert len(to_json(content)) < 1e6


def test_a_report_of_many_classes_names_its_most_common_mistakes(tmp_path):
    actual = [*range(100), 7, 7, 3]
    ev = cl.evaluate(actual, predicted=[*range(100), 9, 9, 4], weight=[1] * 102 + [1.5])
    html = cl.report(ev, tmp_path / "a.html").read_text("utf-8")
    assert "Its most common mistake is predicting “9” for an actual “7” (2 weighted rows)." in html
    listed = html.partition("Most common mistakes (weighted counts)</caption>")[2].partition("</table>")[0]
    assert re.findall(r">([\d.]+)<", listed) == ["7", "9", "2", "3", "4", "1.50"]
