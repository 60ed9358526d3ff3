"""Every task, in every variant, through every door: page, plain HTML, widget, report and chart."""

import json
import warnings

import numpy as np
import pandas as pd
import pytest

import cutline as cl
from cutline.api.subjects import unwrap_subject
from cutline.page.options import Options
from cutline.render.builder import MIME_TYPE, page, to_json
from cutline.render.charts import chart_names
from cutline.render.static_html import static_html

NONE = cl.NO_ANSWER
PATHS = ["pet/cat", "pet/dog/pug", "fish"]
TAGS = ["sea", "dog", "sun"]


def table(rows=60):
    random = np.random.default_rng(0)
    data = pd.DataFrame(random.random((rows, 3)).round(2), columns=["p0", "p1", "p2"]).rename(lambda row: row + 100)
    for code, tag in enumerate(TAGS):
        data[tag] = (data[f"p{code}"] > random.random(rows)).astype(int)
        data[f"said_{tag}"] = (data[f"p{code}"] > 0.5).astype(int)
    return data.assign(
        kind=np.array(PATHS)[(data.iloc[:, :3] + random.random((rows, 3)) / 2).to_numpy().argmax(axis=1)],
        guess=np.array(PATHS)[data.iloc[:, :3].to_numpy().argmax(axis=1)],
        size=data.p0 + random.normal(0.001, 0.1, rows),
        w=random.choice([0, 0.5, 2.5], rows) + (np.arange(rows) == 0),
        shop=random.choice(["A", "B"], rows),
        part=np.arange(rows) % 3,
    )


BY_CLASS = {"actual": "kind", "score": dict(zip(PATHS, ["p0", "p1", "p2"], strict=True))}
BY_LABEL = {"actual": TAGS, "score": ["p0", "p1", "p2"]}
SURE = {"confidence": 0.9}
# The arguments of evaluate, a goal, a cell, and other thresholds to move to.
TASKS = {
    "zone": (
        {"actual": "sea", "score": "p0", "threshold": (0.3, 0.7)},
        cl.Goal({"precision": 0.5}, costs={"fn": "p1", (1, NONE): 2}, **SURE),
        (1, NONE),
        [(0.123, 0.9), (0.5, 0.5)],
    ),
    "no answer": (
        BY_CLASS,
        cl.Goal({"answer_precision": 0.5}, costs={("fish", "pet/cat"): "p1", ("fish", NONE): 1}, **SURE),
        ("fish", NONE),
        [0.777, 2],
    ),
    "confidence": (
        {"actual": "kind", "predicted": "guess", "score": "p0", "labels": PATHS, "threshold": 0.4},
        cl.Goal({"coverage": 0.5, "f1_macro": 0.1}),
        ("fish", "fish"),
        [0.777],
    ),
    "hierarchy": (BY_CLASS | {"hierarchy": "/"}, cl.Goal({"hierarchical_f1": 0.5}, **SURE), ("fish", "fish"), [0.777]),
    "hierarchy of labels": (
        {"actual": "kind", "predicted": "guess", "labels": PATHS, "hierarchy": "/"},
        cl.Goal({"hierarchical_f1": 0.5}, costs={("fish", "pet/cat"): 3}),
        ("pet/cat", "fish"),
        [],
    ),
    "multi-label": (
        BY_LABEL,
        cl.Goal({"recall_micro": 0.5, "exact_match": 0.1}, costs={"fp": 1, "fn": 3}, **SURE),
        ("sea", None),
        [0.333, {"sea": 0.2, "dog": 0.555, "sun": 0.9}],
    ),
    "a threshold for each label": (
        BY_LABEL | {"threshold": {"sea": 0.3, "dog": 0.4, "sun": 0.666}},
        cl.Goal({"f1_macro": 0.99}, costs={"fn": 3}),
        ("sea", "dog"),
        [0.333, {"sea": 0.2, "dog": 0.555, "sun": 0.9}],
    ),
    "sets of labels": (
        {"actual": TAGS, "predicted": [f"said_{tag}" for tag in TAGS]},
        cl.Goal({"f1_samples": 0.5}, costs={"fn": 3}, **SURE),
        (None, "dog"),
        [],
    ),
    "regression": (
        {"actual": "size", "predicted": "p0", "task": "regression"},
        cl.Goal({"within_tolerance": 0.5}, {"mae": 0.2}, **SURE),
        None,
        [0.0123, 0],
    ),
}
VARIANTS = {
    "plain": table,
    "loaded": table,
    "one row": lambda: table(1),
    "constant scores": lambda: table().assign(p0=0.5, p1=0.5, p2=0.5),
    "constant actual": lambda: table().assign(sea=0, kind="fish", size=2.5),
    "perfect": lambda: (data := table()).assign(size=data.p0, kind=data.guess, **{t: data[f"said_{t}"] for t in TAGS}),
    "nothing applies": lambda: table().assign(sea=0, dog=0, sun=0, size=0.0, p0=0.0),
}
every_task = pytest.mark.parametrize("task", TASKS)
every_variant = pytest.mark.parametrize("variant", VARIANTS)


def evaluation(task, variant, **changes):
    arguments, goal, *_ = TASKS[task]
    extras = {"weight": "w", "group": "shop", "fold": "part", "goal": goal} if variant in ("loaded", "one row") else {}
    with warnings.catch_warnings(action="ignore", category=cl.CutlineWarning):
        return cl.evaluate(**arguments, data=VARIANTS[variant]().assign(**changes), **extras)


def strict(text):
    return json.loads(text, parse_constant=pytest.fail)


def ask(w, monkeypatch, **request):
    sent = []
    monkeypatch.setattr(w, "send", sent.append)
    w._handle_custom_msg({"id": 1, **request}, [])
    return strict(to_json(sent[0]["answer"]))


@every_variant
@every_task
def test_a_widget_follows_python_and_the_page_and_lists_the_cells_rows(task, variant, monkeypatch):
    ev, (*_, cell, cuts) = evaluation(task, variant), TASKS[task]
    w = cl.explore(ev, columns=["shop"])
    subject = strict(w._page)["subject"]
    if cell is None:
        fullest = max(subject["residuals"]["cells"], key=lambda one: one["count"])
        w.set_state({"selection": [fullest["row"], fullest["column"]]})
        assert len(w.selected_rows)
    else:
        w.selection = cell
    cell, codes = w.selection, w.get_state()["selection"]
    for cut in [ev.threshold, *cuts]:
        w.threshold = cut
        sent = strict(to_json(w.get_state(["threshold", "selection", "_extra"])))
        w.threshold, w.selection = None, None
        w.set_state({"threshold": sent["threshold"], "selection": codes})
        assert (w.threshold, w.selection) == (cut, cell)
        expected = ev.rows(*cell, cut).index.tolist()
        assert w.selected_rows.index.tolist() == expected
        row_set = {"kind": "cell", "cell": codes}
        answer = ask(w, monkeypatch, kind="rows", set=row_set, threshold=sent["threshold"], count=5)
        order = answer["lists"][0]["rows"] if "lists" in answer else range(len(answer["index"]))
        assert [answer["index"][row] for row in order] == expected[:5]
    if "nested" in subject:
        assert ask(w, monkeypatch, kind="part", code=1, threshold=0.321)["threshold"] == 0.321
    saved = strict(w._repr_mimebundle_()[0][MIME_TYPE])["subject"]
    assert (saved["threshold"], saved["selection"]) == (sent["threshold"], codes)


@every_variant
@every_task
def test_a_summary_is_made_and_rows_0_holds_no_row(task, variant):
    text = to_json(page(unwrap_subject(evaluation(task, variant)), Options(rows=0, summary=True, private=True)))
    assert strict(text)["subject"]["summary"]["lines"] and '"index"' not in text


@pytest.mark.parametrize("variant", ["loaded", "one row", "nothing applies"])
@every_task
def test_every_chart_holds_finite_data(task, variant):
    ev = evaluation(task, variant)
    names = chart_names(unwrap_subject(ev))
    for name in names if variant == "loaded" else names[:1]:
        assert strict(json.dumps(cl.chart(ev, name).to_dict(validate=False)))["layer"]
    with pytest.raises(cl.InputError, match=r"no chart 'pie' here.*[^ ]\.$"):
        cl.chart(ev, "pie")


@every_task
def test_a_report_of_a_widget_holds_its_state(task, tmp_path):
    *_, cell, cuts = TASKS[task]
    w = cl.explore(evaluation(task, "loaded"), columns=["shop"])
    w.threshold, w.selection = (cuts or [None])[-1], cell
    state = {name: to_json(value) for name, value in w.get_state(["threshold", "selection"]).items()}
    html = cl.report(w, tmp_path / "r.html").read_text("utf-8")
    assert f'"threshold":{state["threshold"]},"stated"' in html and f'"selection":{state["selection"]}' in html


@pytest.mark.parametrize("variant", ["plain", "loaded", "one row", "constant scores"])
@every_task
def test_two_models_are_compared(task, variant):
    first, second = evaluation(task, variant), evaluation(task, variant, p0=0.25, said_sea=1)
    both = cl.compare({"first": first.at(first.threshold), "second": second.at(second.threshold)})
    models = strict(to_json(page(unwrap_subject(both), Options(columns=("shop",)))))["subject"]["comparison"]["models"]
    assert [model["name"] for model in models] == ["first", "second"] and "second" in static_html(
        unwrap_subject(both), Options()
    )


def test_leaving_a_zone_redraws_the_page_and_leaves_no_row_unanswered():
    w = cl.explore(evaluation("zone", "plain"))
    w.selection, w.threshold = (1, NONE), 0.5
    assert w.selected_rows.empty and "zone" not in strict(w._page)["subject"]["views"]
