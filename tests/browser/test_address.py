"""A report's address holds the whole view, and its history holds one entry for each action."""

from functools import cache

import pytest
from playwright.sync_api import expect

import cutline as cl

COSTS = cl.Goal(costs={"fp": 5, "fn": 100})
ACTUAL = [1, 1, 1, 1, 0, 0, 0, 0]
SHARP, BLUNT = [0.9, 0.8, 0.6, 0.3, 0.7, 0.25, 0.2, 0.1], [0.9, 0.2, 0.25, 0.6, 0.1, 0.8, 0.7, 0.3]
LABELS = [[1, 0], [1, 1], [0, 1], [0, 0]], [[0.9, 0.2], [0.4, 0.8], [0.3, 0.6], [0.1, 0.7]]
SUBJECTS = {
    "binary": lambda: [cl.examples.fraud(1000).at(goal=COSTS), *(f"## Part {name}" for name in "ABCD")],
    "classes": lambda: cl.examples.tickets(300).at(0.6),
    "tree": cl.examples.animals,
    "playground": cl.playground,
    "comparison": lambda: cl.compare({"sharp": cl.evaluate(ACTUAL, SHARP), "blunt": cl.evaluate(ACTUAL, BLUNT)}),
    "two": lambda: [cl.evaluate(*LABELS), cl.evaluate(ACTUAL, SHARP, threshold=(0.3, 0.7))],
}


@pytest.fixture(scope="module")
def report(write_report):
    return cache(lambda name: write_report(SUBJECTS[name]()))


@pytest.fixture
def visit(report, browser, explorer_in):
    """`visit(name, fragment)` opens a report afresh, as the receiver of a link does. A script error fails the test."""
    errors = []
    with browser.new_context(offline=True, permissions=["clipboard-read", "clipboard-write"]) as context:

        def opened(name, fragment=""):
            address, page = report(name).as_uri(), context.new_page()
            page.on("pageerror", lambda error: errors.append(error))
            page.goto(f"{address}#{fragment}" if fragment else address)
            return explorer_in(page)

        yield opened
    assert not errors


def fragment_of(shown, part):
    """The address after its "#", once it holds `part`."""
    shown.page.wait_for_function("part => location.hash.includes(part)", arg=part)
    return shown.page.evaluate("location.hash.slice(1)")


def enter(shown, label, value):
    box = shown.root.get_by_label(label, exact=True)
    box.fill(str(value))
    box.press("Enter")
    return shown.ready()


def edit_binary(shown):
    shown.type(0.3).choose("fraud", "ok").press("% of actual").tab("Costs")
    enter(enter(shown, "Cost of a false positive", 40), "Prevalence in per cent", 2)


def edit_classes(shown):
    shown.view("classes").locator("tbody button").first.click()
    shown.part("one_vs_rest").slide(0.5, 0.2, steps=1)
    shown.press("All mistakes")


def edit_tree(shown):
    shown.press("Level 1").view("matrix").locator("[aria-label^='actual ']").nth(1).click()


def edit_playground(shown):
    shown.press("A rare disease").type(0.4321)


def edit_comparison(shown):
    shown.tab("Disagreements").root.get_by_label("Which models").select_option(index=1)
    shown.press("blunt").part("model").type(0.25).tab("All metrics")


@pytest.mark.parametrize(
    ("name", "edit", "parts"),
    [
        ("binary", edit_binary, "threshold=0.3 cell=0,1 show=actual tab=costs cost_fp=40 prevalence=0.02"),
        ("classes", edit_classes, "class=0 class.threshold= rows=mistakes"),
        ("tree", edit_tree, "fold=0, fold.cell=0,1"),
        ("playground", edit_playground, "threshold=0.4321 separation=3 prevalence=0.01"),
        ("comparison", edit_comparison, "pair=1 model=1 model.threshold=0.25 model.tab=metrics"),
    ],
)
def test_a_copied_link_opens_the_same_view(visit, name, edit, parts):
    sent = visit(name)
    edit(sent)
    sent.root.get_by_role("button", name="Copy link").click()
    expect(sent.root.get_by_text("Copied")).to_be_visible()
    link = sent.page.evaluate("navigator.clipboard.readText()")
    assert link == sent.page.evaluate("location.href")
    assert [part for part in parts.split() if part not in link] == []
    expect(sent.root.get_by_text("Copied")).to_be_hidden()
    text = sent.root.inner_text()
    assert visit(name, link.partition("#")[2]).root.inner_text() == text


def test_back_and_forward_undo_and_redo_one_action_at_a_time(visit):
    shown = visit("binary")
    page, entries = shown.page, shown.page.evaluate("history.length")
    shown.slider.scroll_into_view_if_needed()
    box = shown.slider.bounding_box()
    page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    page.mouse.down()
    for share in (0.4, 0.3, 0.2):  # The drag pauses until the address has caught up, and is still one action.
        page.mouse.move(box["x"] + share * box["width"], box["y"] + box["height"] / 2)
        fragment_of(shown, f"threshold={shown.ready().threshold}")
    page.mouse.up()
    dragged = shown.threshold
    enter(shown.tab("Costs"), "Prevalence in per cent", 2)
    assert fragment_of(shown, "prevalence") == f"threshold={dragged}&tab=costs&prevalence=0.02"
    assert page.evaluate("history.length") == entries + 3

    prevalence = shown.root.get_by_label("Prevalence in per cent")
    shown.tab("Explain")
    page.go_back()
    expect(prevalence).to_have_value("2")
    page.go_back()
    expect(prevalence).not_to_have_value("2")
    page.go_back()
    expect(shown.root.get_by_role("tab", selected=True)).to_have_text("Breakdown")
    page.go_back()
    expect(shown.box).to_have_value("0.5")
    page.go_forward()
    expect(shown.box).not_to_have_value("0.5")
    assert shown.ready().threshold == dragged


def test_neither_another_tab_nor_the_table_of_contents_loses_anything(visit):
    shown = visit("binary").type(0.3).tab("Costs")
    shown.root.get_by_label("Prevalence in per cent").fill("2")
    expect(shown.tab("Explain").tab("Costs").root.get_by_label("Prevalence in per cent")).to_have_value("2")
    shown.page.get_by_role("link", name="Part D").click()
    for one in (shown, visit("binary", fragment_of(shown, "section"))):
        expect(one.page.get_by_role("heading", name="Part D")).to_be_in_viewport()
        expect(one.root.get_by_label("Prevalence in per cent")).to_have_value("2")
        assert one.threshold == 0.3


def test_addresses_from_earlier_releases_keep_their_meaning(visit):
    shown = visit("binary", "threshold=0.4&cell=0,1")
    assert shown.threshold == 0.4
    expect(shown.cell("fraud", "ok")).to_have_attribute("aria-pressed", "true")
    expect(shown.view("rows")).to_contain_text("false negatives")
    assert visit("classes", "threshold=none").threshold is None


def test_two_explorers_share_an_address_as_in_earlier_releases(visit, explorer_in):
    labels = visit("two", "labels=0.4,0.8&cell=-1,0&threshold2=0.2,0.6")
    zone = explorer_in(labels.page, 1)
    assert labels.numbers()["f1_micro"] == pytest.approx(6 / 7)  # One label of four is missed, and none is added.
    expect(labels.view("rows")).to_contain_text("added by mistake")
    assert zone.threshold == (0.2, 0.6)
    zone.tab("Explain")
    assert fragment_of(zone, "tab2") == "labels=0.4,0.8&cell=-1,0&threshold2=0.2,0.6&tab2=explain"
    expect(labels.root.get_by_role("tab", selected=True)).to_have_text("Labels")


@pytest.mark.parametrize("name", ["binary", "tree", "playground", "comparison"])
def test_a_damaged_address_opens_the_authors_view(visit, name):
    fragment = (
        "threshold=%E0%A4%A&labels=,&cell=-9,1e999&tab=constructor&class=999&model=-1&rows=7,&fold=x&fold.cell=0"
        "&explain=0.5&cost_fp=NaN&prevalence=2&separation=&show=__proto__&pair=9&__proto__=1&section=%22&&="
    )
    shown = visit(name)
    whole = shown.root.inner_text()
    shown.page.goto(f"{shown.page.url}#{fragment}")
    shown.page.reload()
    assert shown.ready().root.inner_text() == whole
