"""Goals, costs, groups and the summary on the page, against Python's numbers."""

import math
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

import cutline as cl
from cutline.api.subjects import unwrap_subject
from cutline.page.options import Options
from cutline.render.builder import describe

GROUPS = ["v1.2", "it's", "a[0]", 'say "hi"', "</script><b>x", "{{ 1 }}", "猫", "=1+1"]
WEAK = "</script><b>x"
PLAIN = cl.Goal(at_least={"recall": 0.7}, at_most={"flagged": 0.5}, costs={"fp": 1, "fn": 2})
STRICT = replace(PLAIN, costs={"fp": 15, "fn": "amount"}, confidence=0.95)


def payments(seed, rows=1600, **options):
    random = np.random.default_rng(seed)
    fraud, shop = random.random(rows) < 0.25, random.choice(GROUPS, rows)
    logit = random.normal(-1.5, 1, rows) + fraud * np.where(shop == WEAK, 0.5, 2.6)
    columns = {"score": (1 / (1 + np.exp(-logit))).round(3), "amount": random.lognormal(3.5, 1, rows).round(2)}
    data = pd.DataFrame(columns).assign(y=np.where(fraud, "fraud", "ok"), shop=shop, w=random.uniform(0.2, 3, rows))
    return cl.evaluate("y", "score", data=data, positive="fraud", group="shop", fold=np.arange(rows) % 3, **options)


@pytest.fixture(scope="module")
def plain(keep_open):
    ev = payments(0, goal=PLAIN, threshold=0.4)
    return ev, keep_open(ev)


@pytest.fixture(scope="module")
def strict(keep_open):
    """With weights, confidence, a cost for each row, and a threshold from other rows."""
    ev = payments(1, weight="w", goal=STRICT, threshold=payments(2, weight="w", goal=STRICT).best())
    return ev, keep_open(ev)


@pytest.fixture(params=["plain", "strict"])
def either(request):
    return afresh(*request.getfixturevalue(request.param))


def afresh(ev, shown):
    """A shared page, back at the author's threshold and costs."""
    return ev, shown.press("Restore the author’s settings") if shown.view("what_if").count() else shown


def marked(scope, attribute, key="value"):
    """(name, number) for each element with `data-{attribute}`."""
    found = scope.locator(f"[data-{attribute}]").evaluate_all(
        f"all => all.map(e => [e.dataset.{attribute}, e.dataset.{key}])"
    )
    return [(name, math.nan if text == "null" else float(text)) for name, text in found]


def fill(shown, label, value):
    box = shown.root.get_by_label(label, exact=True)
    box.fill(str(value))
    box.press("Enter")
    shown.ready()


def assert_parts(shown, by, expected, metrics=("recall", "fpr", "precision", "roc_auc", "cost_per_row")):
    shown.break_down(by)
    for metric in metrics:
        found = shown.parts_agree_with(expected, metric)
    met = expected["meets_goal"].rename(index=str)[found.index]
    assert [line["Goal"] == "met" for line in shown.table("breakdown")] == met.tolist()


def test_the_verdict_and_the_intervals_follow_a_drag(either):
    ev, shown = either
    seen = set()
    for share in (0.05, 0.3, 0.5, 0.9):
        shown.slide(0.4, share, steps=1).agrees_with(ev)
        here = ev.at(shown.threshold)
        verdict = here.check()
        seen.add(bool(verdict))
        assert shown.view("verdict").get_attribute("data-met") == str(bool(verdict)).lower()
        named = verdict.groups if len(verdict.groups) <= 6 else [f"{len(verdict.groups)} groups"]
        assert not verdict or all(words in shown.view("verdict").inner_text() for words in named)
    assert seen == {True, False}
    intervals = here.intervals()
    for end in ("low", "high"):
        found = dict(marked(shown.view("metrics"), "interval", end))
        assert found == pytest.approx(intervals[end][["precision", "recall", "f1", "accuracy", "flagged"]].to_dict())


def test_a_goal_met_by_luck_is_marked_and_fails_only_under_confidence(either):
    ev, shown = either
    curve, stops = ev.curve(), describe(unwrap_subject(ev), Options())["tally"]["thresholds"]
    highest = curve["threshold"][curve["recall"] >= 0.7].max()
    shown.type(max(stop for stop in stops if stop <= highest))  # With groups and folds, not every score is a stop.
    assert shown.view("verdict").get_attribute("data-met") == ("false" if ev.goal.confidence else "true")
    words = "bound is" if ev.goal.confidence else "interval reaches"
    low = ev.check(threshold=shown.threshold).table["low"]["recall"]
    expect(shown.view("metrics")).to_contain_text(f"Goal: at least 70%, but the {words} {low:.1%}.")


def test_the_shading_ends_where_the_goal_does_and_the_jumps_land_on_pythons_optima(either):
    ev, shown = either
    ((left, width),) = shown.root.locator(".cl-rail i").evaluate_all(
        "all => all.map(e => [e.style.left, e.style.width].map(parseFloat))"
    )
    stops = describe(unwrap_subject(ev), Options())["tally"]["thresholds"]
    first, last = (stops.index(round(end / 100, 3)) for end in (left, left + width))
    met = [bool(ev.check(threshold=stops[index])) for index in (first - 1, first, last, last + 1)]
    assert met == [False, True, True, False]
    assert shown.press("Best within goal").threshold == ev.best().threshold
    assert shown.press("Lowest cost").threshold == ev.best(goal=cl.Goal(costs=ev.goal.costs)).threshold


def test_an_edited_cost_moves_the_optimum(either):
    ev, shown = either
    before = shown.tab("Costs").press("Lowest cost").threshold
    costs = ev.goal.costs | {"fp": ev.goal.costs["fp"] * 12}
    fill(shown, "Cost of a false positive", costs["fp"])
    edited = ev.at(goal=cl.Goal(costs=costs))
    assert before < shown.press("Lowest cost").threshold == edited.best().threshold
    saving = edited.baseline()["cost"] - shown.agrees_with(edited)["cost"]
    assert float(shown.root.locator("[data-saving]").get_attribute("data-saving")) == pytest.approx(saving)
    assert shown.press("Best within goal").threshold == ev.best(goal=replace(ev.goal, costs=costs)).threshold
    assert shown.press("Restore the author’s settings").agrees_with(ev) and shown.threshold == ev.threshold


def test_groups_and_folds_follow_the_slider(either):
    ev, shown = either
    assert shown.break_down("shop", "recall").parts().query("worse").index.tolist() == [WEAK]
    assert_parts(shown.slide(0.4, 0.7, steps=1), "shop", ev.by_group(shown.threshold))
    assert_parts(shown.slide(0.7, 0.45, steps=1), "fold", folds := ev.by_fold(shown.threshold))
    footer = shown.break_down(metric="recall").view("breakdown").locator("tfoot")
    expect(footer).to_have_text(f"Mean of the folds{folds['recall'].mean():.1%}")


@pytest.mark.parametrize("task", ["binary", "multiclass", "regression"])
def test_the_page_marks_the_groups_that_python_finds_worse(task, keep_open):
    """The groups get worse by small steps, so that some lie on each side of the corrected bound."""
    random, group = np.random.default_rng(0), np.arange(6000) % 20
    actual = random.integers(3 if task == "multiclass" else 2, size=len(group))
    logits = random.normal(np.eye(actual.max() + 1)[actual] * (3 - group[:, None] / 8))
    if task == "regression":
        ev = cl.evaluate(logits[:, 0], predicted=random.normal(logits[:, 0], 1 + group / 10), group=group)
    else:
        ev = cl.evaluate(actual, logits, logits=True, group=group, threshold=0.6)
    shown = keep_open(ev).tab("Breakdown")
    assert 0 < ev.by_group().filter(like="_worse").to_numpy().mean() < 0.5
    for share in (0.3, 0.5, 0.7):
        expected = ev.by_group(shown.slide(0.4, share, steps=1).threshold)
        for column in expected.filter(like="_worse"):
            shown.parts_agree_with(expected, column.removesuffix("_worse"))


def test_the_projection_equals_at_prevalence(either):
    ev, shown = either
    fill(shown.tab("Costs"), "Prevalence in per cent", 4)
    found, rare = dict(marked(shown.root, "projected")), ev.at_prevalence(0.04)
    assert found == pytest.approx(rare.metrics()[list(found)].to_dict()) and "cost_per_row" in found
    expect(shown.view("prevalence")).to_contain_text(f"The goal would be {'met' if rare.check() else 'missed'}")
    assert shown.press("Use this threshold").threshold == rare.best(goal=cl.Goal(costs=ev.goal.costs)).threshold


def test_review_budgets_and_calibration_equal_pythons(strict, download):
    ev, shown = afresh(*strict)
    curve, budgets = ev.curve(), download(shown.tab("Curves").view("budgets"))
    assert budgets["Review"].tolist() == [0.01, 0.02, 0.05, 0.1, 0.2]
    for _, line in budgets.iterrows():
        most = curve[curve["flagged"] <= line["Review"]].iloc[0]
        expected = [most["threshold"], most["recall"], most["precision"], most["recall"] / most["flagged"]]
        assert line.iloc[1:].tolist() == pytest.approx(expected)
    assert shown.press("Top 20%").threshold == most["threshold"]
    found = dict(marked(shown.tab("Calibration").view("calibration"), "metric"))
    assert found == {name: getattr(ev.calibration(), name) for name in ("ece", "brier", "log_loss")}


def test_the_summary_shows_both_sets_and_stays_put_during_a_what_if(strict):
    ev, shown = afresh(*strict)
    chosen = payments(2, weight="w", goal=STRICT).best().metrics
    recalls = [line["Recall"] for line in shown.table("summary")]
    assert recalls == [f"{chosen['recall']:.1%}", f"{ev.metrics()['recall']:.1%}"]
    summary = shown.view("summary").inner_text()
    expect(shown.view("what_if")).to_have_count(0)
    expect(shown.slide(0.5, 0.9, steps=1).view("what_if")).to_contain_text("not the author’s threshold")
    assert shown.view("summary").inner_text() == summary
    assert shown.press("Restore the author’s settings").threshold == ev.threshold
    expect(shown.view("what_if")).to_have_count(0)


def test_with_a_goal_only_its_metrics_raise_the_baseline_alarm(plain, open_report):
    ev, shown = afresh(*plain)
    assert ev.metrics(0.05)["accuracy"] < ev.baseline()["accuracy"]
    expect(shown.type(0.05).view("metrics")).not_to_contain_text("than the baseline")
    contracts = open_report(cl.examples.contracts(), goal=cl.Goal(at_least={"accuracy": 0.9}))
    expect(contracts.view("metrics")).to_contain_text("No better than the baseline: always predicting “low-risk”")
    expect(contracts.view("summary")).to_contain_text("does not beat the best constant answer on accuracy")


def test_the_address_keeps_the_threshold_and_the_cell(plain):
    shown = plain[1].type(0.62).choose("fraud", "ok")
    shown.page.wait_for_url(lambda url: "#threshold=0.62&cell=0,1" in url)
    rows = shown.table("rows")
    address = shown.page.url
    shown.page.reload()
    assert (shown.ready().threshold, shown.table("rows"), shown.page.url) == (0.62, rows, address)


def test_a_table_downloads_with_names_as_typed_and_a_chart_with_its_colours(plain, download):
    ev, shown = afresh(*plain)
    table, expected = download(shown.break_down("shop", "f1").view("breakdown")), ev.by_group()
    expected = expected.loc[shown.parts().index]
    assert table["Matthews correlation"].tolist() == pytest.approx(expected["mcc"].tolist())
    assert table["Group"].tolist() == [name.replace("=1+1", "'=1+1") for name in expected.index]
    columns = table[["Recall", "Recall low", "Recall high"]].to_numpy()
    assert columns == pytest.approx(expected[["recall", "recall_low", "recall_high"]].to_numpy())
    svg = download(shown.tab("Costs").view("cost"), "SVG")
    assert "best constant answer" in ElementTree.fromstring(svg).itertext() and "var(" not in svg


def test_a_group_with_no_positives_is_not_said_to_miss_a_recall(open_report):
    goal = cl.Goal(at_least={"recall": 0.5})
    ev = cl.evaluate([1, 1, 0, 0], [0.9, 0.4, 0.2, 0.1], group=["north", "south", "west", "west"], goal=goal)
    shown = open_report(ev.at(0.5)).tab("Breakdown")
    assert [line["Goal"] for line in shown.table("breakdown")] == ["✕\xa0recall", "met", "recall undefined"]
    expect(shown.view("verdict")).to_have_text("✓ Meets the goal, but not in south")
    expect(shown.type(0.3).view("verdict")).to_have_text("✓ Meets the goal; west cannot be judged")


def test_several_classes_have_costs_groups_and_folds(open_report):
    random, pets = np.random.default_rng(0), np.array(["cat", "dog", "fox"])
    actual = random.integers(0, 3, 300)
    ev = cl.evaluate(
        pets[actual],
        predicted=pets[np.where(random.random(300) < 0.7, actual, random.integers(0, 3, 300))],
        weight=random.uniform(0.2, 3, 300),
        group=random.choice(GROUPS, 300),
        fold=np.arange(300) % 3,
        goal=cl.Goal(at_least={"f1_macro": 0.78}, costs={("cat", "dog"): 5, ("fox", "cat"): 20}),
    )
    shown = open_report(ev)
    assert "cost_per_row" in shown.tab("Costs").agrees_with(ev)
    assert_parts(shown, "group", ev.by_group(), ["accuracy", "f1_macro", "cost_per_row"])
    assert_parts(shown, "fold", ev.by_fold(), ["accuracy", "recall_macro", "cost_per_row"])


def test_the_views_for_deciding_are_legible_and_whole_on_a_narrow_dark_page(strict, contrast):
    shown = strict[1]
    shown.page.set_viewport_size({"width": 700, "height": 1000})
    shown.page.emulate_media(color_scheme="dark")
    for tab in ("Breakdown", "Costs", "Curves", "Calibration"):
        assert contrast(shown.tab(tab)) >= 4.5, tab
        assert shown.page.evaluate("document.documentElement.scrollWidth") <= 700, tab


def test_a_page_with_no_rows_and_no_stop_at_peak_f1_is_whole(open_report):
    # One amount lies between the peak and the start, so a stop at the peak would give it away.
    data = {"y": [0, 0, 1, 0, 1, 1, 1, 1], "s": [0.1, 0.2, 0.3, 0.25, 0.6, 0.7, 0.8, 0.9], "amount": range(1, 9)}
    data = pd.concat([pd.DataFrame(data), pd.DataFrame({"y": [1] + [0] * 9, "s": 0.05, "amount": 7})])
    shown = open_report(cl.evaluate("y", "s", data=data, goal=cl.Goal(costs={"fn": "amount"})), rows=0)
    expect(shown.view("metrics")).to_contain_text("Peaks at 90.9%.")  # 5 of 6 caught, with no false alarm.
    expect(shown.view("pr")).to_contain_text("chance")
