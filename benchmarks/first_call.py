"""What a user waits for first: a process's first explorer, the command line's report, and that report's opening."""

import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from importlib.metadata import version
from pathlib import Path

import pandas as pd
import samples
from browser import chromium
from timing import Line, spell, timed_afresh

RUNS = 7
ROOT = Path(__file__).parents[1]
FIRST_RELEASE = "ae6e2e9"
UV = os.environ.get("UV") or shutil.which("uv", path=ROOT / ".tools" / "bin") or "uv"
NOTE_WHEN_READY = """new MutationObserver(() => {
  if (document.querySelector("[data-cutline=ready]")) window.readyAt ??= performance.now();
}).observe(document, { subtree: true, attributes: true, childList: true })"""


def first() -> Iterator[Line]:
    explore = "import cutline as cl; cl.explore([0, 1, 0, 1, 1], [0.2, 0.6, 0.7, 0.9, 0.4])"
    runs = [[timed_afresh(code) for code in (explore, "import pandas, anywidget")] for _ in range(RUNS)]
    ours, theirs = map(min, zip(*runs, strict=True))
    yield Line(
        f"a process's first `explore`, imports included, beside JupyterLab {version('jupyterlab')}",
        f"{spell(ours)}; `import pandas, anywidget` {spell(theirs)}",
        ours / theirs,
        "× as long",
        1.6,
        1.25,
    )
    with tempfile.TemporaryDirectory() as folder:
        commands = [_report_command(Path(folder), 500), [sys.executable, "-c", "import pandas, nbconvert"]]
        ours, theirs = map(min, zip(*([_timed_command(one) for one in commands] for _ in range(RUNS)), strict=True))
    measured = f"{spell(ours)}; `import pandas, nbconvert` {spell(theirs)}"
    yield Line("`cutline report` on 500 rows", measured, ours / theirs, "× as long", 1.4, 1.15)


def opening() -> Iterator[Line]:
    with tempfile.TemporaryDirectory() as ours, tempfile.TemporaryDirectory() as theirs, chromium() as browser:
        subprocess.run(_report_command(Path(ours), 100_000), check=True, stdout=subprocess.DEVNULL)
        released = [UV, "tool", "run", "--quiet", "--from", f"git+{ROOT.as_uri()}@{FIRST_RELEASE}", "cutline"]
        subprocess.run(released + _report_command(Path(theirs), 100_000)[1:], check=True, stdout=subprocess.DEVNULL)

        def seconds_to_open(folder: str) -> float:
            with browser.new_context(viewport={"width": 1280, "height": 900}) as context:
                page = context.new_page()
                page.add_init_script(NOTE_WHEN_READY)
                page.wait_for_timeout(2_000)  # A new window is busy with Chromium's own start for over a second.
                page.goto(Path(folder, "report.html").as_uri())
                return page.wait_for_function("() => window.readyAt").json_value() / 1000

        runs = [[seconds_to_open(ours), seconds_to_open(theirs)] for _ in range(RUNS)]
    now, then = map(statistics.median, zip(*runs, strict=True))
    measured = f"{spell(now)}; the same report from {FIRST_RELEASE} {spell(then)}"
    yield Line("opening a report on 100,000 rows until it is ready", measured, now / then, "× as long", 0.6, 0.4)


def _report_command(folder: Path, rows: int) -> list[str]:
    actual, score = samples.binary(rows)
    pd.DataFrame({"y": actual, "s": score}).to_csv(folder / "scores.csv", index=False)
    program, output = Path(sys.executable).with_name("cutline"), folder / "report.html"
    return [str(program), "report", str(folder / "scores.csv"), "--actual=y", "--score=s", f"--output={output}"]


def _timed_command(command: list[str]) -> float:
    start = time.perf_counter()
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - start
