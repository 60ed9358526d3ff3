"""cutline installed over Colab's versions, in a real Notebook 6. `make colab` builds the environment."""

import json
import subprocess
from pathlib import Path

import nbformat
import pytest
from nbformat import v4
from playwright.sync_api import expect

ROOT = Path(__file__).parents[3]
PYTHON = ROOT / ".tools" / "colab" / "bin" / "python"
CELLS = [
    """\
import pathlib
import duckdb, ipywidgets
import cutline as cl

fraud = cl.examples.fraud()
w = cl.explore(fraud, threshold=0.1)

def heard(change):
    pathlib.Path(change.name).write_text(str(change.new))
    if change.new == ("ok", "ok"):
        w.threshold = 0.6234567

w.observe(heard, ["threshold", "selection"])
w""",
    "ipywidgets.Tab([cl.explore(fraud, threshold=0.3)])",
    "cl.show(fraud, threshold=0.4)",
    "cl.chart(fraud, 'roc')",
    """\
table = duckdb.sql("SELECT i % 4 = 3 AS y, i / 100 AS s FROM range(100) AS t(i)")
table.write_csv("scores.csv")
table.write_parquet("scores.parquet")
print([cl.evaluate("y", "s", data=data).matrix().tp for data in (table, "scores.csv", "scores.parquet")])""",
    "print(cl.report(fraud, 'report.html'))",
]


def run(*arguments, cwd=None):
    assert PYTHON.exists(), "Colab's environment is not built. Run `make colab`."
    done = subprocess.run([PYTHON, *arguments], cwd=cwd, capture_output=True, text=True, timeout=300)
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_installing_cutline_replaced_none_of_colabs_packages():
    lines = (ROOT / "tests" / "colab" / "requirements.txt").read_text().splitlines()
    pinned = dict(line.split("==") for line in lines if not line.startswith("#"))
    code = "import importlib.metadata as m, json; print(json.dumps({d.name: d.version for d in m.distributions()}))"
    installed = json.loads(run("-c", code))
    assert "cutline" in installed and {name: installed[name] for name in pinned} == pinned
    assert run("--version").startswith("Python 3.13.")


@pytest.fixture(scope="module")
def notebook(open_notebook):
    with open_notebook("Notebook6", CELLS) as notebook:
        page = notebook.page
        page.wait_for_function(
            "() => window.Jupyter?.notebook?.kernel?.widget_manager && Jupyter.notebook.kernel.info_reply.status"
        )
        page.evaluate("Jupyter.notebook.execute_all_cells()")
        page.locator(".output_stdout:has-text('report.html'), .output_error").first.wait_for()
        assert not page.locator(".output_error").all_inner_texts()
        yield notebook


def cell(notebook, number):
    return notebook.page.locator(".code_cell").nth(number)


def test_a_drag_and_a_click_reach_python_and_python_moves_the_page(notebook, explorer_in, fraud):
    shown, heard = explorer_in(cell(notebook, 0)), notebook.folder / "threshold"
    dragged = shown.slide(0.1, 0.8).threshold
    assert dragged == pytest.approx(0.8, abs=0.02)
    notebook.eventually(lambda: heard.exists() and heard.read_text(), str(dragged))
    shown.choose("ok", "ok")
    expect(shown.box).to_have_value("0.6234567")
    shown.ready().agrees_with(fraud)


def test_the_kernel_lists_rows_past_those_that_the_page_holds(notebook, explorer_in, fraud):
    shown = explorer_in(cell(notebook, 0)).type(0.3).choose("fraud", "fraud").press("Show more").press("Show more")
    assert [int(row["Row"]) for row in shown.table("rows")] == fraud.rows("fraud", "fraud", 0.3).index[:300].tolist()


@pytest.mark.parametrize(("number", "start"), [(1, 0.3), (2, 0.4)], ids=["in a tab", "show"])
def test_other_explorers_are_live(notebook, explorer_in, fraud, number, start):
    shown = explorer_in(cell(notebook, number))
    assert shown.threshold == start
    assert shown.slide(0.5, 0.8).agrees_with(fraud) and shown.threshold > 0.7


def test_duckdb_counts_a_relation_and_reads_files(notebook):
    expect(cell(notebook, 4).locator(".output_stdout")).to_have_text("[13, 13, 13]")  # 51, 55, and so on to 99.


def test_the_command_scans_a_pattern_of_files(notebook):
    flags = ["--actual=y", "--score=s", "--json"]
    printed = run(PYTHON.with_name("cutline"), "metrics", "score*.parquet", *flags, cwd=notebook.folder)
    assert json.loads(printed)["recall"] == pytest.approx(0.52)  # 13 of the 25 positive rows.


def test_the_report_is_live_and_has_its_still_charts(notebook, open_report, fraud):
    shown = open_report(notebook.folder / "report.html")
    assert shown.slide(0.5, 0.2).agrees_with(fraud) and shown.threshold < 0.3
    assert "</figcaption><svg" in (notebook.folder / "report.html").read_text("utf-8")


def test_the_saved_notebook_exports(notebook, open_file, explorer_in, fraud):
    notebook.page.evaluate("async () => void await Jupyter.notebook.save_notebook()")
    run("-m", "nbconvert", "--to", "cutline", "a.ipynb", cwd=notebook.folder)
    page = open_file(notebook.folder / "a.html")
    expect(page.locator(".cutline-host")).to_have_count(2)  # The tab's contents are not saved.
    explorer_in(page).slide(0.5, 0.2).agrees_with(fraud)
    expect(page.locator(".cutline-altair svg")).to_be_visible()


def test_executing_gives_the_explorer_that_interact_shows(tmp_path, open_file, explorer_in, fraud):
    code = "from ipywidgets import interact\nimport cutline as cl\n"
    code += "interact(lambda t: cl.explore(cl.examples.fraud().at(t)), t=0.3);"
    nbformat.write(v4.new_notebook(cells=[v4.new_code_cell(code)]), tmp_path / "a.ipynb")
    run("-m", "nbconvert", "--to", "cutline", "--execute", "a.ipynb", cwd=tmp_path)
    shown = explorer_in(open_file(tmp_path / "a.html"))
    assert shown.threshold == 0.3
    assert shown.slide(0.5, 0.8).agrees_with(fraud) and shown.threshold > 0.7
