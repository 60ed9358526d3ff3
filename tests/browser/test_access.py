"""Every task's report, for readers with a screen reader, a keyboard, a phone or a printer."""

import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import cutline as cl

AXE = 'import axe from "npm:axe-core@4.14.1"; console.log(axe.source)'
PHONE, A4 = 390, 718  # The sheet within margins of 10 mm, in CSS pixels.
GOAL = cl.Goal({"recall": 0.8}, costs={"fp": 5, "fn": "amount"})


def models():
    random = np.random.default_rng(0)
    actual = random.random(600) < 0.3
    names = ["tiny", "small", "medium", "large", "huge", "blend"]
    scores = {name: (1 + i / 4) * actual + random.normal(size=600) for i, name in enumerate(names)}
    evaluations = {name: cl.evaluate(actual, score, logits=True) for name, score in scores.items()}
    watts = {name: {"watts": 2 + 15 * i} for i, name in enumerate(names)}
    return cl.compare(evaluations, goal=cl.Goal({"recall": 0.8}), baseline="small", secondary=watts)


def many_classes():
    actual = np.arange(600) % 40
    return cl.evaluate(actual, predicted=np.where(np.arange(600) % 7, actual, (actual * 3) % 40))


def long_words():
    random = np.random.default_rng(0)
    actual = random.choice(["malignant", "benign"], 300)
    return cl.evaluate(actual, random.normal(actual == "malignant"), positive="malignant", threshold=(0.2, 0.8))


def long_branches():
    branches = ["aquatic_mammals", "household_electrical_devices", "large_omnivores_and_herbivores"]
    leaves = [f"{branch}/{leaf}" for branch in branches for leaf in ("caterpillar", "pickup_truck", "television")]
    return cl.evaluate(leaves * 2, predicted=leaves + leaves[::-1], hierarchy="/")


SUBJECTS = {
    "binary": lambda: cl.examples.fraud(2000).at(0.3, GOAL),
    "zone": lambda: cl.examples.fraud(2000).at((0.2, 0.6)),
    "counts": cl.examples.contracts,
    "no answer": lambda: cl.examples.tickets(400),
    "hierarchy": lambda: cl.examples.animals(400),
    "many classes": many_classes,
    "multilabel": lambda: cl.examples.photo_tags(1500),
    "regression": lambda: cl.examples.house_prices(300),
    "comparison": models,
    "playground": cl.playground,
}
UNREADABLE = Path(__file__).with_name("unreadable.js").read_text("utf-8")


@pytest.fixture(scope="session")
def axe():
    deno = Path(sys.executable).with_name("deno")
    return subprocess.run([deno, "eval", "--no-config", AXE], capture_output=True, text=True, check=True).stdout


@pytest.fixture(scope="module", params=SUBJECTS)
def report(request, write_report):
    return write_report(SUBJECTS[request.param]())


@pytest.fixture(scope="module", params=[long_words, long_branches])
def report_with_long_words(request, write_report):
    return write_report(request.param())


def every_tab(shown):
    """Lays the tabs out one under another, as for printing."""
    shown.page.evaluate("dispatchEvent(new Event('beforeprint'))")
    assert shown.ready().root.get_by_role("tabpanel").count() > 1
    return shown


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_axe_finds_no_serious_violation(report, open_report, axe, scheme):
    shown = open_report(report, color_scheme=scheme)
    shown.root.locator(".cl-cell.cl-wrong, [data-view=heatmap] .cl-chart, [data-view=models] .cl-link").first.click()
    every_tab(shown).page.mouse.move(0, 0)
    shown.page.evaluate(axe)
    found = shown.page.evaluate("axe.run({resultTypes: ['violations'], preload: false})")
    assert len(found["passes"]) > 15
    serious = [one for one in found["violations"] if one["impact"] in ("serious", "critical")]
    assert not [(one["id"], node["html"], node["failureSummary"]) for one in serious for node in one["nodes"]]


def test_a_focused_page_passes_axe_and_fits_a_phone(open_report, axe):
    random = np.random.default_rng(0)
    actual = random.random(300) < 0.4
    score, group = (random.random(300) + actual / 2) / 1.5, random.choice(["north", "south"], 300)
    shown = open_report(cl.evaluate(actual, score, group=group, goal=cl.Goal({"recall": 0.8})), width=PHONE)
    shown.tab("Breakdown").press("south").view("focus").wait_for()
    shown.page.evaluate("scrollTo(0, 0)")
    shown.page.mouse.move(0, 0)
    shown.page.evaluate(axe)
    found = shown.page.evaluate("axe.run({resultTypes: ['violations'], preload: false})")
    assert not [one["id"] for one in found["violations"] if one["impact"] in ("serious", "critical")]
    assert shown.page.evaluate("document.documentElement.scrollWidth") <= PHONE
    assert not shown.root.evaluate(UNREADABLE)


@pytest.mark.parametrize(("width", "media"), [(PHONE, "screen"), (A4, "print")])
def test_no_text_is_cut_off_or_covered_on_a_phone_or_on_paper(report, open_report, width, media):
    shown = open_report(report, width=width)
    shown.page.emulate_media(media=media)
    assert every_tab(shown).page.evaluate("document.documentElement.scrollWidth") <= width
    assert not shown.root.evaluate(UNREADABLE)


@pytest.mark.parametrize(("width", "media"), [(PHONE, "screen"), (A4, "print")])
def test_long_words_stay_whole_on_a_phone_and_on_paper(report_with_long_words, open_report, width, media):
    shown = open_report(report_with_long_words, width=width)
    shown.page.emulate_media(media=media)
    assert not every_tab(shown).root.evaluate(UNREADABLE)


def test_the_check_finds_broken_and_shortened_words(browser):
    page = browser.new_page()
    page.set_content(
        """<p style="width: 3ch; overflow-wrap: anywhere">malignant</p>
        <p style="width: 3ch; overflow: hidden; text-overflow: ellipsis">aquatic</p><p>whole words</p>"""
    )
    faults = page.locator("body").evaluate(UNREADABLE)
    page.close()
    assert {"broken: malignant", "cut off: aquatic"} <= set(faults) and "whole" not in str(faults)


def test_the_tab_key_reaches_every_control_and_shows_where_it_is(report, open_report):
    shown = every_tab(open_report(report))
    # Tabs and a matrix are one stop each, and the arrow keys walk them. A class's heading has a twin in its table.
    controls = shown.root.evaluate(
        """root => {
            window.unreached = new Set([...root.querySelectorAll("button:enabled, input, select, [tabindex]")]
                .filter(e => !e.matches(".cl-grid button[tabindex='-1'], [role=tab][aria-selected=false]")));
            window.unmarked = [];
            root.addEventListener("keyup", ({target}) => {
                const {outlineStyle, opacity} = getComputedStyle(target);
                const marked = target.matches(".cl-slider") || (outlineStyle !== "none" && opacity > 0);
                if (unreached.delete(target) && !marked) unmarked.push(target.outerHTML);
            });
            return unreached.size;
        }"""
    )
    for _ in range(controls + shown.root.locator(".cl-scroll").count()):  # What scrolls is a stop too.
        shown.page.keyboard.press("Tab")
    assert controls > 10
    assert not shown.page.evaluate("[...unmarked, ...[...unreached].map(e => e.outerHTML)]")


@pytest.mark.parametrize(("name", "lines"), [("binary", 3), ("no answer", 4), ("comparison", 6)])
def test_no_line_is_told_from_another_by_colour_alone(open_report, name, lines):
    charts = every_tab(open_report(SUBJECTS[name]())).root.evaluate(
        """root => [...root.querySelectorAll(".cl-chart")].map(chart => [...chart.querySelectorAll(".mark-line path")]
            .map(line => getComputedStyle(line).strokeDasharray))"""
    )
    assert all(len(set(dashes)) == len(dashes) for dashes in charts) and max(map(len, charts)) == lines
