"""What a comparison concludes, in `repr`, in `check`, on the page and on the page without scripts."""

import html
import json

import numpy as np
import pytest
from scipy import stats

import cutline as cl
from cutline.api.comparison import unwrap_comparison
from cutline.page.options import Options
from cutline.render.static_html import static_html

Y = np.arange(1_000) % 2
COSTS = cl.Goal(costs={"fp": 1, "fn": 1})


def wrong_on(start, end, **options):
    predicted = Y.copy()
    predicted[start:end] ^= 1
    return cl.evaluate(Y, predicted=predicted, **options)


def page(comparison):
    return json.loads(cl.explore(comparison)._page)["subject"]


def without_scripts(comparison):
    return html.unescape(static_html(unwrap_comparison(comparison), Options()))


def test_a_lead_that_could_be_chance_is_called_so_everywhere():
    c = cl.compare({"new": wrong_on(0, 98), "old": wrong_on(50, 150)}, goal=COSTS, baseline="old")
    for text in (repr(c), " ".join(page(c)["summary"]["lines"]), without_scripts(c), str(c.check({"cost_per_row": 0}))):
        assert "is cheaper by 2%, which could be chance" in text and "beaten by" not in text
    assert [model["beats"] for model in page(c)["comparison"]["models"]] == ["could be chance", "baseline"]
    assert c.recommended == "new" and "Choose 'new' as a best guess" in repr(c)


def test_a_clear_lead_wins_whatever_it_costs_to_run():
    watts = {"new": {"watts": 40}, "old": {"watts": 1}}
    c = cl.compare({"new": wrong_on(0, 50), "old": wrong_on(0, 100)}, goal=COSTS, baseline="old", secondary=watts)
    assert c.recommended == "new"
    assert "'new' is cheaper by 50%, which is unlikely to be chance" in repr(c) and "is beaten by 'new'" in repr(c)


def test_of_the_models_that_cannot_be_told_apart_the_one_that_costs_least_to_run_is_chosen():
    models = {"big": wrong_on(0, 98), "mid": wrong_on(50, 149), "small": wrong_on(50, 150), "tiny": wrong_on(0, 300)}
    watts = {name: {"watts": number} for name, number in zip(models, (40, 9, 5, 1), strict=True)}
    c = cl.compare(models, secondary=watts)
    assert c.recommended == "small" and "it costs least to run (watts 5 against 40)" in repr(c)
    mixed = cl.compare(models, secondary={"big": {"watts": 40, "ms": 1}, "small": {"watts": 5, "ms": 2}})
    assert mixed.recommended == "big" and "least to run is 'small' in watts (5) and 'big' in ms (1)" in repr(mixed)


def test_the_summary_allows_for_the_number_of_comparisons():
    two = {"a": wrong_on(0, 40), "b": wrong_on(40, 104)}
    alone = cl.compare(two, goal=COSTS)
    p_value = alone.difference("a", "b")["p_value"]
    assert p_value == pytest.approx(2 * stats.norm.sf(24 / np.sqrt(104)), rel=0.3) and "unlikely to be" in repr(alone)
    many = cl.compare(two | {name: wrong_on(0, 300) for name in "cde"}, goal=COSTS)
    against = page(many)["comparison"]["models"][1]["against"]
    assert against["p_value"] == pytest.approx(10 * p_value) and against["low"] < 0 < against["high"]
    assert "which could be chance" in repr(many) and "the 10 comparisons among 5 models" in repr(many)


def test_a_comparison_names_a_region_that_misses_the_goal():
    region = np.where(np.arange(1_000) < 100, "north", "south")
    models = {"a": wrong_on(0, 50, group=region), "b": wrong_on(500, 600, group=region)}
    c = cl.compare(models, goal=cl.Goal({"recall": 0.8}), baseline="b")
    for text in (repr(c), str(c.check({"recall": 0}))):
        assert "With 'a', the group 'north' (recall 0.5; 100 rows) misses the goal." in text and "With 'b'" not in text
    assert "With “a”, the group north (recall 50.0%; 100 rows) misses the goal." in page(c)["summary"]["lines"]
    assert "<td>met, but not in north</td>" in without_scripts(c)
    for goal in (cl.Goal({"recall": 0.8}, each="group"), cl.Goal(max_gap={"recall": 0.2})):
        strict = cl.compare(models, goal=goal)
        assert strict.table()["meets_goal"].tolist() == [False, True] and strict.recommended == "b"
        assert page(strict)["summary"]["verdict"]["title"] == "1 of 2 models meets the goal."


def test_a_goal_with_confidence_shows_the_bound_and_the_nearest_model():
    c = cl.compare({"far": wrong_on(0, 300), "near": wrong_on(0, 196)}, goal=cl.Goal({"recall": 0.8}, confidence=0.95))
    bound = stats.binomtest(402, 500).proportion_ci(0.9, "wilson").low
    described = page(c)
    assert c.recommended is None and described["facts"][-1] == "goal: recall ≥ 80% with 95% confidence"
    assert described["summary"]["verdict"]["text"] == (
        f"The nearest is “near”: recall is 80.4%, and must be at least 80% with 95% confidence "
        f"(its bound is {bound:.1%})."
    )
    notes = [model["status"]["note"] for model in described["comparison"]["models"]]
    assert notes == ["recall 70.0%", f"bound on recall {bound:.1%}"]


def test_with_no_baseline_named_the_column_says_that_it_means_a_constant_answer():
    c = cl.compare({"a": wrong_on(0, 50), "b": wrong_on(0, 100)})
    assert "Beats a constant answer" in without_scripts(c) and "beats_constant_answer" in repr(c)
    assert "baseline" not in without_scripts(c).lower() + repr(c)
