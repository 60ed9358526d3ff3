import json
import subprocess
import sys

import altair as alt
import numpy as np
import pytest
import vl_convert

import cutline as cl
from cutline.charts.feed import draw_live
from cutline.panels.registry import all_panels
from cutline.render.specs import live_chart

ODD = ['say "hi"', "a[0]"]
SMALL = cl.evaluate([*ODD, *ODD], [0.6, 0.2, 0.9, 0.6], positive=ODD[0])


@pytest.mark.parametrize(("panel", "name"), [(panel, name) for panel in all_panels().values() for name in panel.charts])
def test_every_spec_of_the_page_fits_altairs_schema(panel, name):
    alt.Root.validate(live_chart(panel, name).spec)


def test_pages_and_reports_do_not_load_altair(tmp_path):
    code = """if True:
        import sys, cutline as cl
        fraud = cl.examples.fraud(300)
        subjects = [fraud, cl.examples.tickets(99), cl.examples.photo_tags(99), cl.examples.house_prices(99)]
        subjects.append(cl.compare({"a": fraud, "b": fraud}))
        cl.explore(fraud), cl.playground(), cl.report(subjects, "a.html")
        sys.exit("altair" in sys.modules)"""
    subprocess.run([sys.executable, "-c", code], cwd=tmp_path, check=True)


def drawn_marks(ev, view, threshold, kind):
    """What Vega draws of one kind of mark, leaving out axes and legends; and the chart's width and height."""
    spec = cl.chart(ev, view, threshold).to_dict(validate=True)
    (plot,) = vl_convert.vegalite_to_scenegraph(spec)["scenegraph"]["items"]
    marks = [mark for mark in plot["items"] if mark["marktype"] == kind and mark["role"] == "mark"]
    return [item for mark in marks for item in mark["items"]], spec["width"], spec["height"]


# At 0.3 the cells are TP 2, FP 1, FN 0 and TN 1. At 0.8 they are TP 1, FP 0, FN 1 and TN 2.
@pytest.mark.parametrize(
    ("view", "threshold", "expected"),
    [
        ("roc", 0.3, [(1 / 2, 1)]),
        ("roc", 0.8, [(0, 1 / 2)]),
        ("pr", 0.3, [(1, 2 / 3)]),
        ("pr", 0.8, [(1 / 2, 1)]),
        ("thresholds", 0.3, [(0.3, 2 / 3), (0.3, 1), (0.3, 4 / 5)]),
        ("thresholds", 0.8, [(0.8, 1), (0.8, 1 / 2), (0.8, 2 / 3)]),
        # The share of rows reviewed lies on a square-root axis. The lift axis runs to 2, and the cost axis to 3.
        ("gain", 0.3, [((3 / 4) ** 0.5, 1)]),
        ("gain", 0.8, [((1 / 4) ** 0.5, 1 / 2)]),
        ("lift", 0.3, [((3 / 4) ** 0.5, 4 / 3 / 2)]),
        ("lift", 0.8, [((1 / 4) ** 0.5, 2 / 2)]),
        ("cost", 0.3, [(0.3, 1 / 3)]),
        ("cost", 0.8, [(0.8, 2 / 3)]),
    ],
)
def test_a_charts_dots_stand_at_the_figures_of_the_threshold(view, threshold, expected):
    points, width, height = drawn_marks(SMALL.at(goal=cl.Goal(costs={"fp": 1, "fn": 2})), view, threshold, "symbol")
    dots = [(one["x"] / width, 1 - one["y"] / height) for one in points if one.get("shape") != "diamond"]
    assert np.array(dots) == pytest.approx(np.array(expected))


@pytest.mark.parametrize(("threshold", "counts"), [(0.3, ["2", "0", "1", "1"]), (0.8, ["1", "1", "0", "2"])])
def test_the_matrix_and_the_histogram_follow_the_threshold(threshold, counts):
    texts, _, _ = drawn_marks(SMALL, "matrix", threshold, "text")
    assert [one["text"] for one in sorted(texts, key=lambda one: (one["y"], one["x"]))] == counts
    (line,), width, _ = drawn_marks(SMALL, "scores", threshold, "rule")
    assert line["x"] / width == pytest.approx(threshold)


def test_the_matrix_chart_writes_names_as_typed_and_counts_in_full():
    ev = cl.from_counts([[1250, 3], [4, 5]], rows="actual", labels=ODD, positive=ODD[0])
    svg = vl_convert.vegalite_to_svg(cl.chart(ev, "matrix").to_dict())
    assert all(f">{text}</text>" in svg for text in [*ODD, "1,250"])


def test_a_dense_matrix_passes_altairs_row_limit_and_leaves_its_settings_alone():
    def settings():
        return alt.data_transformers.active, dict(alt.data_transformers.options), alt.theme.active

    ev = cl.from_counts(np.ones((71, 71), int), rows="actual", labels=list(range(71)))
    with alt.theme.enable("dark"):
        before = settings()
        spec = cl.chart(ev, "matrix").to_dict()
        cl.explore(ev)
        assert settings() == before
    assert json.dumps(spec).count('"count": 1') == 71 * 71


def test_the_users_altair_theme_stays_out_of_the_page():
    with alt.theme.enable("dark"):
        assert draw_live.__wrapped__(all_panels()["roc"].charts["roc"].draw).spec.keys() <= {
            "layer",
            "config",
            "params",
            "data",
        }


def test_an_unknown_chart_is_refused_with_those_that_there_are():
    with pytest.raises(cl.InputError, match=r"view: .*no chart 'roc'.*'matrix'"):
        cl.chart(cl.examples.news(), "roc")
