"""A widget fetches its pictures from a real kernel."""

from playwright.sync_api import expect

CODE = """
class Images:
    read = []
    def __len__(self):
        return 50_000
    def __getitem__(self, position):
        self.read.append(position)
        return np.full((9, 9), position % 256, np.uint8)

w = cl.explore(fraud, images=Images())
w
"""
SHADES = """images => Promise.all(images.map(async image => {
    await image.decode();
    const canvas = new OffscreenCanvas(1, 1).getContext("2d");
    canvas.drawImage(image, 0, 0);
    return canvas.getImageData(0, 0, 1, 1).data[0];
}))"""


def test_a_widget_reads_each_shown_image_once_and_the_notebook_saves_none(lab, fraud):
    shown = lab.show(CODE)
    assert lab.python("Images.read") == []
    images = shown.choose("fraud", "ok").view("rows").locator("img")
    missed = fraud.rows("fraud", "ok").index.tolist()
    expect(images).to_have_count(10)
    assert lab.python("Images.read") == missed[:10]

    shown.press("Show more").press("Show more")  # The page itself holds only the first 100 rows.
    expect(images).to_have_count(300)
    assert images.evaluate_all(SHADES) == [row % 256 for row in missed[:300]]
    shown.type(0.6).type(0.5)
    expect(images).to_have_count(300)
    assert sorted(lab.python("Images.read")) == sorted(missed[:300])

    lab.command("docmanager:save")
    saved = (lab.folder / "a.ipynb").read_text("utf-8")
    assert "cutline-snapshot" in saved and "data:image/png" not in saved
