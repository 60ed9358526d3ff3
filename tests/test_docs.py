"""Every example in the manual runs as written."""

import re
import shlex
from pathlib import Path

import nbformat
import pandas as pd
import pytest

from cutline.cli import main

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
PYTHON = re.compile(r"^```python\n(.*?)^```", re.MULTILINE | re.DOTALL)
COMMANDS = [
    line for page in PAGES for line in re.findall(r"^cutline (\w+ \S+ --.*)", page.read_text("utf-8"), re.MULTILINE)
]


@pytest.mark.parametrize(
    "page", [page for page in PAGES if PYTHON.search(page.read_text("utf-8"))], ids=lambda p: p.name
)
def test_a_pages_python_runs_from_top_to_bottom(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    text, names = page.read_text("utf-8"), {"__name__": "__main__"}
    for block in PYTHON.finditer(text):
        lines_above = "\n" * text.count("\n", 0, block.start(1))  # So that a traceback points into the page.
        exec(compile(lines_above + block[1], page, "exec"), names)


@pytest.mark.parametrize("line", COMMANDS)
def test_a_command_runs_on_a_file_with_the_columns_that_it_names(line, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    yes, score, pets = [0, 1, 0, 1], [0.1, 0.4, 0.2, 0.9], ["cat", "dog", "fox", "cat"]
    kinds, amounts = ["pet/cat", "pet/dog", "wild/fox", "pet/cat"], [5, 20, 10, 40]
    table = pd.DataFrame(
        {"label": ["ok", "fraud"] * 2 if "--positive" in line else yes, "region": list("NNSS"), "pet": pets}
        | dict.fromkeys(["fraud", "sea", "dog"], yes)
        | dict.fromkeys(["p", "score", "cat", "p_fox", "p_sea", "p_dog"], score)
        | dict.fromkeys(["kind", "guess"], kinds)
        | dict.fromkeys(["amount", "price", "estimate"], amounts)
        | {"probability": [[0.8, 0.1, 0.1]] * 4, "reply": [*pets[:3], "I cannot tell."]}
        | {"tags": [[0, 1, -100], [1], [0, 0], [2]], "tagged": [[0, 1, 1], [1], [0, 2], [2]]}
    )
    Path("scores").mkdir()
    for name in re.findall(r"[\w/*]+\.(?:csv|parquet)", line.replace("*", "a")):
        (table.to_csv if name.endswith("csv") else table.to_parquet)(name, index=False)
    assert main(shlex.split(line)) == 0


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_pages_links_lead_to_files(page):
    prose = re.sub(r"(`+).*?\1", "", page.read_text("utf-8"), flags=re.DOTALL)
    assert not [link for link in re.findall(r"\]\(([^):#]+)[#)]", prose) if not (page.parent / link).exists()]


@pytest.mark.parametrize("path", sorted(ROOT.glob("notebooks/*.ipynb")), ids=lambda path: path.name)
def test_a_notebook_is_kept_without_outputs(path):
    assert not any(cell.get("outputs") for cell in nbformat.read(path, as_version=4).cells)
