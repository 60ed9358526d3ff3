"""CONTRIBUTING.md's recipes, followed on a copy of the project."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import cutline as cl

ROOT = Path(__file__).parents[2]
# The regression's absolute errors are 1.125, 2.125 and so on, up to 100.125.
USE = """
import json
import cutline as cl

fraud = cl.examples.fraud(2000)
cl.chart(fraud, "det").to_dict(validate=True)
cl.report(fraud, "binary.html")

prices = cl.evaluate([7.0 * i for i in range(100)], predicted=[8 * i + 1.125 for i in range(100)], task="regression")
cl.report(prices, "private.html", rows=0)
cl.report(prices, "regression.html")
chart = cl.chart(prices, "percentiles").to_dict(validate=True)
print(json.dumps([fraud.metrics()["threat_score"], fraud.best("threat_score").threshold, chart]))
"""
BUILD = "import hatch_build; hatch_build.Frontend.initialize(None, 'editable', {})"
USE_CONTROLS = """
import cutline as cl

cl.report(cl.evaluate([0.0, 1, 2, 3], predicted=[1.0, 3, 5, 7], task="regression"), "controls.html")
"""


def run(folder, code):
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])  # The build needs Deno.
    environment = os.environ | {"PYTHONPATH": "src", "PATH": path}
    return subprocess.check_output([sys.executable, "-c", code], cwd=folder, env=environment, text=True)


def recipes(language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / "CONTRIBUTING.md").read_text("utf-8"), re.DOTALL)


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    """A copy of the project with the Python recipes followed."""
    folder = tmp_path_factory.mktemp("project")
    for name in ("src", "templates"):
        shutil.copytree(ROOT / name, folder / name)
    shutil.copy(ROOT / "hatch_build.py", folder)
    metric, curve, panel = recipes("python")
    table = folder / "src/cutline/metrics/binary.py"
    table.write_text(table.read_text("utf-8").replace("BINARY = by_name(", f"BINARY = by_name({metric},"), "utf-8")
    (folder / "src/cutline/panels/binary/det.py").write_text(curve, "utf-8")
    (folder / "src/cutline/panels/regression/percentiles.py").write_text(panel, "utf-8")
    return folder


@pytest.fixture(scope="module")
def printed(project):
    """Writes the copy's reports, with the front end as it was, and returns what the script printed."""
    return json.loads(run(project, USE))


def test_a_metric_is_one_entry(project, printed, open_report):
    def threat_score(threshold):
        cells = ev.matrix(threshold)
        return pytest.approx(cells.tp / (cells.tp + cells.fp + cells.fn))

    (value, best, _), ev = printed, cl.examples.fraud(2000)
    assert value == threat_score(0.5)
    assert best == ev.best("f1").threshold  # It is F1 / (2 − F1), so it peaks with F1.
    shown = open_report(project / "binary.html")
    assert shown.type(0.3).tab("All metrics").numbers()["threat_score"] == threat_score(0.3)


def test_a_curve_is_one_file(project, printed, open_report, open_file):
    shown = open_report(project / "binary.html").tab("Curves")
    numbers = shown.drag(shown.view("det").locator(".cl-plot"), (0.1, 0.1), (0.3, 0.7)).tab("All metrics").numbers()
    # The curve bows towards the origin, and (0.3, 0.3) lies over its bend, where both rates are lower.
    assert max(numbers["fpr"], numbers["fnr"]) < 0.3 and shown.threshold != 0.5
    without_scripts = open_file(project / "binary.html", java_script_enabled=False)
    assert without_scripts.get_by_role("figure", name="Error trade-off").locator("svg").is_visible()


@pytest.mark.parametrize(
    ("report", "errors"),
    [("regression.html", ["50.13", "75.13", "90.13", "99.13"]), ("private.html", ["50", "75", "90", "99"])],
)
def test_a_panel_with_a_table_and_a_chart_is_one_file(project, printed, open_report, open_file, report, errors):
    shown = open_report(project / report).tab("Percentiles")
    assert [row["Absolute error"] for row in shown.table("percentiles")] == errors
    assert shown.view("percentiles").locator(".mark-rect.role-mark path").count() == 4
    without_scripts = open_file(project / report, java_script_enabled=False)
    assert without_scripts.get_by_role("table", name="Error percentiles").locator("td").all_inner_texts() == errors
    assert without_scripts.get_by_role("figure", name="Error by percentile").locator("svg").is_visible()


def test_the_panel_has_a_chart_and_leaks_nothing_at_rows_0(project, printed):
    assert all(f'"error": {percentile}.125' in json.dumps(printed[2]) for percentile in (50, 75, 90, 99))
    listing, private = ((project / name).read_text("utf-8") for name in ("regression.html", "private.html"))
    assert "75.125" in listing and "75.125" not in private and "75.13" not in private


def test_a_panel_with_its_own_controls_is_two_files(project, printed, open_report):
    (component,) = recipes("tsx")
    (project / "src/frontend/panels/regression/percentiles.tsx").write_text(component, "utf-8")
    run(project / "src/frontend", "import subprocess; subprocess.run(['deno', 'check', '-q', 'panels'], check=True)")
    run(project, BUILD)
    run(project, USE_CONTROLS)
    shown = open_report(project / "controls.html").tab("Percentiles")
    assert len(shown.table("percentiles")) == 4
    assert [row["Share of rows"] for row in shown.press("Tail only").table("percentiles")] == ["90%", "99%"]
