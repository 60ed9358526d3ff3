"""Pictures and corrections on a page that is focused on one group."""

import numpy as np
from playwright.sync_api import expect

import cutline as cl

SHADES = """images => Promise.all(images.map(async image => {
    await image.decode();
    const canvas = new OffscreenCanvas(1, 1).getContext("2d");
    canvas.drawImage(image, 0, 0);
    return canvas.getImageData(0, 0, 1, 1).data[0];
}))"""


def test_a_groups_rows_have_their_own_pictures_and_can_be_corrected(open_report, tmp_path):
    rows = np.arange(40)
    ev = cl.evaluate(["cat"] * 20 + ["dog"] * 20, predicted=["dog"] * 40, group=np.where(rows % 10 == 7, "b", "a"))
    images = rows.astype(np.uint8).repeat(25).reshape(40, 5, 5)  # Each has the shade of its row's position.
    shown = open_report(ev, images=images, rows=3).tab("Breakdown")  # The table of all rows holds no row of group b.
    shown.view("breakdown").get_by_role("button", name="b", exact=True).click()
    panel = shown.ready().choose("cat", "dog").view("rows")
    expect(panel.locator("img")).to_have_count(2)
    assert panel.locator("img").evaluate_all(SHADES) == [7, 17]

    panel.locator("img").last.click()
    panel.get_by_role("button", name="Use the prediction").click()
    with shown.page.expect_download() as started:
        panel.get_by_role("button", name="Download corrections").click()
    started.value.save_as(tmp_path / "corrections.csv")
    assert ev.relabel(tmp_path / "corrections.csv").mistakes().index.tolist() == [*range(17), 18, 19]
