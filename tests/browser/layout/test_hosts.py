"""The page wherever it lands: narrow or wide, light or dark, on paper, or with scripts off."""

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

import cutline as cl

ODD = ["v1.2", "it's", "a[0]", 'say "hi"', "</script><b>x", "{{ 1 }}", "猫"]


@pytest.fixture(scope="module")
def odd():
    actual = np.arange(210) % len(ODD)
    scores = np.random.default_rng(0).dirichlet(np.ones(len(ODD)), 210) * 0.8 + 0.2 * np.eye(len(ODD))[actual]
    data = pd.DataFrame(scores, columns=ODD).assign(y=np.array(ODD)[actual])
    return cl.evaluate("y", ODD, data=data, name=" ".join(ODD))


@pytest.fixture(scope="module")
def odd_report(odd, write_report):
    return write_report(odd, columns=ODD)


@pytest.fixture(params=["fraud_report", "odd_report"])
def either_report(request):
    return request.getfixturevalue(request.param)


def test_odd_names_are_shown_as_typed(open_report, odd_report, odd):
    shown = open_report(odd_report)
    assert shown.page.title() == odd.name
    expect(shown.page.get_by_role("heading", level=1)).to_have_text(odd.name)
    shown.agrees_with(odd)
    assert {row["Class"] for row in shown.tab("Classes").table("classes")} == set(ODD)
    for name in ODD[3:6]:
        first = shown.choose(name, name).table("rows")[0]
        assert first["Actual"] == name and list(first)[-len(ODD) :] == ODD
        expect(shown.press(name).part("one_vs_rest").view("scores")).to_contain_text(f"Actually {name}")


def test_nothing_overflows_sideways_from_700_to_1400_pixels(open_report, either_report):
    shown = open_report(either_report, width=1400)
    if shown.root.get_by_role("button", name="猫", exact=True).count():
        shown.press("猫")
    for width in (1400, 900, 700):
        shown.page.set_viewport_size({"width": width, "height": 1000})
        shown.page.evaluate("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")
        assert shown.ready().page.evaluate("document.documentElement.scrollWidth") <= width
        spilling = "views => views.filter(v => v.scrollWidth > v.clientWidth + 1).map(v => v.dataset.view)"
        assert not shown.root.locator("[data-view]").evaluate_all(spilling)


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_a_report_is_legible_in_the_readers_scheme(open_report, either_report, contrast, scheme):
    shown = open_report(either_report, color_scheme=scheme)
    expect(shown.root).to_have_css("color-scheme", scheme)
    assert contrast(shown) >= 4.5


def test_each_output_follows_its_own_background_and_keeps_its_own_state(tmp_path, open_file, explorer_in, contrast):
    output = cl.show(cl.evaluate([0, 1, 0, 1], [0.2, 0.6, 0.6, 0.9]))._repr_html_()
    host = f'<meta charset="utf-8"><body style="background: #111; color: #eee">{output}<div style="background: #fff">'
    (tmp_path / "host.html").write_text(host + output, "utf-8")
    page = open_file(tmp_path / "host.html", color_scheme="dark")
    on_dark, in_white_box = explorer_in(page, 0), explorer_in(page, 1)
    assert contrast(on_dark) >= 4.5 and contrast(in_white_box) >= 4.5
    assert (on_dark.type(0.7).threshold, in_white_box.threshold) == (0.7, 0.5)


def test_with_scripts_off_a_report_shows_its_starting_state(open_file, fraud_report, fraud):
    page, matrix = open_file(fraud_report, java_script_enabled=False), fraud.matrix()
    expect(page.get_by_role("row", name=f"fraud {matrix.tp:,} {matrix.fn:,}")).to_be_visible()
    expect(page.get_by_role("row", name=f"Recall {fraud.metrics()['recall']:.1%}").first).to_be_visible()
    expect(page.get_by_role("figure", name="ROC").locator("svg")).to_be_visible()
    expect(page.get_by_role("slider")).to_have_count(0)


def test_a_printout_holds_every_tab_at_the_present_threshold_in_dark_ink(open_report, fraud_report, fraud):
    shown = open_report(fraud_report, width=1400, color_scheme="dark").type(0.35).choose("fraud", "ok")
    shown.root.evaluate(
        """root => addEventListener("beforeprint", () => {
            window.printed = [root.innerText, [...root.querySelectorAll("svg")].map(svg => svg.width.baseVal.value)];
        })"""
    )
    shown.page.pdf()
    text, chart_widths = shown.page.evaluate("printed")
    assert f"{fraud.matrix(0.35).tn:,}" in text and "amount" in text and "Specificity" in text
    assert max(chart_widths) < 700  # A4 within its margins.
    shown.page.emulate_media(media="print")
    expect(shown.root).to_have_css("color-scheme", "light")
    expect(shown.slider).to_be_hidden()
