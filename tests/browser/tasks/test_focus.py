"""A report that is focused on a group, slice, period or fold shows what `ev.where` gives for its rows."""

import re

import duckdb
import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

import cutline as cl
from cutline.render import focus

SIZE = 900
ANIMALS = ["pet/cat", "pet/dog", "wild/fox", "wild/owl"]
TAGS = ["red", "big", "old"]


def sigmoid(values):
    return 1 / (1 + np.exp(-values))


@pytest.fixture(scope="module")
def data():
    random = np.random.default_rng(0)
    site = random.choice(["north", "south", "west"], SIZE)
    skill = np.where(site == "south", 0.6, 2.0)
    sick, animal, tags = random.random(SIZE) < 0.4, random.integers(4, size=SIZE), random.random((SIZE, 3)) < 0.4
    odds = np.exp(random.normal(skill[:, None] * np.eye(4)[animal]))
    price = random.normal(50, 10, SIZE)
    return pd.DataFrame(
        {
            "site": site,
            "row": [f"row {i}" for i in range(SIZE)],
            "weight": random.integers(1, 4, SIZE) / 2,
            "sick": sick,
            "risk": sigmoid(random.normal(skill * (sick - 0.5))),
            "animal": np.take(ANIMALS, animal),
            **dict(zip(ANIMALS, (odds / odds.sum(axis=1, keepdims=True)).T, strict=True)),
            **dict(zip(TAGS, tags.T.astype(int), strict=True)),
            **{f"p_{tag}": sigmoid(random.normal(skill * (tags[:, i] - 0.5))) for i, tag in enumerate(TAGS)},
            "price": price,
            "guess": price + random.normal(0, 4 / skill),
        }
    )


GOAL = cl.Goal({"recall": 0.6}, costs={"fp": 1, "fn": 4})
TASKS = {
    "binary": {"actual": "sick", "score": "risk", "goal": GOAL},
    "weighted": {"actual": "sick", "score": "risk", "weight": "weight"},
    "zone": {"actual": "sick", "score": "risk", "threshold": (0.4, 0.6)},
    "multiclass": {"actual": "animal", "score": ANIMALS, "weight": "weight"},
    "hierarchy": {"actual": "animal", "score": ANIMALS, "hierarchy": "/"},
    "multilabel": {"actual": TAGS, "score": {tag: f"p_{tag}" for tag in TAGS}},
    "regression": {"actual": "price", "predicted": "guess", "task": "regression"},
}


def evaluated(data, task):
    return cl.evaluate(data=data, group="site", **TASKS[task])


@pytest.fixture(scope="module")
def binary_report(data, write_report):
    return write_report(evaluated(data, "binary"), columns=["row", "site"])


def listed(shown):
    return [row["row"] for row in shown.table("rows")]


def part_button(shown, name):
    return shown.view("breakdown").get_by_role("button", name=name, exact=True).first


def focus_on(shown, name):
    part_button(shown.tab("Breakdown"), name).click()
    expect(shown.view("focus")).to_contain_text(f"Only site = {name}")
    return shown.ready()


@pytest.mark.parametrize("task", TASKS)
def test_a_focused_page_equals_where_before_and_after_a_drag(data, open_report, task):
    ev = evaluated(data, task)
    south = ev.where("site == 'south'")
    shown = focus_on(open_report(ev, columns=["row"]), "south").tab("All metrics").press("All mistakes")
    start = shown.threshold
    for _ in range(2):
        own = south.at(shown.threshold)
        numbers = shown.metrics_agree_with(own) if task in ("multilabel", "regression") else shown.agrees_with(south)
        assert set(numbers) == set(own.metrics().index)
        if task == "multilabel":
            for tag, counts in own.per_class().iterrows():
                expect(shown.cell(tag, f"not {tag}")).to_have_accessible_name(re.compile(f": {counts['fn']:.0f}$"))
            assert listed(shown) and set(listed(shown)) <= set(own.mistakes()["row"])
        else:
            assert listed(shown) == own.mistakes()["row"][:10].tolist()
        shown.drag(shown.view("scores").locator(".cl-track"), (0.5, 0.3), (0.45, 0.3))
    assert shown.threshold != start

    shown.press("Back to all rows").metrics_agree_with(ev.at(shown.threshold))


@pytest.mark.parametrize("task", ["weighted", "regression"])
def test_a_focused_slice_period_and_fold_equal_where_before_and_after_a_drag(data, open_report, task):
    row = np.arange(SIZE)
    data = data.assign(day=[f"{n % 28 + 1}/{n % 6 + 1}/2024" for n in row], fold=row // 300, size=row % 50)
    is_broken = (data["site"] == "west") & (data["size"] > 20)
    data = data.assign(risk=data["risk"].mask(is_broken, 1 - data["risk"]), guess=data["guess"] + 9 * is_broken)
    ev = cl.evaluate(data=data, time="day", fold="fold", **TASKS[task])
    weakest = ev.slices(["site", "size"]).iloc[0]
    assert weakest["slice"] == "site = west and size > 20"
    parts = {
        "Weak slices": (weakest["slice"], weakest["query"]),
        "quarter": ("2024Q2", "day >= '2024-04-01'"),
        "fold": ("1", "fold == 1"),
    }
    shown = open_report(ev, columns=["row"], slices=["site", "size"], period="quarter")
    for by, (name, query) in parts.items():
        part_button(shown.break_down(by), name).click()
        expect(shown.view("focus")).to_contain_text(name)
        start = shown.ready().tab("All metrics").press("All mistakes").threshold
        for ends in ((0.5, 0.4 + 0.01 * len(by)), None):
            own = ev.where(query).at(shown.threshold)
            numbers = shown.metrics_agree_with(own) if task == "regression" else shown.agrees_with(own)
            assert set(numbers) == set(own.metrics().index)
            assert listed(shown) == own.mistakes()["row"][:10].tolist()
            if ends:
                shown.slide(*ends)
        assert shown.threshold != start
        shown.press("Back to all rows")


def test_a_lazy_tables_report_holds_each_groups_own_rows(data, open_report):
    shown = focus_on(open_report(evaluated(duckdb.from_df(data), "binary"), columns=["row"]), "south")
    south = evaluated(data, "binary").where("site == 'south'")
    shown.slide(0.5, 0.4).choose(True, False).agrees_with(south)
    assert listed(shown) == south.rows(True, False, shown.threshold)["row"][:10].tolist()


def test_a_group_is_shown_at_its_own_threshold(data, open_report):
    ev = evaluated(data, "weighted")
    shown = focus_on(open_report(ev.at({"north": 0.3, "south": 0.6, "west": 0.5}), columns=["row"]), "south")
    south = ev.where("site == 'south'").at(0.6)
    shown.press("All mistakes").metrics_agree_with(south)
    assert set(listed(shown)) <= set(south.mistakes()["row"]) and listed(shown)


@pytest.mark.parametrize("task", ["binary", "regression"])
def test_a_report_without_rows_opens_a_group_too(data, open_report, task):
    ev = evaluated(data, task)
    if task == "binary":
        ev = ev.at(goal=cl.Goal(at_most={"cost_per_row": 9}, costs={"fp": 1, "fn": "price"}))
    shown = focus_on(open_report(ev, rows=0), "south").tab("All metrics")
    numbers = shown.metrics_agree_with(ev.where("site == 'south'").at(shown.threshold))
    assert not {"cost", "cost_per_row", "max_error"} & set(numbers)


def test_the_other_tabs_and_the_downloads_are_the_groups_own(data, open_report, binary_report):
    south = evaluated(data, "binary").where("site == 'south'")
    shown = focus_on(open_report(binary_report), "south")
    expect(shown.view("summary")).to_have_count(0)
    expect(shown.view("focus")).to_contain_text(f"{(data['site'] == 'south').sum()} rows")
    expect(shown.view("verdict")).to_have_attribute("data-met", str(south.metrics()["recall"] >= 0.6).lower())
    expect(shown.view("scores")).to_contain_text("For all rows, jump to")

    costs = shown.tab("Costs").view("costs")
    expect(costs).to_contain_text(f"The predictions cost {south.metrics()['cost']:.0f},")
    expect(costs).to_contain_text(f"the best constant answer, which costs {south.baseline()['cost']:.0f}.")
    expect(shown.tab("Calibration").view("calibration")).to_contain_text(f"{south.calibration().brier:.3f}")
    with shown.page.expect_download() as started:
        shown.view("matrix").get_by_role("button", name="Download as CSV").click()
    assert started.value.suggested_filename.startswith("site-south-")


def test_the_focus_is_in_the_address(data, open_report, explorer_in, binary_report):
    ev = evaluated(data, "binary")
    shown = focus_on(open_report(binary_report), "south")
    shown.page.reload()
    explorer_in(shown.page).agrees_with(ev.where("site == 'south'"))
    shown.page.go_back()
    expect(shown.view("focus")).to_have_count(0)
    shown.ready().agrees_with(ev)
    shown.page.go_forward()
    expect(shown.view("focus")).to_contain_text("south")
    for place in ("0,9", "7,0", "south", "0"):
        shown.page.evaluate("place => location.hash = `part=${place}`", place)
        expect(shown.view("focus")).to_have_count(0)
        shown.ready().agrees_with(ev)


def test_the_keyboard_goes_to_the_label_and_back_to_where_it_was(open_report, binary_report):
    shown = open_report(binary_report).tab("Breakdown")
    shown.page.set_viewport_size({"width": 1200, "height": 640})
    button = part_button(shown, "south")
    button.evaluate("button => button.scrollIntoView({block: 'end'})")
    top = button.bounding_box()["y"]
    button.press("Enter")
    expect(shown.view("focus")).to_be_focused()
    expect(shown.view("focus")).to_be_in_viewport(ratio=0.99)
    expect(shown.view("matrix")).to_be_in_viewport(ratio=0.99)

    shown.page.keyboard.press("Tab")
    shown.page.keyboard.press("Enter")
    expect(button).to_be_focused()
    assert button.bounding_box()["y"] == pytest.approx(top, abs=2)


def test_a_count_in_the_breakdown_leads_to_its_rows(data, open_report, binary_report):
    shown = open_report(binary_report).tab("Breakdown")
    link = shown.view("breakdown").get_by_role("row").filter(has_text="south").get_by_role("button", name="See")
    count = re.search(r"\d+", link.inner_text())[0]
    link.click()
    expect(shown.view("rows")).to_have_accessible_name(re.compile(f"^{count} "))
    expect(shown.view("rows")).to_be_in_viewport()
    expect(shown.view("focus")).to_be_in_viewport()
    assert {row["site"] for row in shown.ready().table("rows")} == {"south"}


def test_a_report_says_when_it_cannot_open_every_part(data, open_report, monkeypatch):
    monkeypatch.setattr(focus, "MAX_PARTS", 1)
    shown = open_report(evaluated(data, "binary")).tab("Breakdown")
    expect(shown.view("focus_limit")).to_contain_text("only 1 of these 3: the clearly worse")
    expect(part_button(shown, "north")).to_have_count(0)
    focus_on(shown, "south")
