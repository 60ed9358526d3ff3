"""What the page draws over Vega's pictures: the markers, and the histogram's colours."""

import base64
from xml.etree import ElementTree

import numpy as np
import pytest
from playwright.sync_api import expect

import cutline as cl

BLUE, ORANGE, WHITE, INK = [31, 95, 168], [194, 73, 29], [255, 255, 255], [28, 36, 48]
# Each of the 50 bins holds two positives and two negatives, a quarter of the way in from each edge.
EVEN = cl.evaluate([0, 1] * 100, np.repeat(np.arange(100) / 100 + 0.005, 2), threshold=0.5)


@pytest.fixture(scope="module")
def even(keep_open):
    return keep_open(EVEN)


def pixels(area, *points):
    """The colours on screen at these shares of an area, from its bottom left."""
    picture = area.screenshot()
    return area.page.evaluate(
        """async ([png, points]) => {
            const image = await createImageBitmap(new Blob([Uint8Array.from(atob(png), c => c.charCodeAt(0))]));
            const pen = new OffscreenCanvas(image.width, image.height).getContext("2d", {willReadFrequently: true});
            pen.drawImage(image, 0, 0);
            return points.map(([x, y]) =>
                [...pen.getImageData(x * image.width, (1 - y) * image.height, 1, 1).data.slice(0, 3)]);
        }""",
        [base64.b64encode(picture).decode(), points],
    )


def colours(shown, *points):
    """At these places (score, height from -1 to 1) of the histogram."""
    return pixels(shown.view("scores").locator(".cl-plot"), *[(x, 0.5 + y / 2.64) for x, y in points])


@pytest.mark.parametrize("width", [1200, 700])
def test_the_dot_on_each_curve_stands_at_the_thresholds_own_figures(open_report, fraud, fraud_report, width):
    shown = open_report(fraud_report)
    shown.page.set_viewport_size({"width": width, "height": 1000})
    found = fraud.metrics(shown.type(0.25).threshold)
    for name, x, y in [("roc", "fpr", "recall"), ("pr", "recall", "precision")]:
        grid = shown.view(name).locator(".role-axis-grid").last  # Its lines span the plot.
        around = [(found[x] + right, found[y] + up) for right, up in [(0.005, 0), (-0.005, 0), (0, 0.01), (0, -0.01)]]
        assert pixels(grid, *around) == [INK] * 4


def test_a_drag_changes_nothing_in_the_pictures_under_the_markers(even):
    def pictures():
        return even.root.locator("svg").evaluate_all("all => all.map(svg => svg.outerHTML)")

    before, start = pictures(), even.type(0.5).threshold
    assert even.slide(0.5, 0.8).threshold > start and len(before) == 6  # With gain and lift, in the open tab.
    assert pictures() == before


def test_a_bar_is_parted_where_the_threshold_parts_its_rows(even):
    even.type(0.31)  # Between the rows at 0.305 and 0.315.
    assert colours(even, *[(x, y) for y in (0.5, -0.5) for x in (0.11, 0.305, 0.315, 0.91)], (0.11, 1.1)) == [
        *(ORANGE, ORANGE, BLUE, BLUE),
        *(BLUE, BLUE, ORANGE, ORANGE),
        WHITE,
    ]


def test_a_bar_whose_rows_lie_on_one_side_keeps_that_sides_colour(even):
    even.type(0.305)  # The bar from 0.30 to 0.32 has no row under it.
    assert colours(even, (0.29, 0.5), (0.302, 0.5)) == [ORANGE, BLUE]


def test_a_bar_tells_its_scores_and_rows(even):
    box = even.type(0.5).view("scores").locator(".cl-plot").bounding_box()
    even.page.mouse.move(box["x"] + 0.11 * box["width"], box["y"] + 0.4 * box["height"])
    expect(even.page.locator("#vg-tooltip-element")).to_have_text("Scores0.1 to 0.12Rows2")


def test_a_saved_chart_has_the_markers_and_colours_of_the_present_threshold(even, download):
    svg = ElementTree.fromstring(download(even.type(0.2).view("scores"), "SVG"))
    fills = [path.get("fill") for path in svg.iterfind(".//*[@class='mark-rect role-mark layer_1_marks']/*")]
    assert "true positives" in svg.itertext()
    assert (fills.count("#1f5fa8"), fills.count("#c2491d")) == (40, 40)  # The bars from 0.2 up, in each half.


def test_folding_a_hierarchy_leaves_the_histogram_as_it_was(open_report):
    shown = open_report(cl.examples.animals(400).at(0.55))
    across = [(x, y) for x in np.linspace(0.2, 0.99, 200) for y in (0.03, -0.03)]
    before = colours(shown, *across)
    assert BLUE in before and ORANGE in before
    assert colours(shown.press("Level 1"), *across) == before


def test_a_finger_that_scrolls_past_a_chart_leaves_the_threshold_alone(open_file, explorer_in, fraud_report):
    shown = explorer_in(open_file(fraud_report, 390, has_touch=True))
    touch = shown.page.context.new_cdp_session(shown.page)

    def swipe(right, down):
        box = shown.view("scores").locator(".cl-plot").bounding_box()
        x, y = box["x"] + 0.2 * box["width"], box["y"] + box["height"] / 2
        for step in range(9):
            finger = [{"x": x + right * step / 8, "y": y + down * step / 8}]
            touch.send(
                "Input.dispatchTouchEvent", {"type": "touchMove" if step else "touchStart", "touchPoints": finger}
            )
        touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
        return shown.ready().threshold, 0.2 + right / box["width"]

    for right in (0, 120):  # A tap, and a drag.
        reached, aimed = swipe(right, 0)
        assert reached == pytest.approx(aimed, abs=0.01)
    assert swipe(3, -64)[0] == reached
