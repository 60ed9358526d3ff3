"""CONTRIBUTING.md's recipes, followed on a copy of the package."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import cutline as cl

ROOT = Path(__file__).parents[2]
USE = """
import cutline as cl

ev = cl.examples.fraud(2000)
cl.chart(ev, "det").to_dict(validate=True)
print(ev.metrics()["threat_score"], ev.best("threat_score").threshold)
cl.report(ev, "report.html")
"""


@pytest.fixture(scope="module")
def extended(tmp_path_factory):
    """The report of a copy with both recipes followed, and what it printed."""
    folder = tmp_path_factory.mktemp("extended")
    metric, view = re.findall(r"```python\n(.*?)```", (ROOT / "CONTRIBUTING.md").read_text("utf-8"), re.DOTALL)
    package = shutil.copytree(ROOT / "src/cutline", folder / "src/cutline")
    shutil.copytree(ROOT / "templates", folder / "templates")
    table = package / "metrics/binary.py"
    table.write_text(table.read_text("utf-8").replace("BINARY = by_name(", f"BINARY = by_name({metric},"), "utf-8")
    (package / "panels/curves/det.py").write_text(view)
    environment = os.environ | {"PYTHONPATH": "src"}
    printed = subprocess.check_output([sys.executable, "-c", USE], cwd=folder, env=environment, text=True)
    return folder / "report.html", [float(word) for word in printed.split()]


def test_a_metric_is_one_entry(extended, open_report):
    def threat_score(threshold):
        cells = ev.matrix(threshold)
        return pytest.approx(cells.tp / (cells.tp + cells.fp + cells.fn))

    (report, (value, best)), ev = extended, cl.examples.fraud(2000)
    assert value == threat_score(0.5)
    assert best == ev.best("f1").threshold  # It is F1 / (2 − F1), so it peaks with F1.
    assert open_report(report).type(0.3).tab("All metrics").numbers()["threat_score"] == threat_score(0.3)


def test_a_curve_is_one_file(extended, open_report, open_file):
    shown = open_report(extended[0]).tab("Error trade-off")
    numbers = shown.drag(shown.view("det").locator(".cl-plot"), (0.1, 0.1), (0.3, 0.7)).tab("All metrics").numbers()
    # The curve bows towards the origin, and (0.3, 0.3) lies over its bend, where both rates are lower.
    assert max(numbers["fpr"], numbers["fnr"]) < 0.3 and shown.threshold != 0.5
    without_scripts = open_file(extended[0], java_script_enabled=False)
    assert without_scripts.get_by_role("figure", name="Error trade-off").locator("svg").is_visible()
