"""A page that cannot be drawn says so."""

import json

import pytest
from playwright.sync_api import expect

import cutline as cl
from cutline.api.show import Output


@pytest.fixture
def damaged(browser, tmp_path):
    """`damaged(change)` opens a page after `change` has had its way with the page's data."""
    output = cl.show(cl.examples.fraud(500))
    with browser.new_context(offline=True) as context:

        def opened(change):
            change(data := json.loads(output._page))
            path, page = tmp_path / "page.html", context.new_page()
            path.write_text(
                f'<meta charset="utf-8">{Output(json.dumps(data), output._plain, "")._repr_html_()}', "utf-8"
            )
            page.goto(path.as_uri())
            return page

        yield opened


@pytest.mark.parametrize(
    "damage",
    [
        lambda spec: spec.update(vega=None, layer="none"),
        lambda spec: spec["vega"].update(title={"text": {"signal": "regexp('(')"}}),
    ],
    ids=["compiling", "running"],
)
def test_a_chart_that_fails_says_so_and_leaves_the_rest_working(damaged, damage):
    page = damaged(lambda data: damage(data["specs"]["roc"]))
    expect(page.get_by_role("alert")).to_contain_text("cutline could not draw the view “roc”")
    page.get_by_role("slider", name="Threshold", exact=True).press("End")
    expect(page.locator("[data-metric=recall]").first).not_to_have_text(
        f"{cl.examples.fraud(500).metrics().recall:.1%}"
    )
    expect(page.locator("[data-view=pr] svg").first).to_be_visible()


@pytest.mark.parametrize("damage", [lambda data: data["subject"].pop("tally"), lambda data: data.pop("subject")])
def test_a_page_that_fails_says_so(damaged, damage):
    expect(damaged(damage).get_by_role("alert")).to_contain_text("cutline could not draw this page")
