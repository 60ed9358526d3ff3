"""The package as users get it: in a new environment, away from the checkout, with no optional library."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
UV = os.environ.get("UV") or shutil.which("uv", path=ROOT / ".tools" / "bin") or "uv"
MAIN_JOB = """
import importlib.util, sys
import cutline as cl

assert cl.__file__.startswith(sys.prefix), cl.__file__
assert not [name for name in ("sklearn", "polars", "pyarrow") if importlib.util.find_spec(name)]
w = cl.explore("y", "s", data="scores.csv", name="Installed")
w.threshold, w.selection = 0.7, (1, 0)
assert w.selected_rows.index.tolist() == [1]
cl.report(w, "report.html")
"""


def run(*command, cwd):
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def wheel(folder):
    run(UV, "build", "--python", sys.executable, "--out-dir", folder, ROOT, cwd=folder)  # By way of the sdist.
    return next(folder.glob("*.whl"))


def repository(folder):
    return f"git+{ROOT.as_uri()}@{run('git', 'rev-parse', 'HEAD', cwd=ROOT).strip()}"


@pytest.mark.parametrize("source", [wheel, repository])
def test_an_installed_copy_does_the_main_job(source, tmp_path):
    programs = tmp_path / "env" / "bin"
    run(UV, "venv", "--python", sys.executable, "env", cwd=tmp_path)
    run(UV, "pip", "install", "--python", programs / "python", source(tmp_path), cwd=tmp_path)
    (tmp_path / "scores.csv").write_text("y,s\n0,0.2\n1,0.6\n0,0.6\n1,0.9\n")

    run(programs / "python", "-c", MAIN_JOB, cwd=tmp_path)
    report = (tmp_path / "report.html").read_text("utf-8")
    assert all(part in report for part in ("<title>Installed</title>", "<svg", "data-cutline", "vega-lite"))
    assert "0.875" in run(
        programs / "cutline", "metrics", "scores.csv", "--actual=y", "--score=s", "--json", cwd=tmp_path
    )
