"""The widget's Python side. `set_state` stands for a message from the page."""

import gc
import subprocess
import sys
import weakref

import anywidget
import ipywidgets
import pytest

import cutline as cl


@pytest.fixture
def w():
    return cl.explore(["ok", "fraud", "ok", "fraud"], [0.2, 0.6, 0.65, 0.9], positive="fraud")


def test_the_selected_rows_follow_the_cell_and_the_threshold(w):
    assert w.selected_rows.empty and list(w.selected_rows) == ["actual", "predicted", "score"]
    w.set_state({"selection": [0, 0]})
    assert w.selection == ("fraud", "fraud") and w.selected_rows.index.tolist() == [3, 1]
    w.set_state({"threshold": 0.7})
    assert w.selected_rows.index.tolist() == [3] and w.evaluation.threshold == 0.7


def test_an_operating_point_becomes_a_number_and_none_the_start(w):
    w.threshold = w.evaluation.best("precision")
    assert w.threshold == 0.9
    w.threshold = None
    assert w.threshold == w.evaluation.threshold == 0.5


@pytest.mark.parametrize(
    ("trait", "value"),
    [("threshold", "high"), ("threshold", float("nan")), ("selection", "fraud"), ("selection", ("ok", "frod"))],
)
def test_a_bad_value_is_refused_and_changes_nothing(w, trait, value):
    with pytest.raises(cl.InputError, match=f"^{trait}: "):
        setattr(w, trait, value)
    assert (w.threshold, w.evaluation.threshold, w.selection) == (0.5, 0.5, None)


def test_two_linked_explorers_move_together(w):
    other = cl.explore(w)
    ipywidgets.link((w, "threshold"), (other, "threshold"))
    w.set_state({"threshold": 0.3})
    assert other.evaluation.threshold == 0.3
    other.threshold = 0.8
    assert w.evaluation.threshold == 0.8


def test_an_observer_sees_the_new_state(w):
    seen = []
    w.observe(lambda _: seen.append(w.evaluation.matrix().fp), "threshold")
    w.set_state({"threshold": 0.1})
    w.threshold = 0.8
    assert seen == [2, 0]


def test_a_viewer_without_widgets_gets_the_matrix_and_metrics(w):
    bundle, _ = w._repr_mimebundle_()
    assert "Confusion matrix" in bundle["text/html"] and "66.7%" in bundle["text/html"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"positive": "ok"}, "positive: these predictions are already evaluated"),
        ({"columns": ["amount"]}, "columns: "),
        ({"metrics": ["recal"]}, "metrics: .*recall"),
    ],
)
def test_bad_options_are_refused(w, options, message):
    with pytest.raises(cl.InputError, match=message):
        cl.explore(w.evaluation, **options)


def test_an_explorer_whose_host_has_closed_it_is_freed():
    w = cl.explore([0, 1], [0.2, 0.9])
    w.comm.close()  # As marimo does when a cell is run again.
    evaluation, w = weakref.ref(w.evaluation), cl.explore([0, 1], [0.2, 0.9])
    gc.collect()
    assert evaluation() is None


def test_an_explorer_is_not_made_directly(w):
    with pytest.raises(TypeError, match=r"Call cutline\.explore"):
        cl.Explorer(w.evaluation)


def test_an_explorer_adds_five_public_names_to_a_widgets(w):
    added = {name for name in {*dir(w), *dir(cl.playground())} - set(dir(anywidget.AnyWidget())) if name[0] != "_"}
    assert added == {"threshold", "selection", "selected_rows", "evaluation", "corrections"}


def test_a_script_with_an_explorer_ends_without_a_traceback():
    script = "import cutline as cl; w = cl.playground(); cl.show(w)"
    assert (
        "Traceback"
        not in subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stderr
    )


def test_a_request_that_fails_is_answered_with_the_error(monkeypatch):
    w, sent = cl.explore(cl.examples.news()), []
    monkeypatch.setattr(w, "send", sent.append)
    with pytest.raises(IndexError):
        w._answer(w, {"kind": "part", "id": 7, "code": 99, "threshold": None}, [])
    assert sent == [{"id": 7, "error": "IndexError: list index out of range"}]
