"""The panel of rows in a report: where it opens, what leads to it, and how its rows are read."""

import re
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

import cutline as cl

SIZE = 300
CLASSES = ["cat", "dog", "fox"]
COLUMNS = ["text", "year", "day", "change"]
LONG_TEXT = "A long story, " + "and then some more, " * 30 + "and its end."
SCREENS = {"desktop": (1280, 900, {}), "phone": (390, 760, {"has_touch": True})}


@pytest.fixture(scope="module")
def data():
    random = np.random.default_rng(0)
    actual = random.integers(0, 3, SIZE)
    scores = np.exp(random.normal(1.2 * np.eye(3)[actual]))
    frame = pd.DataFrame(scores / scores.sum(axis=1, keepdims=True), columns=CLASSES)
    return frame.assign(
        animal=np.take(CLASSES, actual),
        guess=frame.idxmax(axis=1),
        text=[f"{'(a.*b)' if i % 3 == 0 else 'a and b'} {LONG_TEXT}" for i in range(SIZE)],
        year=random.integers(2018, 2024, SIZE).astype(float),
        day=pd.date_range("2024-01-01", periods=SIZE),
        change=random.permutation(SIZE) - 150,
    )


@pytest.fixture(scope="module")
def evaluations(data):
    return {
        "binary": cl.evaluate(data.animal == "cat", "cat", data=data),
        "classes": cl.evaluate("animal", CLASSES, data=data),
        "labels": cl.evaluate([{one} for one in data.animal], CLASSES, data=data, threshold=0.5),
        "regression": cl.evaluate("cat", predicted=data.cat + data.dog - 0.3, data=data, threshold=0.25),
    }


@pytest.fixture(scope="module")
def reports(evaluations, write_report):
    return {task: write_report(ev, columns=COLUMNS, rows=SIZE) for task, ev in evaluations.items()}


def listed(shown):
    return [int(row["Row"]) for row in shown.ready().table("rows")]


def all_listed(shown):
    while (more := shown.view("rows").get_by_role("button", name="Show more")).count():
        more.click()
    return listed(shown)


def search(shown, text):
    shown.root.get_by_role("searchbox", name="Search rows").fill(text)
    return shown.ready()


@pytest.mark.parametrize("screen", SCREENS)
@pytest.mark.parametrize(
    ("task", "clicked", "cell"),
    [
        ("binary", (True, False), (True, False)),
        ("classes", ("cat", "dog"), ("cat", "dog")),
        ("labels", ("cat", "not cat"), ("cat",)),
    ],
)
def test_a_cells_rows_open_in_the_window_and_are_searched_and_sorted(
    open_file, explorer_in, evaluations, reports, screen, task, clicked, cell
):
    width, height, options = SCREENS[screen]
    page = open_file(reports[task], **options)
    page.set_viewport_size({"width": width, "height": height})
    shown, rows = explorer_in(page), evaluations[task].rows(*cell)
    expect(shown.view("rows")).to_have_count(0)
    button = shown.cell(*clicked)
    if screen == "phone":
        button.tap()
    else:
        button.click()
    expect(shown.view("rows")).to_be_in_viewport(ratio=0.99)
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    assert listed(shown) == rows.index[:10].tolist()

    rows = rows[rows.index % 3 == 0]
    assert listed(search(shown, "(A.*b")) == rows.index[:10].tolist()
    assert listed(shown.press("change")) == rows.change.sort_values().index[:10].tolist()
    assert listed(shown.press("change")) == rows.change.sort_values(ascending=False).index[:10].tolist()
    expect(shown.press("Close rows").view("rows")).to_have_count(0)
    expect(button).to_be_focused()


@pytest.mark.parametrize("task", ["binary", "classes", "labels", "regression"])
def test_all_mistakes_are_one_click_and_follow_the_slider(open_report, evaluations, reports, task):
    shown, ev = open_report(reports[task]).press("All mistakes"), evaluations[task]
    expect(shown.view("rows")).to_be_in_viewport(ratio=0.99)
    assert all_listed(shown) == ev.mistakes().index.tolist()
    expected = ev.mistakes(shown.slide(0.5, 0.6).threshold).index.tolist()
    assert all_listed(shown) == expected != ev.mistakes().index.tolist()
    expect(shown.view("rows")).to_have_attribute("aria-label", re.compile(f"^{len(expected)} "))


def test_a_classs_counts_and_its_own_matrix_lead_to_their_rows(open_report, reports, data):
    shown = open_report(reports["classes"]).tab("Classes")
    for title, query in [
        ("Rows", "animal == 'dog'"),
        ("TP", "animal == guess == 'dog'"),
        ("FP", "animal != 'dog' == guess"),
        ("FN", "animal == 'dog' != guess"),
    ]:
        expected = data.query(query).index.tolist()
        assert sorted(all_listed(shown.press(f"{title} of dog: {len(expected)}"))) == expected
        expect(shown.view("rows")).to_be_in_viewport()

    part = shown.press("Close rows").press("fox").part("one_vs_rest").choose("fox", "not fox")
    expect(part.view("rows")).to_be_in_viewport(ratio=0.99)
    missed = data.fox[(data.animal == "fox") & (data.fox < part.slide(0.5, 0.3).threshold)]
    assert all_listed(part) == missed.sort_values().index.tolist()


def test_a_labels_true_negatives_and_its_own_matrix_lead_to_their_rows(open_report, reports, data):
    shown = open_report(reports["labels"]).choose("not dog", "not dog")
    assert listed(shown) == data.dog[data.animal != "dog"].nsmallest(10).index.tolist()
    part = shown.press("Close rows").press("dog").part("one_vs_rest").choose("dog", "not dog")
    assert listed(part) == data.dog[data.animal == "dog"].nsmallest(10).index.tolist()


def test_a_distance_in_a_hierarchy_leads_to_its_mistakes(open_report, data):
    ev = cl.evaluate("animal", CLASSES, data=data, hierarchy={"cat": "pets", "dog": "pets", "fox": "wild"})
    siblings = data.query("animal != guess and animal != 'fox' and guess != 'fox'").index.tolist()
    shown = open_report(ev).tab("Classes")
    shown.view("distances").get_by_role("button", name=str(len(siblings)), exact=True).first.click()
    assert sorted(all_listed(shown)) == siblings


def test_a_row_opens_by_keyboard_with_all_its_columns_and_its_top_scores(open_report, evaluations, reports):
    shown = open_report(reports["classes"]).choose("cat", "dog")
    first, second = (row for _, row in evaluations["classes"].rows("cat", "dog")[:2].iterrows())
    line = shown.table("rows")[0]
    assert (line["year"], line["day"]) == (str(int(first.year)), f"{first.day:%Y-%m-%d}")
    assert "its end" not in line["text"] and first.text in shown.press("More").table("rows")[0]["text"]

    button = shown.root.get_by_role("button", name=f"Open row {first.name}", exact=True)
    button.press("Enter")
    opened = shown.root.get_by_role("group", name=f"Row {first.name}", exact=True)
    expect(opened).to_contain_text(first.text)
    scores = first[CLASSES].astype(float).sort_values(ascending=False)
    expect(opened.get_by_label("Top scores")).to_contain_text("".join(f"{k}{v:.4f}" for k, v in scores.items()))
    expect(shown.press("Next row").root.get_by_role("group", name=f"Row {second.name}", exact=True)).to_be_visible()
    shown.page.keyboard.press("Escape")
    expect(button).to_be_focused()
    shown.page.keyboard.press("Escape")
    expect(shown.cell("cat", "dog")).to_be_focused()
    expect(shown.view("rows")).to_have_count(0)


def test_a_second_click_releases_a_regressions_cell(open_report, reports):
    shown = open_report(reports["regression"])
    shown.view("heatmap").get_by_role("group").press("ArrowUp")
    expect(shown.ready().view("rows")).to_be_in_viewport()
    chosen = shown.view("heatmap").locator("svg path[stroke-width='2']").last.bounding_box()
    shown.page.mouse.click(chosen["x"] + chosen["width"] / 2, chosen["y"] + chosen["height"] / 2)
    expect(shown.view("rows")).to_have_count(0)


def file_name(view):
    with view.page.expect_download() as started:
        view.get_by_role("button", name=re.compile("^Download (these rows )?as CSV")).click()
    return started.value.suggested_filename


def test_downloads_say_what_they_hold(open_report, evaluations, download):
    ev = evaluations["classes"]
    shown, total = open_report(ev, rows=5).choose("cat", "dog"), len(ev.rows("cat", "dog"))
    expect(search(shown, "no such text").view("rows")).to_contain_text(f"holds only 5 of the {total} rows")
    name = file_name(search(shown, "").view("rows"))
    assert name == f"{total}-rows-actually-cat-predicted-dog-only-5-of-{total}-rows.csv"
    svg = ElementTree.fromstring(download(shown.press("fox").part("one_vs_rest").view("scores"), "SVG"))
    assert {*svg.itertext()} >= {"fox against the rest: Histogram of the scores", "Above the line: Actually fox"}
    assert any(text.startswith("Each half has its own") for text in svg.itertext())


def test_disagreements_are_searched_and_their_download_says_that_it_is_a_part(open_report, data):
    actual = data.animal == "cat"
    own = cl.evaluate(actual, "cat", data=data)
    models = {"own": own.at(0.5), "other": own.at(1.0)}
    total = (actual & (data.cat >= 0.5)).sum()
    shown = open_report(cl.compare(models), rows=20, columns=["text"]).tab("Disagreements")
    shown.root.get_by_label("Which models").select_option(label="own is right, other is wrong")
    assert file_name(shown.view("disagreements")) == f"own-is-right-other-is-wrong-only-20-of-{total}-rows.csv"
    found = search(shown, "a.*b").table("disagreements")
    assert found and all(int(row["Row"]) % 3 == 0 for row in found)
    model = shown.press("own").part("model").choose(True, False)
    assert listed(model) == models["own"].rows(True, False, model.threshold).index[:10].tolist()
