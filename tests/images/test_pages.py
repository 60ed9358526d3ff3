"""Each listed row has its own picture, and a page reads and reveals no more than it shows."""

import base64
import io
import json
import re
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from PIL import Image

import cutline as cl
from cutline.cli import main

SIZE = 60
RANDOM = np.random.default_rng(0)
ACTUAL = RANDOM.integers(0, 2, SIZE)
SCORE = 0.85 * RANDOM.random(SIZE) + 0.15 * ACTUAL
IMAGES = np.arange(SIZE, dtype=np.uint8).repeat(25).reshape(SIZE, 5, 5)  # Each has the shade of its row's position.
TABLE = pd.DataFrame({"y": ACTUAL, "s": SCORE, "position": np.arange(SIZE)})


class Recording:
    """A lazily indexed sequence that remembers what was read."""

    def __init__(self, images):
        self.images, self.read = images, []

    def __len__(self):
        return len(self.images)

    def __getitem__(self, position):
        self.read.append(position)
        return self.images[position]


@pytest.fixture
def files(tmp_path):
    (tmp_path / "private").mkdir()
    for position, image in enumerate(IMAGES):
        Image.fromarray(image).save(tmp_path / "private" / f"{position}.png")
    return [str(tmp_path / "private" / f"{position}.png") for position in range(SIZE)]


@pytest.fixture
def without_pillow(monkeypatch):
    monkeypatch.setitem(sys.modules, "PIL", None)


def page_of(subject, **options):
    return json.loads(cl.show(subject, **options)._page)


def pages_in(path):
    scripts = re.findall(r'<script type="application/json"[^>]*>(.*?)</script>', path.read_text("utf-8"), re.DOTALL)
    return [json.loads(script) for script in scripts]


def pixels(url):
    return np.asarray(Image.open(io.BytesIO(base64.b64decode(url.partition(",")[2]))))


def shades(table, pictures):
    return [int(pixels(pictures["thumbnails"][str(key)])[0, 0]) for key in table["pictures"]]


def listed(page):
    return page["subject"].get("lists") or page["subject"]["rows"]


def ask(w, keys):
    sent = []
    w.send = sent.append
    w._answer(w, {"kind": "pictures", "id": 1, "keys": keys}, None)
    return sent[0]["answer"]


TASKS = {
    "binary": lambda: cl.evaluate(ACTUAL, SCORE),
    "labels": lambda: cl.evaluate(ACTUAL, predicted=SCORE.round().astype(int)),
    "multiclass": lambda: cl.evaluate(np.arange(SIZE) % 3, np.random.default_rng(1).dirichlet([1, 1, 1], SIZE)),
    "multilabel": lambda: cl.evaluate(np.c_[ACTUAL, ACTUAL[::-1]], np.c_[SCORE, SCORE[::-1]], task="multilabel"),
    "regression": lambda: cl.evaluate(SCORE, predicted=SCORE + ACTUAL * SCORE, task="regression"),
    "dropped": lambda: cl.evaluate(ACTUAL, np.where(np.arange(SIZE) % 7, SCORE, np.nan), missing="drop"),
    "ignored": lambda: cl.evaluate(np.where(np.arange(SIZE) % 5, ACTUAL, -100), SCORE, ignore=-100),
}


@pytest.mark.parametrize("task", TASKS)
def test_each_row_has_its_own_picture(task):
    page = page_of(TASKS[task](), images=IMAGES)
    assert len(listed(page)["index"]) > 30
    assert shades(listed(page), page["pictures"]) == listed(page)["index"]


def test_the_rows_on_which_models_disagree_have_pictures():
    models = {"a": cl.evaluate(ACTUAL, SCORE), "b": cl.evaluate(ACTUAL, 0.8 * SCORE[::-1] + 0.2 * ACTUAL)}
    page = page_of(cl.compare(models), images=IMAGES)
    for side in page["subject"]["comparison"]["pairs"][0]["sides"]:
        assert side["count"] and shades(side["rows"], page["pictures"]) == side["rows"]["index"]


ENGINES = {
    "pandas": lambda table: table.iloc[::-1],
    "polars": pl.from_pandas,
    "arrow": pa.table,
    "lazy polars": lambda table: pl.from_pandas(table).lazy(),
    "duckdb": duckdb.from_df,
}


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize("form", ["path", "cell"])
def test_a_column_of_any_table_gives_the_pictures(engine, form, files):
    cells = [{"bytes": Path(file).read_bytes(), "path": file} for file in files]
    table = TABLE.assign(photo=files if form == "path" else cells)
    ev = cl.evaluate("y", "s", data=ENGINES[engine](table))
    page = page_of(ev, images="photo", columns="position")
    (positions,) = listed(page)["columns"]
    assert shades(listed(page), page["pictures"]) == list(map(int, positions["values"]))
    assert len(positions["values"]) == SIZE and "private/" not in json.dumps(page)


@pytest.mark.parametrize("kind", [list, pd.Series, pl.Series, pa.array, lambda files: pa.chunked_array([files])])
def test_any_sequence_of_paths_gives_the_pictures(kind, files):
    page = page_of(TASKS["dropped"](), images=kind(files))
    assert shades(listed(page), page["pictures"]) == listed(page)["index"]


def test_only_the_listed_rows_are_read():
    images = Recording(IMAGES)
    page = page_of(TASKS["binary"](), images=images, rows=2)
    assert sorted(images.read) == listed(page)["index"] and len(images.read) == 8


def test_a_widget_reads_an_image_when_it_is_asked_for_it_and_saves_none():
    images = Recording(IMAGES)
    w = cl.explore(ACTUAL, SCORE, images=images)
    assert "data:image/png" not in json.dumps(w._repr_mimebundle_()) and not images.read
    key = listed(json.loads(w._page))["pictures"][7]
    assert shades({"pictures": [key]}, ask(w, [key, -1, 10**6])) == images.read == [7]


def test_a_report_of_an_explorer_keeps_its_pictures_unless_told_not_to():
    w = cl.explore(ACTUAL, SCORE, images=IMAGES)
    assert len(page_of(w)["pictures"]["thumbnails"]) == SIZE
    assert "pictures" not in page_of(w, images=False)


def test_a_report_stays_within_its_budget_and_spends_it_on_mistakes(monkeypatch, tmp_path):
    monkeypatch.setattr("cutline.api.report.REPORT_BUDGET", 4_000)
    ev, images = TASKS["labels"](), Recording(IMAGES)
    pages = pages_in(cl.report([ev, ev], tmp_path / "report.html", images=images))
    assert len(pages) == 2 and sum(len(json.dumps(page["pictures"])) for page in pages) <= 4_000
    held = [int(pixels(url)[0, 0]) for url in pages[0]["pictures"]["thumbnails"].values()]
    assert len(held) > 10 and all(ACTUAL[held] != SCORE[held].round())
    assert abs(2 * ACTUAL[held].sum() - len(held)) <= 1  # The two cells of mistakes take turns.
    assert len(images.read) == 2 * (len(held) + 1)


def test_no_rows_means_no_image_and_no_path(files):
    images = Recording(files)
    w = cl.explore("y", "s", data=TABLE.assign(photo=files), columns="photo", images=images)
    text = json.dumps(page_of(w, rows=0))
    assert not images.read and not any(word in text for word in ("data:image", "private/", '"pictures"'))


def test_unreadable_images_get_placeholders_and_one_warning_and_no_address_is_fetched(files):
    requests = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            requests.append(self.path)
            self.send_error(404)

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        files[:4] = ["private/gone.png", f"http://127.0.0.1:{server.server_port}/a.png", None, __file__]
        with pytest.warns(cl.CutlineWarning, match="placeholder for 4 images. The first is row") as caught:
            page = page_of(TASKS["binary"](), images=files)
        server.shutdown()
    assert len(caught) == 1 and not requests
    problems = [page["pictures"]["problems"][str(key)] for key in listed(page)["pictures"][:4]]
    assert problems == ["file not found", "a web address, which is never fetched", "no image", "not a readable image"]
    assert "gone.png" not in json.dumps(page) and "127.0.0.1" not in json.dumps(page)


def test_a_report_of_several_evaluations_warns_once(tmp_path):
    with pytest.warns(cl.CutlineWarning, match="row 0: no image") as caught:
        cl.report([TASKS["labels"]()] * 2, tmp_path / "report.html", images=[None, *IMAGES[1:]])
    assert len(caught) == 1


def test_a_widget_warns_once_even_if_the_sequence_itself_fails():
    images = Recording(IMAGES)
    w = cl.explore(ACTUAL, SCORE, images=images)
    images.images = {}
    with pytest.warns(cl.CutlineWarning, match="KeyError") as caught:
        answers = [ask(w, [key])["problems"] for key in (0, 1)]
    assert len(caught) == 1 and answers == [{"0": "could not be loaded"}, {"1": "could not be loaded"}]


def test_a_column_of_image_objects_is_shown_as_pictures():
    objects = pd.Series(list(map(Image.fromarray, IMAGES)))
    ev = cl.evaluate("y", "s", data=TABLE.assign(photo=objects, other=objects))
    page = page_of(ev, columns=["photo", "other"])
    assert shades(listed(page), page["pictures"]) == listed(page)["index"]
    assert listed(page)["columns"] == [{"name": "other", "numeric": False, "values": ["(image)"] * SIZE}]


@pytest.mark.parametrize(
    ("images", "message"),
    [
        (IMAGES[1:], "has 59 rows, but actual has 60"),
        (IMAGES.reshape(SIZE, 25), r"shape \(60, 25\).*Reshape"),
        (iter(IMAGES), "got a .*one image for each row"),
        (TABLE, "got a DataFrame"),
        ("foto", "no column 'foto'"),
        (TABLE["position"][::-1], "its index differs"),
    ],
    ids=range(6),
)
def test_images_that_do_not_fit_are_refused(images, message):
    with pytest.raises(cl.InputError, match=f"^images: .*{message}"):
        cl.explore("y", "s", data=TABLE, images=images)


def test_counts_and_lazy_tables_refuse_a_sequence():
    with pytest.raises(cl.InputError, match="images: a matrix of counts has no rows"):
        cl.explore(cl.examples.news(), images=IMAGES)
    with pytest.raises(cl.InputError, match="images: a lazy table's rows have no order"):
        cl.explore("y", "s", data=duckdb.from_df(TABLE), images=IMAGES)


def test_the_digits_bring_their_pictures():
    from sklearn.datasets import load_digits

    page = page_of(cl.examples.digits().one_vs_rest(8), rows=3)
    row, key = listed(page)["index"][0], listed(page)["pictures"][0]
    ink = (255 - pixels(page["pictures"]["thumbnails"][str(key)])) / 255 * 16
    np.testing.assert_array_equal(ink.round(), load_digits().images[row])


def test_without_pillow_only_asking_for_pictures_fails(without_pillow, capsys):
    assert "pictures" not in page_of(cl.examples.digits().one_vs_rest(8))
    with pytest.raises(ImportError, match=r'pip install "\.\[images\]"'):
        cl.explore(ACTUAL, SCORE, images=IMAGES)
    assert main(["report", "scores.csv", "--actual=y", "--score=s", "--images=photo"]) == 2
    assert capsys.readouterr().err.startswith("error: Pictures need Pillow.")


def test_the_command_finds_paths_beside_its_file_and_then_in_the_working_directory(files, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = [f"{position}.png" if position % 2 else f"private/{position}.png" for position in range(SIZE)]
    TABLE.assign(photo=names, guess=SCORE.round().astype(int)).to_csv("private/scores.csv", index=False)
    assert main(["report", "private/scores.csv", "--actual=y", "--predicted=guess", "--images=photo"]) == 0
    (page,) = pages_in(tmp_path / "report.html")
    assert shades(listed(page), page["pictures"]) == list(range(SIZE))
