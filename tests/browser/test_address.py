"""A report's address holds the whole view, and its history holds one entry for each action."""

import numpy as np
import pytest
from playwright.sync_api import expect

import cutline as cl

COSTS = cl.Goal(costs={"fp": 5, "fn": 100})
# The explorers of the report, in order. The address numbers them from the second on.
BINARY, CLASSES, TREE, PLAYGROUND, COMPARISON, LABELS, ZONE = range(7)


@pytest.fixture(scope="module")
def report(write_report):
    random = np.random.default_rng(0)
    actual = random.random(300) < 0.4
    scores = [(0.3 * gap * actual + 0.4 * random.random(300)).round(2) for gap in (1, 0.5)]
    models = {name: cl.evaluate(actual, score) for name, score in zip(("sharp", "blunt"), scores, strict=True)}
    parts = {
        "Binary": cl.examples.fraud(1000).at(goal=COSTS),
        "Classes": cl.examples.tickets(300),
        "Tree": cl.examples.animals(),
        "Playground": cl.playground(),
        "Comparison": cl.compare(models),
        "Labels": cl.evaluate([[1, 0], [1, 1], [0, 1], [0, 0]], [[0.9, 0.2], [0.4, 0.8], [0.3, 0.6], [0.1, 0.7]]),
        "Zone": models["sharp"].at((0.3, 0.4)),
    }
    return write_report([piece for name, part in parts.items() for piece in (f"## {name} part", part)])


@pytest.fixture
def visit(report, browser, explorer_in):
    """`visit(fragment, nth)` opens the report afresh, as the receiver of a link does. A script error fails the test."""
    errors = []
    with browser.new_context(offline=True, permissions=["clipboard-read", "clipboard-write"]) as context:

        def opened(fragment="", nth=BINARY):
            page = context.new_page()
            page.on("pageerror", lambda error: errors.append(error))
            page.goto(f"{report.as_uri()}#{fragment}" if fragment else report.as_uri())
            return explorer_in(page, nth)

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


def test_a_link_reopens_every_explorer_as_it_was(visit, explorer_in):
    binary = visit()
    classes, tree, playground, comparison = (explorer_in(binary.page, nth) for nth in range(CLASSES, LABELS))
    binary.type(0.3).choose("fraud", "ok").press("% of actual").tab("Costs")
    enter(enter(binary, "Cost of a false positive", 40), "Prevalence in per cent", 2)
    classes.view("classes").locator("tbody button").first.click()
    classes.part("one_vs_rest").slide(0.5, 0.2)
    classes.press("All mistakes")
    tree.press("Level 1").view("matrix").locator("[aria-label^='actual ']").nth(1).click()
    playground.press("A rare disease").type(0.4321)
    comparison.tab("Disagreements").root.get_by_label("Which models").select_option(index=1)
    comparison.press("blunt").part("model").type(0.25).tab("All metrics")
    binary.press("Copy link")
    expect(binary.root.get_by_text("Copied")).to_be_visible()
    link = binary.page.evaluate("navigator.clipboard.readText()")
    assert link == binary.page.evaluate("location.href")
    expect(binary.root.get_by_text("Copied")).to_be_hidden()

    other = visit(link.partition("#")[2])
    for nth in range(ZONE + 1):
        sent, received = (explorer_in(page, nth) for page in (binary.page, other.page))
        assert received.root.inner_text() == sent.root.inner_text(), nth
    edited = cl.examples.fraud(1000).at(0.3, goal=cl.Goal(costs={"fp": 40, "fn": 100}))
    assert other.numbers()["cost"] == edited.metrics()["cost"]
    expect(other.root.get_by_label("Prevalence in per cent")).to_have_value("2")
    assert explorer_in(other.page, PLAYGROUND).threshold == 0.4321
    assert explorer_in(other.page, COMPARISON).part("model").threshold == 0.25


def test_back_and_forward_undo_and_redo_one_action_at_a_time(visit):
    shown = visit()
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
    shown = visit().type(0.3).tab("Costs")
    shown.root.get_by_label("Prevalence in per cent").fill("2")
    expect(shown.tab("Explain").tab("Costs").root.get_by_label("Prevalence in per cent")).to_have_value("2")
    shown.page.get_by_role("link", name="Labels part").click()
    for one in (shown, visit(fragment_of(shown, "section"))):
        expect(one.page.get_by_role("heading", name="Labels part")).to_be_in_viewport()
        expect(one.root.get_by_label("Prevalence in per cent")).to_have_value("2")
        assert one.threshold == 0.3


def test_addresses_from_earlier_releases_keep_their_meaning(visit, explorer_in):
    shown = visit("threshold=0.4&cell=0,1&threshold2=none&labels6=0.4,0.8&cell6=-1,0&threshold7=0.2,0.6")
    assert shown.threshold == 0.4
    expect(shown.cell("fraud", "ok")).to_have_attribute("aria-pressed", "true")
    expect(shown.view("rows")).to_contain_text("false negatives")
    assert explorer_in(shown.page, CLASSES).threshold is None
    assert explorer_in(shown.page, LABELS).numbers()["f1_micro"] == pytest.approx(6 / 7)  # One of four is missed.
    expect(explorer_in(shown.page, LABELS).view("rows")).to_contain_text("added by mistake")
    assert explorer_in(shown.page, ZONE).threshold == (0.2, 0.6)


def test_a_damaged_address_opens_the_authors_view(visit, explorer_in):
    names = "threshold labels cell tab class model rows fold fold.cell explain cost_fp prevalence separation show pair"
    texts = ["%E0%A4%A", "", "-9,1e999", "constructor", "NaN"]
    pairs = [(name, nth) for name in [*names.split(), "__proto__"] for nth in ("", *range(2, ZONE + 2))]
    damaged = visit("&".join(f"{name}{nth}={texts[i % len(texts)]}" for i, (name, nth) in enumerate(pairs)))
    whole = visit()
    for nth in range(ZONE + 1):
        assert explorer_in(damaged.page, nth).root.inner_text() == explorer_in(whole.page, nth).root.inner_text()
    assert fragment_of(damaged.type(0.3), "threshold=0.3")
