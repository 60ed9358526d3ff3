import json

import altair as alt
import numpy as np
import pytest
import vl_convert

import cutline as cl
from cutline.charts.feed import page_spec
from cutline.panels.catalogue import VIEWS

ODD = ['say "hi"', "a[0]"]
SMALL = cl.evaluate([*ODD, *ODD], [0.6, 0.2, 0.9, 0.6], positive=ODD[0])


@pytest.mark.parametrize("build", [chart.draw for view in VIEWS.values() for chart in view.charts.values()])
def test_every_spec_of_the_page_fits_altairs_schema(build):
    alt.Root.validate(page_spec(build))


@pytest.mark.parametrize("view", ["matrix", "scores", "thresholds", "roc", "pr"])
def test_every_chart_fits_altairs_schema_draws_and_follows_the_threshold(view):
    low, high = (cl.chart(SMALL, view, threshold).to_dict(validate=True) for threshold in (0.3, 0.8))
    assert vl_convert.vegalite_to_svg(low) != vl_convert.vegalite_to_svg(high)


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
        assert page_spec.__wrapped__(VIEWS["roc"].charts["roc"].draw).keys() <= {"layer", "config", "params", "data"}


def test_an_unknown_chart_is_refused_with_those_that_there_are():
    with pytest.raises(cl.InputError, match=r"view: .*no chart 'roc'.*'matrix'"):
        cl.chart(cl.examples.news(), "roc")
