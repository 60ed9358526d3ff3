"""Reports in forked workers and on capped machines, where vl-convert's engine cannot run in the user's process."""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from bs4 import BeautifulSoup

import cutline as cl
from cutline.charts import svg
from cutline.render import static_html

FORKS = """
import multiprocessing
from concurrent.futures import ProcessPoolExecutor
import cutline as cl

def write(name):
    cl.report(cl.evaluate([0, 1], [0.2, 0.9]), f"{name}.html")

fork = multiprocessing.get_context("fork")
write("before")
with fork.Pool(2) as daemonic:
    daemonic.map(write, ["pool_1", "pool_2"])
with ProcessPoolExecutor(1, fork) as executor:
    executor.submit(write, "executor").result()
write("after")
"""
linux = pytest.mark.skipif(sys.platform != "linux", reason="needs fork and ulimit -v")


def read(path):
    page = BeautifulSoup(path.read_text("utf-8"), "html.parser")
    assert page.select(".cutline-host > script") and page.select(".cutline-plain table")
    return page


def word(text):
    return {"data": {"values": [{}]}, "mark": {"type": "text", "text": text}}


@linux
def test_a_report_and_then_more_in_forked_workers_all_have_their_still_charts(tmp_path):
    subprocess.run([sys.executable, "-c", FORKS], cwd=tmp_path, check=True, timeout=300)
    charts = [len(read(path).select("figure > svg")) for path in tmp_path.iterdir()]
    assert len(charts) == 5 and len(set(charts)) == 1 and charts[0] > 0


@linux
def test_the_command_writes_a_report_under_a_limit_on_virtual_memory(tmp_path):
    (tmp_path / "two.csv").write_text("y,s\n0,0.2\n1,0.9\n")
    command = "ulimit -v 8000000; cutline report two.csv --actual y --score s --output two.html"
    path = {"PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}"}
    done = subprocess.run(command, shell=True, cwd=tmp_path, env=os.environ | path, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert bool(read(tmp_path / "two.html").select("figure > svg")) != ("no still charts" in done.stderr)


@pytest.fixture
def child(monkeypatch, tmp_path):
    """`child(code)` runs that code in place of vl-convert."""

    def replace(code):
        (script := tmp_path / "child.py").write_text(code)
        monkeypatch.setattr(svg, "SCRIPT", script)
        monkeypatch.setattr(svg, "TIMEOUT", 1)
        svg._renderer.stop()

    yield replace
    svg._renderer.stop()


@pytest.mark.parametrize("code", ["raise SystemExit(133)", "import time; time.sleep(600)", "print('not JSON')"])
def test_a_renderer_that_crashes_or_hangs_costs_only_the_still_charts(child, tmp_path, code):
    child(code)
    with pytest.warns(cl.CutlineWarning, match="no still charts"):
        path = cl.report(cl.evaluate([0, 1], [0.2, 0.9]), tmp_path / "report.html")
    assert not read(path).select("figure")


def test_an_exported_chart_keeps_its_spec_when_the_renderer_crashes(child, export):
    child("raise SystemExit(133)")
    with pytest.warns(cl.CutlineWarning, match="no still charts"):
        page = export({"application/vnd.vegalite.v5+json": word("kept")})
    assert "kept" in page.select_one(".cutline-altair > script").string


def test_one_child_serves_every_thread_and_is_replaced_if_it_dies():
    svg.to_svg(word("first"))
    first, words = svg._renderer.child, [f"word {number}" for number in range(8)]
    with ThreadPoolExecutor(4) as threads:
        drawn = list(threads.map(svg.to_svg, map(word, words)))
    assert [BeautifulSoup(one, "html.parser").text for one in drawn] == words and svg._renderer.child is first
    first.kill()
    first.wait()
    assert "again" in svg.to_svg(word("again"))


def test_an_invalid_spec_costs_only_its_own_chart(monkeypatch, tmp_path):
    ev = cl.evaluate([0, 1], [0.2, 0.9])
    complete = read(cl.report(ev, tmp_path / "complete.html"))
    invalid = [{"mark": "no such mark"}]
    monkeypatch.setattr(static_html, "to_svg", lambda spec: svg.to_svg(invalid.pop() if invalid else spec))
    with pytest.warns(cl.CutlineWarning, match="is left out") as caught:
        page = read(cl.report(ev, tmp_path / "report.html"))
    assert page.select("figcaption") == complete.select("figcaption")[1:] != []
    assert len(caught) == 1 and "ulimit" not in str(caught[0].message)
