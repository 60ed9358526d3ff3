"""Every example in the manual runs as written, and every link and picture exists."""

import re
import shlex
from pathlib import Path

import nbformat
import pandas as pd
import pytest

from cutline.cli import main

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
REFERENCE = [page for page in PAGES if page.parent.name == "reference"]
NOTEBOOKS = sorted(ROOT.glob("notebooks/*.ipynb"))
# A block of Python and, if a block of text follows directly, what it prints.
PYTHON = re.compile(r"^```python\n(.*?)^```\n(?:\n```text\n(.*?)^```)?", re.MULTILINE | re.DOTALL)


def name(path):
    return path.relative_to(ROOT).as_posix()


def markdown(path):
    if path.suffix == ".ipynb":
        cells = nbformat.read(path, as_version=4).cells
        return "\n\n".join(cell.source for cell in cells if cell.cell_type == "markdown")
    return path.read_text("utf-8")


def commands(page):
    return re.findall(r"^cutline (\w+ \S+ --.*)", markdown(page).replace("\\\n", ""), re.MULTILINE)


def links(page):
    """The file and the anchor of each relative link or picture."""
    prose = re.sub(r"(`+).*?\1", "", markdown(page), flags=re.DOTALL)
    addresses = re.findall(r'(?:\]\(|src=")([^):"]+)[)"]', prose)
    parts = (address.partition("#") for address in addresses)
    return [((page.parent / file).resolve() if file else page.resolve(), anchor) for file, _, anchor in parts]


def anchors(page):
    """The anchors that GitHub gives a page's headings, or that Jupyter gives a notebook's."""
    prose = re.sub(r"^```.*?^```", "", markdown(page), flags=re.MULTILINE | re.DOTALL)
    headings = re.findall(r"^#+ (.*)", prose, re.MULTILINE)
    if page.suffix == ".ipynb":
        return {heading.replace(" ", "-") for heading in headings}
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", [page for page in PAGES if PYTHON.search(markdown(page))], ids=name)
def test_a_pages_examples_run_from_top_to_bottom_and_print_what_it_shows(page, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    text, names = markdown(page), {"__name__": "__main__"}
    for block in PYTHON.finditer(text):
        lines_above = "\n" * text.count("\n", 0, block.start(1))  # So that a traceback points into the page.
        exec(compile(lines_above + block[1], page, "exec"), names)
        printed = capsys.readouterr().out
        if block[2]:
            assert printed == block[2]
    if page not in REFERENCE:  # The tutorial and the guides write the files that their commands read.
        for line in commands(page):
            assert main(shlex.split(line)) == 0, line


@pytest.mark.parametrize(
    "line",
    [line for page in PAGES if page in REFERENCE or not PYTHON.search(markdown(page)) for line in commands(page)],
)
def test_a_command_runs_on_a_file_with_the_columns_that_it_names(line, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    yes, score, pets = [0, 1, 0, 1], [0.1, 0.4, 0.2, 0.9], ["cat", "dog", "fox", "cat"]
    kinds, amounts = ["pet/cat", "pet/dog", "wild/fox", "pet/cat"], [5, 20, 10, 40]
    table = pd.DataFrame(
        {"label": ["ok", "fraud"] * 2 if "--positive" in line else yes, "region": list("NNSS"), "pet": pets}
        | dict.fromkeys(["fraud", "sea", "dog"], yes)
        | dict.fromkeys(["p", "score", "cat", "p_fox", "p_sea", "p_dog"], score)
        | dict.fromkeys(["kind", "guess"], kinds)
        | {"day": ["2024-01-01", "2024-01-02", "2024-01-08", "2024-01-09"]}
        | dict.fromkeys(["amount", "price", "estimate"], amounts)
        | {"probability": [[0.8, 0.1, 0.1]] * 4, "reply": [*pets[:3], "I cannot tell."]}
        | {"tags": [[0, 1, -100], [1], [0, 0], [2]], "tagged": [[0, 1, 1], [1], [0, 2], [2]]}
    )
    Path("scores").mkdir()
    for name in re.findall(r"[\w/*]+\.(?:csv|parquet)", line.replace("*", "a")):
        (table.to_csv if name.endswith("csv") else table.to_parquet)(name, index=False)
    assert main(shlex.split(line)) == 0


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CONTRIBUTING.md", *NOTEBOOKS], ids=name)
def test_a_pages_relative_links_and_pictures_exist(page):
    for file, anchor in links(page):
        assert file.exists()
        if anchor:
            assert anchor in anchors(file), f"{file} has no such heading"


def test_the_contents_list_every_page():
    contents = ROOT / "docs" / "README.md"
    assert {file for file, _ in links(contents)} == {page.resolve() for page in PAGES if page.name != "README.md"}


@pytest.mark.parametrize("page", sorted(ROOT.glob("docs/guides/*.md")), ids=name)
def test_a_guide_has_a_picture(page):
    assert any(file.suffix == ".png" for file, _ in links(page))


@pytest.mark.parametrize("picture", sorted(ROOT.glob("docs/images/*")), ids=name)
def test_a_picture_is_used_and_small(picture):
    assert picture.resolve() in {file for page in PAGES for file, _ in links(page)}
    assert picture.stat().st_size < 120_000


@pytest.mark.parametrize("path", NOTEBOOKS, ids=name)
def test_a_notebook_is_kept_without_outputs(path):
    assert not any(cell.get("outputs") for cell in nbformat.read(path, as_version=4).cells)
