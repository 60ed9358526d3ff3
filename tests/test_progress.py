import io
import threading

import nbformat.v4 as v4
import polars as pl
import pytest

import cutline as cl
from cutline import progress
from cutline.export.exporter import CutlineExporter
from cutline.tasks import multiclass_counts


class Terminal(io.StringIO):
    """Lets the work stay slow until some words are shown, so that no test depends on the clock."""

    def __init__(self):
        super().__init__()
        self.written = threading.Condition()

    def isatty(self):
        return True

    def write(self, text):
        with self.written:
            self.written.notify_all()
            return super().write(text)

    def wait_for(self, words):
        with self.written:
            assert self.written.wait_for(lambda: words in self.getvalue(), timeout=60)


def impatient(monkeypatch):
    terminal = Terminal()
    monkeypatch.setattr("sys.stderr", terminal)
    monkeypatch.setattr(progress, "DELAY", 0)
    monkeypatch.setattr(progress, "TICK", 0.01)
    return terminal


def test_a_quick_call_prints_nothing_and_leaves_no_thread(capsys):
    threads = set(threading.enumerate())
    cl.examples.news().metrics()
    assert capsys.readouterr() == ("", "") and set(threading.enumerate()) <= threads


def test_a_slow_call_says_how_far_it_is(monkeypatch):
    ev = cl.evaluate([0, 1, 2], [[0.8, 0.1, 0.1], [0.1, 0.8, 0.1], [0.1, 0.1, 0.8]])
    terminal, numbers = impatient(monkeypatch), iter([1, 2, 3])
    monkeypatch.setattr(
        multiclass_counts, "roc_auc", lambda _: terminal.wait_for(f"metrics, class {next(numbers)} of 3 (") or 1
    )
    ev.metrics()
    assert "\rcutline: metrics, class 3 of 3 (" in terminal.getvalue()


def test_a_log_gets_whole_lines(monkeypatch):
    log = impatient(monkeypatch)
    monkeypatch.setattr(log, "isatty", lambda: False)
    cl.evaluate((log.wait_for("cutline: evaluate (") or label for label in (0, 1)), [0.2, 0.8])
    assert log.getvalue().endswith(" s)\n") and "\r" not in log.getvalue()


def test_a_slow_pass_of_an_engine_says_what_it_is_doing(monkeypatch):
    terminal, table = impatient(monkeypatch), pl.LazyFrame({"y": [0, 1], "p": [0.2, 0.8]})
    cl.evaluate("y", "p", data=table.map_batches(lambda rows: terminal.wait_for("reading the first rows") or rows))
    assert "cutline: evaluate, reading the first rows" in terminal.getvalue()


def test_the_line_is_wiped_when_a_slow_call_fails_and_stays_out_of_an_export(monkeypatch):
    terminal = impatient(monkeypatch)

    def slow_labels():
        terminal.wait_for("cutline: evaluate (")
        yield from [0, 1]

    with pytest.raises(cl.InputError):
        cl.evaluate(slow_labels(), [0.5])
    *_, line, wiped, end = terminal.getvalue().split("\r")
    assert (wiped, end) == (" " * len(line), "")

    cell = v4.new_code_cell(outputs=[v4.new_output("stream", name="stderr", text=terminal.getvalue())])
    html, _ = CutlineExporter().from_notebook_node(v4.new_notebook(cells=[cell]))
    assert 'class="text stderr"' not in html


def test_the_bar_fills_as_a_generator_does_its_work(monkeypatch):
    terminal = impatient(monkeypatch)

    def fit(number):
        terminal.wait_for(f"fold {number} of 4 (")
        return number

    @progress.shows_progress
    def validate():
        return list(progress.steps(map(fit, range(1, 5)), "fold", total=4))

    assert validate() == [1, 2, 3, 4]
    third = next(line for line in terminal.getvalue().split("\r") if "cutline: validate, fold 3 of 4" in line)
    assert third.split("|")[1] == "#" * 10 + " " * 10


def test_changing_the_threshold_starts_no_thread(monkeypatch):
    ev, started = cl.evaluate([0, 1], [0.2, 0.8]), []
    monkeypatch.setattr(threading.Thread, "start", started.append)
    assert ev.at(0.7).reset().threshold == 0.5 and not started


def test_a_call_works_where_no_thread_can_start(monkeypatch):
    def refuse(thread):
        raise RuntimeError("can't start new thread")

    monkeypatch.setattr(threading.Thread, "start", refuse)
    assert cl.evaluate([0, 1], [0.2, 0.8]).matrix().tp == 1
