"""The Breakdown tab, and goals for groups and classes in the status line, against Python's numbers."""

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

import cutline as cl


def orders(rows=6000):
    """Recall is poor in region 27 and in October, and above all in small orders from the app."""
    random = np.random.default_rng(0)
    data = pd.DataFrame(
        {
            "late": random.random(rows) < 0.4,
            "region": [f"region {code:02}" for code in random.integers(31, size=rows)],
            "channel": random.choice(["app", "shop", "web"], rows),
            "items": random.integers(1, 11, rows),
            "day": pd.Timestamp("2024-01-01") + pd.to_timedelta(random.integers(365, size=rows), "D"),
        }
    )
    is_weak = (data["channel"] == "app") & (data["items"] <= 3)
    signal = 3 - 2 * is_weak - 2 * (data["region"] == "region 27") - 1.2 * (data["day"].dt.month == 10)
    return data.assign(score=(1 / (1 + np.exp(-random.normal(data["late"] * signal - 1.5)))).round(3))


@pytest.fixture(scope="module")
def whole(keep_open):
    goal = cl.Goal(at_least={"recall": 0.85}, at_most={"flagged": 0.5})
    ev = cl.evaluate("late", "score", data=orders(), group="region", time="day", goal=goal)
    return ev, keep_open(ev, slices=["channel", "items"])


def finding(shown):
    return shown.view("breakdown").locator("[data-finding]")


def gap_agrees(shown, gaps, metric):
    gap = shown.view("breakdown").locator(f"[data-gap={metric}]")
    found = [float(gap.get_attribute(f"data-{name}")) for name in ("value", "low", "high")]
    assert found == pytest.approx(gaps.loc[metric, ["gap", "low", "high"]].tolist(), abs=1e-8)


def test_compas_by_race_shows_the_gap_in_false_positive_rates_unasked(shared, open_report):
    """The rates are ProPublica's."""
    data = pd.read_csv(shared / "compas.csv")
    ev = cl.evaluate("two_year_recid", "decile_score", data=data, group="race", threshold=5)
    shown = open_report(ev)
    said = "False positive rate differs by race: it is 44.8% for African-American, against 23.5% for Caucasian."
    expect(shown.view("summary")).to_contain_text(said)
    first = shown.table("breakdown")[0]
    assert (first["Group"], first["Negatives"], first["False positive rate"]) == (
        "African-American",
        "1,795",
        "▼ 44.8%",
    )
    assert first["False alarms"] == "See 805 false alarms"
    assert shown.parts()["value"][["African-American", "Caucasian"]].tolist() == pytest.approx(
        [0.4485, 0.2345], abs=5e-5
    )
    for threshold in (5, 2, 9):  # The tab keeps its metric as the threshold moves.
        gap_agrees(shown.type(threshold), ev.gaps(threshold), "fpr")


def test_a_weak_region_among_many_is_named_and_listed_first(whole):
    ev, shown = whole
    shown.type(0.5).break_down("region", "recall")
    assert not ev.check() and shown.table("breakdown")[0]["Group"] == "region 27"
    expect(finding(shown)).to_contain_text("It is clearly lower for “region 27”.")
    expect(shown.view("summary")).to_contain_text("region 27")


def test_a_review_budget_limits_no_group(whole):
    ev, shown = whole
    expected = ev.by_group(shown.type(0.35).threshold)
    assert ((expected["flagged"] > 0.5) & (expected["recall"] >= 0.85)).any()
    for line in shown.break_down("region", "recall").table("breakdown"):
        assert (line["Goal"] == "met") == (expected.loc[line["Group"], "recall"] >= 0.85)


def test_slices_are_pythons_and_follow_the_slider(whole):
    ev, shown = whole
    found = ev.slices(["channel", "items"], metric="recall").set_index("slice")
    parts = shown.type(0.5).break_down("Weak slices", "recall").parts()
    assert parts.index.tolist() == found.index.tolist() and parts["worse"].all()
    assert found.index[0] == "channel = app and items ≤ 3"
    expect(shown.root.get_by_role("button", name=found.index[0], exact=True)).to_be_visible()
    assert shown.table("breakdown")[0]["Share of misses"] == f"{found['share_of_mistakes'].iloc[0]:.0%}"
    moved = [ev.where(query).metrics(0.7)["recall"] for query in found["query"]]
    assert shown.type(0.7).parts()["value"].tolist() == pytest.approx(moved)


def test_under_another_metric_the_slices_name_the_one_that_was_searched(whole):
    shown = whole[1].type(0.5)
    expect(finding(shown.break_down("Weak slices", "fpr"))).to_contain_text(
        "It is not clearly worse in any listed slice. The search was for worse recall, not false positive rate."
    )
    expect(finding(shown.break_down(metric="recall"))).not_to_contain_text("The search")


def test_the_trend_marks_the_periods_that_python_finds_worse(whole, download):
    ev, shown = whole
    expect(finding(shown.type(0.5).break_down("month", "recall"))).to_contain_text("clearly lower in 2024-10 than")
    expect(shown.view("trend")).to_contain_text("goal 85%")
    assert shown.parts().index.tolist() == [f"2024-{month:02}" for month in range(1, 13)]
    for threshold in (0.05, 0.2, 0.8):
        expected = ev.by_time(shown.type(threshold).threshold)
        for metric in ("recall", "precision", "accuracy", "roc_auc"):
            shown.parts_agree_with(expected, metric)
    table = download(shown.view("breakdown")).set_index("Period").sort_index()
    assert table["PSI"].tolist() == pytest.approx(expected["psi"].tolist())
    for view in ("trend_positives", "trend_flagged", "trend_psi"):
        expect(shown.view(view).locator(".mark-symbol path")).to_have_count(12)


def test_with_skewed_weights_the_marks_are_pythons_and_a_narrow_trend_is_legible(open_report):
    data = orders(12_000).query("day < '2024-06-01' and region < 'region 15'")
    weight = np.random.default_rng(0).lognormal(0, 1.5, len(data))
    is_broken = (data["day"] >= "2024-05-13") | (data["region"] == "region 03")
    data = data.assign(score=data["score"].mask(is_broken, 1 - data["score"]))
    ev = cl.evaluate("late", "score", data=data, weight=weight, group="region", time="day")
    shown = open_report(ev, period="week")
    for threshold in (0.3, 0.6):
        shown.type(threshold)
        for by, table in {"region": ev.by_group(threshold), "week": ev.by_time(threshold, period="week")}.items():
            assert shown.break_down(by).parts_agree_with(table, "accuracy")["worse"].any()
    shown.page.set_viewport_size({"width": 700, "height": 900})
    labels = shown.ready().view("trend_psi").locator(".role-axis-label text", has_text="2024")
    expect(labels).to_have_text(["2024-01-01"])
    assert shown.view("breakdown").get_by_text("2024-01-01/").evaluate("name => name.getClientRects().length") == 1


def test_the_address_keeps_the_breakdown_and_the_metric(whole):
    shown = whole[1].break_down("region", "npv")
    shown.page.wait_for_url(lambda url: "by=1" in url and "metric=npv" in url)
    before = shown.table("breakdown")
    shown.page.reload()
    assert shown.ready().table("breakdown") == before and "Negative predictive value" in before[0]


def test_a_printout_has_every_breakdown(whole):
    shown = whole[1].tab("All metrics")
    shown.page.evaluate("dispatchEvent(new Event('beforeprint'))")
    headings = shown.root.locator("[data-view=parts] > .cl-heading")
    expect(headings).to_have_text(["Weak slices", "By region", "By month"])
    shown.ready().page.evaluate("dispatchEvent(new Event('afterprint'))")
    expect(headings).to_have_count(0)


def test_the_tab_says_when_no_slice_stands_out(open_report):
    random = np.random.default_rng(0)
    data = pd.DataFrame({"y": random.random(500) < 0.5, "p": random.random(500), "age": random.integers(18, 80, 500)})
    shown = open_report(cl.evaluate("y", "p", data=data), slices=True)
    expect(finding(shown.break_down())).to_contain_text("No slice stands out: accuracy is not clearly worse")


def statuses_follow_check(shown, ev, thresholds):
    seen = []
    for threshold in thresholds:
        seen.append(bool(ev.at(threshold).check()))
        expect(shown.type(threshold).view("verdict")).to_have_attribute("data-met", str(seen[-1]).lower())
    assert set(seen) == {True, False}


@pytest.mark.parametrize("confidence", [None, 0.9])
def test_the_status_line_follows_limits_on_a_gap_and_on_each_group(confidence, open_report):
    goal = cl.Goal(at_least={"recall": 0.9}, max_gap={"fpr": 0.04}, each="group", confidence=confidence)
    ev = cl.evaluate("late", "score", data=orders(), group="channel", goal=goal)
    shown = open_report(ev)
    statuses_follow_check(shown, ev, (0.01, 0.03, 0.05, 0.1, 0.15, 0.2, 0.25, 0.3, 0.35))
    assert ev.metrics(0.3)["recall"] > 0.91 > 0.9 > ev.by_group(0.3).loc["app", "recall"]
    expect(shown.type(0.3).view("verdict")).to_contain_text("✕ Misses the goal: recall ≥ 90% in app")


@pytest.mark.parametrize("confidence", [None, 0.9])
def test_the_status_line_follows_a_limit_on_each_class(confidence, open_report):
    random = np.random.default_rng(0)
    actual = random.integers(3, size=900)
    logits = random.normal(np.eye(3)[actual] * [3, 3, 2])
    goal = cl.Goal(at_least={"recall": 0.7}, each="class", confidence=confidence)
    ev = cl.evaluate(actual, logits, logits=True, goal=goal, threshold=0.5)
    shown = open_report(ev)
    statuses_follow_check(shown, ev, (0.4, 0.55, 0.58, 0.6, 0.62, 0.65, 0.7))
    expect(shown.view("verdict")).to_contain_text("recall ≥ 70% in “2”")


@pytest.fixture(scope="module")
def crossed(keep_open):
    data = orders().assign(size=lambda d: np.where(d["items"] > 3, "more-than-three-items", "up-to-three-items"))
    goal = cl.Goal(at_least={"recall": 0.75}, at_most={"fpr": 0.2}, max_gap={"recall": 0.1}, each="group")
    ev = cl.evaluate("late", "score", data=data, group=["channel", "size"], weight="items", goal=goal)
    return ev, keep_open(ev)


def test_a_gap_has_pythons_interval(crossed):
    ev, shown = crossed
    for title, by in (("size", "size"), ("channel × size", None)):
        gaps = ev.gaps(0.5, by=by)
        for metric in ("recall", "f1", "roc_auc", "fpr"):
            gap_agrees(shown.type(0.5).break_down(title, metric), gaps, metric)
    expect(finding(shown)).to_contain_text("(95% interval 0.0 to")
    expect(finding(shown)).to_contain_text("so it may be chance")
    expect(finding(shown.break_down("size", "recall"))).to_contain_text(
        "10 points between the groups of channel × size"
    )


def test_the_goal_column_and_the_status_line_say_what_is_missed_and_where(crossed):
    ev, shown = crossed
    assert ev.by_group(0.5).query("recall < 0.75").index.tolist() == [("app", "up-to-three-items")]
    lines = shown.type(0.5).break_down("channel × size", "fpr").table("breakdown")
    assert {line["Group"]: line["Goal"] for line in lines if line["Goal"] != "met"} == {
        "app, up-to-three-items": "✕\xa0recall"
    }
    expect(shown.view("verdict")).to_have_text(
        "✕ Misses the goal: recall ≥ 75% in “app, up-to-three-items”; gap in recall ≤ 10 points"
    )


def test_a_focused_page_keeps_the_verdict_on_the_gap(crossed):
    shown = crossed[1].type(0.5).break_down("channel").press("web")
    verdicts = shown.root.locator("[data-view=verdict]")
    expect(verdicts).to_contain_text(["✓ Meets recall ≥ 75%, false positive rate ≤ 20%", "gap in recall ≤ 10 points"])
    shown.press("Back to all rows")


def test_names_wrap_only_between_the_columns_on_a_narrow_page(crossed):
    shown = crossed[1].type(0.5).break_down("channel × size", "fpr")
    size = shown.page.viewport_size
    shown.page.set_viewport_size({"width": 700, "height": 900})
    table = shown.ready().view("breakdown").get_by_role("group", name="By channel × size")
    assert table.evaluate("e => e.scrollWidth <= e.clientWidth")
    lines = "all => all.map(e => e.offsetHeight / parseFloat(getComputedStyle(e).lineHeight))"
    assert max(table.locator("tbody td:first-child button").evaluate_all(lines)) < 2.5
    shown.page.set_viewport_size(size)


def test_the_status_line_says_when_the_best_within_the_goal_flags_every_row(open_report):
    actual, score = [1, 0, 0, 1, 0, 0], [0.9, 0.8, 0.7, 0.3, 0.2, 0.1]
    shown = open_report(
        cl.evaluate(actual, score, group=list("aaabbb"), goal=cl.Goal(max_gap={"fpr": 0.1, "fnr": 0.1}))
    )
    expect(shown.press("Best within goal").view("verdict")).to_have_text("✓ Meets the goal, but flags every row")


def test_in_a_review_zone_the_mistakes_are_those_that_lower_the_metric(open_report):
    ev = cl.evaluate("late", "score", data=orders(600), group="channel", threshold=(0.3, 0.7))
    positives = orders(600).query("late")
    expected = (positives["score"] < 0.7).groupby(positives["channel"]).sum().astype(str).to_dict()
    lines = open_report(ev).break_down(metric="recall").table("breakdown")
    assert {line["Group"]: line["Missed or unanswered rows"] for line in lines} == expected
