"""The rows as pictures, in a report."""

import numpy as np
import pytest
from playwright.sync_api import expect

import cutline as cl

SIZE = 60
RANDOM = np.random.default_rng(0)
ACTUAL = RANDOM.integers(0, 2, SIZE)
SCORE = 0.85 * RANDOM.random(SIZE) + 0.15 * ACTUAL
IMAGES = np.arange(SIZE, dtype=np.uint8).repeat(25).reshape(SIZE, 5, 5)  # Each has the shade of its row's position.
EV = cl.evaluate(ACTUAL, SCORE)
SHADES = """images => Promise.all(images.map(async image => {
    await image.decode();
    const canvas = new OffscreenCanvas(1, 1).getContext("2d");
    canvas.drawImage(image, 0, 0);
    return canvas.getImageData(0, 0, 1, 1).data[0];
}))"""


@pytest.fixture(scope="module")
def report(write_report):
    return write_report(EV, images=IMAGES)


def gallery(shown):
    return shown.root.get_by_role("group", name="Pictures of the rows")


def shades(scope):
    return scope.locator("img").evaluate_all(SHADES)


def all_mistakes(shown):
    shown.root.get_by_role("button", name="All mistakes").first.click()
    return shown.ready()


@pytest.mark.parametrize("width", [1280, 390])
def test_a_cell_shows_its_rows_pictures_and_a_click_enlarges_one(report, open_report, width):
    shown = open_report(report, width=width).choose(1, 0)
    missed = EV.rows(1, 0).index[:10].tolist()
    assert shades(gallery(shown)) == missed
    small = gallery(shown).get_by_alt_text(f"Picture of row {missed[1]}", exact=True)
    expect(small).to_be_in_viewport()
    expect(small).to_have_css("image-rendering", "pixelated")
    small.click()
    opened = shown.root.get_by_role("group", name=f"Row {missed[1]}", exact=True)
    assert shades(opened) == [missed[1]]
    assert opened.locator("img").bounding_box()["width"] > 2 * small.bounding_box()["width"]
    assert shown.page.evaluate("document.documentElement.scrollWidth") <= width


def test_the_keyboard_opens_a_picture_and_the_table_lists_the_same_rows(report, open_report):
    shown = open_report(report).choose(1, 0)
    missed = EV.rows(1, 0).index[:10].tolist()
    gallery(shown).get_by_role("button").first.focus()
    for key in ("ArrowRight", "ArrowRight", "Enter"):
        shown.page.keyboard.press(key)
    expect(shown.root.get_by_role("group", name=f"Row {missed[2]}", exact=True)).to_be_visible()
    shown.page.keyboard.press("Escape")
    expect(gallery(shown).get_by_role("button").nth(2)).to_be_focused()
    assert [int(row["Row"]) for row in shown.press("Table").table("rows")] == missed
    expect(gallery(shown.choose(0, 1))).to_have_count(0)  # The choice outlasts the cell.


def test_a_picture_that_the_slider_brings_back_is_not_loaded_again(report, open_report):
    shown = open_report(report).choose(1, 0)
    before = shades(gallery(shown))
    gallery(shown).locator("img").evaluate_all("images => images.forEach(image => image.onload = () => image.remove())")
    gallery(shown).locator("img").evaluate_all("images => images.forEach(image => image.dataset.seen = '')")
    assert len(shades(gallery(shown.type(0.2)))) < len(before)
    assert shades(gallery(shown.type(0.5))) == before
    expect(gallery(shown).locator("img[data-seen]")).to_have_count(len(before))


def test_a_placeholder_says_why_a_row_has_no_picture(open_report, monkeypatch):
    monkeypatch.setattr("cutline.api.report.REPORT_BUDGET", 600)
    images, worst = list(IMAGES), EV.rows(1, 0).index[0]
    images[worst] = "nowhere.png"
    with pytest.warns(cl.CutlineWarning, match="placeholder for 1 image"):
        shown = open_report(EV, images=images).choose(1, 0)
    expect(shown.root.get_by_role("img", name=f"No picture of row {worst}: file not found")).to_be_visible()
    left_out = gallery(shown).get_by_role("img", name="not in this report").count()
    assert left_out > 0
    expect(shown.view("rows")).to_contain_text(f"holds no picture of {left_out} of these rows")


def test_without_images_there_is_no_switch(fraud_report, open_report):
    shown = open_report(fraud_report).choose("fraud", "ok")
    expect(shown.view("rows").get_by_label("Search rows")).to_be_visible()
    expect(shown.root.get_by_role("button", name="Pictures", exact=True)).to_have_count(0)


def test_every_other_task_has_a_gallery(write_report, open_file, explorer_in):
    tags = cl.evaluate(np.c_[ACTUAL, ACTUAL[::-1]], np.c_[SCORE, SCORE[::-1]], task="multilabel")
    prices = cl.evaluate(SCORE, predicted=SCORE + ACTUAL * SCORE, task="regression", threshold=0.1)
    other = cl.evaluate(ACTUAL, predicted=ACTUAL[::-1])
    page = open_file(write_report([tags, prices, cl.compare({"a": EV, "b": other})], images=IMAGES))
    for nth, ev in enumerate([tags, prices]):
        pictured = shades(gallery(all_mistakes(explorer_in(page, nth))))
        assert len(pictured) == 10 and set(pictured) <= set(ev.mistakes().index)
    models = explorer_in(page, 2).tab("Disagreements")
    names = gallery(models).locator("img").evaluate_all("images => images.map(image => image.alt)")
    assert names and names == [f"Picture of row {shade}" for shade in shades(gallery(models))]
