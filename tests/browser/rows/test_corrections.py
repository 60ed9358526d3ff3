"""Correcting labels in a report: the editor, a reload, and the downloaded file applied in Python."""

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

import cutline as cl

LAPTOP, PHONE = {"width": 1280, "height": 900}, {"width": 390, "height": 760}
NO_STORAGE = "Storage.prototype.setItem = () => { throw new DOMException('Full', 'QuotaExceededError') }"


def codes(texts="abcde"):
    data = pd.DataFrame(
        {"y": ["007", "007", "=1+1", "7", "007"], "p": ["=1+1", "=1+1", "=1+1", "7", "007"], "text": list(texts)},
        index=["'=x", "b", "b", "01", "e"],
    )
    return cl.evaluate("y", predicted="p", data=data)


@pytest.fixture(scope="module")
def report(write_report):
    return write_report(codes(), columns=["text"])


def mistakes(shown):
    if not shown.view("rows").count():
        shown.root.get_by_role("button", name="All mistakes").first.click()
    return shown.ready().view("rows")


def editor(rows, index):
    rows.get_by_role("button", name=f"Open row {index}", exact=True).click()
    return rows.get_by_role("group", name="Correct this row")


def downloaded(rows, folder):
    with rows.page.expect_download() as started:
        rows.get_by_role("button", name="Download corrections").click()
    started.value.save_as(folder / started.value.suggested_filename)
    return folder / "corrections.csv"


def marks(rows):
    return expect(rows.locator(".cl-correction"))


@pytest.mark.parametrize("window", [LAPTOP, PHONE], ids=["laptop", "phone"])
def test_corrections_survive_a_reload_and_apply_in_python(report, open_file, explorer_in, window, tmp_path):
    page = open_file(report)
    page.set_viewport_size(window)
    shown = explorer_in(page).choose("007", "=1+1")
    counts, rows = shown.counts(), shown.view("rows")
    editor(rows, "'=x").get_by_role("button", name="Use the prediction").click()
    second = editor(rows, "b")
    expect(second.get_by_label("Right label")).to_be_in_viewport()
    second.get_by_label("Right label").select_option(label="7")
    second.get_by_label("Note").fill('=SUM(A1); "odd", <b>Zoë</b>')
    assert page.evaluate("document.documentElement.scrollWidth") <= window["width"]

    page.reload()
    shown = explorer_in(page)
    rows = mistakes(shown)
    marks(rows).to_have_text(["label → =1+1", "label → 7 · note"])
    expect(rows).to_contain_text("2 labels corrected, 1 note")
    assert shown.counts() == counts
    file = downloaded(rows, tmp_path)
    assert pd.read_csv(file)["note"][1] == '\'=SUM(A1); "odd", <b>Zoë</b>'
    fixed = codes().relabel(file).rows().set_index("text")["y"]
    assert fixed.to_dict() == {"a": "=1+1", "b": "7", "c": "=1+1", "d": "7", "e": "007"}
    rows.press("Escape")
    expect(rows).to_have_count(0)
    expect(shown.root.get_by_role("button", name="Download corrections")).to_be_visible()


def test_two_tabs_share_their_corrections_and_an_undo(report, open_file, explorer_in):
    first = open_file(report)
    second = first.context.new_page()
    second.goto(first.url)
    one, other = mistakes(explorer_in(first)), mistakes(explorer_in(second))
    editor(one, "'=x").get_by_label("Note").fill("Blurred")
    editor(other, "b").get_by_label("Right label").select_option(label="7")
    for rows in (one, other):
        marks(rows).to_have_text(["note", "label → 7"])
    one.get_by_role("button", name="Undo").click()
    second.reload()
    marks(mistakes(explorer_in(second))).to_have_text(["label → 7"])


def test_corrections_stay_with_their_own_explorer_and_their_own_rows(open_file, explorer_in, tmp_path):
    page = open_file(cl.report([codes(), codes()], tmp_path / "a.html", columns=["text"]))
    editor(mistakes(explorer_in(page)), "b").get_by_label("Note").fill("Mine")
    page.reload()
    marks(mistakes(explorer_in(page))).to_have_count(1)
    marks(mistakes(explorer_in(page, 1))).to_have_count(0)
    cl.report(codes("vwxyz"), tmp_path / "a.html", columns=["text"])  # Other rows, with the same index and labels.
    page.reload()
    marks(mistakes(explorer_in(page))).to_have_count(0)


def test_the_page_says_so_if_the_browser_cannot_store_them(report, open_file, explorer_in, tmp_path):
    page = open_file(report)
    page.evaluate(f"() => {{ {NO_STORAGE} }}")
    rows = mistakes(explorer_in(page))
    editor(rows, "b").get_by_role("button", name="Use the prediction").click()
    expect(rows.get_by_role("alert")).to_contain_text("cannot store your corrections")
    assert len(codes().relabel(downloaded(rows, tmp_path)).mistakes()) == 1


def test_a_report_of_a_widget_starts_with_its_corrections_and_remembers_an_undo(open_report, explorer_in):
    w = cl.explore(codes())
    w.set_state({"_corrections": [{"id": 1, "index": "b", "actual": 0, "corrected": 1, "note": ""}]})
    rows = mistakes(open_report(w))
    marks(rows).to_have_text(["label → 7"])
    editor(rows, "b").get_by_role("button", name="Undo").click()
    rows.page.reload()
    marks(mistakes(explorer_in(rows.page))).to_have_count(0)


def test_one_of_a_thousand_classes_is_chosen_by_keyboard(open_report, tmp_path):
    names = [f"class {number}" for number in range(1000)]
    ev = cl.evaluate(names, predicted=[names[1], *names[1:]])
    rows = mistakes(open_report(ev))
    keyboard, search = rows.page.keyboard, rows.get_by_label("Find a label")
    rows.get_by_role("button", name="Open row 0").press("Enter")
    for _ in range(4):  # The row's own three buttons come first.
        keyboard.press("Tab")
    expect(search).to_be_focused()
    keyboard.type("s 987")
    keyboard.press("Enter")
    marks(rows).to_have_text(["label → class 987"])
    assert ev.relabel(downloaded(rows, tmp_path)).mistakes()["actual"].tolist() == ["class 987"]


def test_a_corrected_picture_is_marked_in_the_gallery(open_report, tmp_path):
    ev = cl.evaluate([0, 1, 0], [0.2, 0.9, 0.8])
    rows = mistakes(open_report(ev, images=np.zeros((3, 4, 4), np.uint8)))
    tile = rows.get_by_role("group", name="Pictures of the rows").get_by_role("button")
    tile.click()
    rows.get_by_role("button", name="Use the prediction").click()
    expect(tile).to_contain_text("label → 1")
    assert ev.relabel(downloaded(rows, tmp_path)).mistakes().empty


def test_a_set_of_labels_is_corrected(open_report, tmp_path):
    ev = cl.evaluate([{"a, b"}, {"c"}, {"c"}], predicted=[{"c", '"d"'}, set(), {"c"}])
    rows = mistakes(open_report(ev))
    first = editor(rows, 0)
    for label in ("a, b", "c", '"d"'):
        first.get_by_role("button", name=label, exact=True).click()
    editor(rows, 1).get_by_role("button", name="c", exact=True).click()
    marks(rows).to_have_text(['label → "d", c', "label → no label"])
    assert ev.relabel(downloaded(rows, tmp_path)).metrics()["exact_match"] == 1


def test_a_number_is_corrected(open_report, tmp_path):
    ev = cl.evaluate([1 / 3, 2.5, 3.5], predicted=[-20.25, 2.5, 3.5], threshold=1)
    rows = mistakes(open_report(ev))
    box = editor(rows, 0).get_by_label("Right value")
    box.fill("twenty")
    expect(box).to_have_attribute("aria-invalid", "true")
    box.fill("")
    box.press_sequentially("-20.25")
    for typo in ("12,5", "12x"):
        box.fill(typo)
        expect(box).to_have_attribute("aria-invalid", "true")
        marks(rows).to_have_text(["label → -20.25"])
    box.fill("")
    marks(rows).to_have_count(0)
    box.fill("-20.25")
    assert ev.relabel(downloaded(rows, tmp_path)).metrics()["mae"] == 0
