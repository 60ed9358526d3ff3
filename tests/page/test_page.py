import json
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

import cutline as cl
from cutline.api.subjects import unwrap_subject
from cutline.page.options import Options
from cutline.render.builder import page, to_json

DATA = pd.DataFrame(
    {"y": [0, 1, 1], "s": [0.2, 0.8, 0.4], "amount": [np.nan, np.inf, 1.5], "note": ["a", "b", "kept private"]},
    index=["first-id", "second-id", "third-id"],
)


def sent(ev, **options):
    return to_json(page(unwrap_subject(ev), Options(**options)))


@pytest.mark.parametrize(
    "ev",
    [
        cl.evaluate([0, 1], [0.2, 0.8]),
        cl.evaluate([1, 1], predicted=[1, 1], labels=[1, 0]),
        cl.evaluate("y", "s", data=DATA),
    ],
    ids=["perfect", "one class", "gaps in a column"],
)
def test_a_page_is_strict_json(ev):
    assert json.loads(
        cl.explore(ev, columns=None if len(ev.rows()) < 3 else "amount")._page, parse_constant=pytest.fail
    )


def test_a_report_holds_only_the_columns_and_rows_asked_for(tmp_path):
    ev = cl.evaluate("y", predicted=[0, 1, 0], data=DATA)

    def revealed(**options):
        html = cl.report(ev, tmp_path / "report.html", **options).read_text("utf-8")
        return "third-id" in html, "kept private" in html

    assert revealed() == (True, False)
    assert revealed(columns=["note"]) == (True, True)
    assert revealed(columns=["note"], rows=0) == (False, False)


def test_long_texts_cost_rows_rather_than_megabytes():
    data = pd.DataFrame({"y": np.arange(4000) % 2, "s": np.linspace(0, 1, 4000), "text": "x" * 5000})
    assert len(sent(cl.evaluate("y", "s", data=data), columns=("text",), rows=1000)) < 1_300_000


def test_numbers_load_no_drawing_library():
    code = "import sys, cutline as cl; ev = cl.examples.fraud(); ev.metrics(), ev.best(), str(ev); print(*sys.modules)"
    loaded = set(subprocess.check_output([sys.executable, "-c", code], text=True).split())
    assert "cutline" in loaded
    assert not loaded & {"altair", "anywidget", "ipywidgets", "IPython", "nbconvert", "vl_convert"}


def test_models_may_be_named_from_an_array_of_text():
    models = {name: cl.evaluate([0, 1, 0, 1], [0.1, 0.9, 0.6, 0.7]) for name in np.array(["one", "two"])}
    described = json.loads(cl.explore(cl.compare(models))._page)["subject"]["comparison"]
    assert [model["name"] for model in described["models"]] == ["one", "two"]
