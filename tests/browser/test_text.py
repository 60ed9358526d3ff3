"""Users' text shows as typed wherever it lands. It runs nothing, and becomes no formula in a download."""

import csv
import io
import re

import numpy as np
import pandas as pd
import pytest
import vl_convert
from bs4 import BeautifulSoup
from playwright.sync_api import expect

import cutline as cl
from cutline.cli import main
from cutline.page.assets import asset

MARKUP = "<img src=x onerror=ran=1>"
ODD = [
    *["</script><b>x", "=1+1", "v1.2", "it's", "a[0]", 'say "hi"', "{{ 1 }}", "猫", MARKUP, "&amp;", "$&", "a\\b"],
    *["@x", "-2+3", "+x", "datum.x", "__proto__", "constructor", "'); DROP t; --", "{tp}"],
]
TITLE = " ".join(ODD)
FORMULA = re.compile(r"\s*[=+\-@]")
pytestmark = pytest.mark.filterwarnings("ignore::cutline.CutlineWarning")


def table(rows=200):
    """Every name is a label, a group, a fold, an index value, a row's value, and the name of a column of scores."""
    random, names = np.random.default_rng(0), np.array(ODD)
    code = np.arange(rows) % len(ODD)
    scores = random.random((rows, len(ODD))) * 0.6 + 0.4 * np.eye(len(ODD))[code]
    data = pd.DataFrame(scores, pd.Index(names[code], name=MARKUP), ODD)
    pair = names[random.integers(0, 2, rows)]
    return data.assign(
        kind=names[code], pair=pair, part=names[np.arange(rows) // 10], price=scores[:, 0] + scores[:, 1]
    )


def of_task(task):
    common = {"data": table(), "group": "part", "fold": "kind", "name": TITLE}
    binary = {"actual": "pair", "score": ODD[0], "positive": ODD[0]}
    priced = cl.Goal({"recall": 0.1}, costs={"fn": "a[0]", "fp": MARKUP})
    by_task = {
        "binary": binary | {"goal": priced},
        "zone": binary | {"goal": priced, "threshold": (0.2, 0.4)},
        "classes": {"actual": "kind", "score": ODD, "goal": cl.Goal(costs={(ODD[0], ODD[1]): MARKUP})},
        "hierarchy": {
            "actual": "kind",
            "predicted": "part",
            "hierarchy": {n: ODD[i % 2] + "!" for i, n in enumerate(ODD)},
        },
        "labels": {"actual": [{one, ODD[0]} for one in table().kind], "score": ODD},
        "regression": {"actual": "price", "predicted": ODD[0]},
    }
    return cl.evaluate(**by_task[task], **common)


def comparison():
    data = table()
    models = {name: cl.evaluate("pair", name, data=data, positive=ODD[0]) for name in ODD}
    secondary = {name: dict.fromkeys(ODD, place + 1) for place, name in enumerate(ODD)}
    return cl.compare(models, baseline=ODD[0], secondary=secondary)


def texts(scope, selector="th, td"):
    return {text.strip() for text in scope.locator(selector).all_text_contents()}


def assert_inert(page):
    assert page.evaluate("[typeof ran, ({}).x, Object.keys(Object.prototype).length]") == ["undefined", None, 0]
    assert not page.locator("img[src=x]").count()
    # Parsed as markup, "<b>x" would start a bold element with that letter. No name itself starts with it.
    assert not [text for text in page.locator("b").all_text_contents() if text.startswith("x")]


def downloaded(view):
    """Every cell of every table's CSV in a view. None may be a formula, and an apostrophe is what prevents that."""
    cells = []
    for button in view.get_by_role("button", name=re.compile("^Download .*as CSV")).all():
        with view.page.expect_download() as started:
            button.click()
        cells += [cell for row in csv.reader(io.StringIO(started.value.path().read_text("utf-8-sig"))) for cell in row]
        view.page.wait_for_timeout(100)  # Chromium drops more than ten downloads a second.
    for cell in filter(FORMULA.match, cells):
        float(cell)
    return {cell[1:] if cell.startswith("'") and FORMULA.match(cell[1:]) else cell for cell in cells}


def tour(shown):
    """By tab, its cells' text and its downloads' cells."""
    found = {}
    for title in shown.root.get_by_role("tab").all_inner_texts():
        panel = shown.tab(title).root.get_by_role("tabpanel").last
        found[title] = texts(panel), downloaded(panel)
    assert_inert(shown.page)
    return found


TASKS = ["binary", "zone", "classes", "hierarchy", "labels", "regression"]


@pytest.fixture(scope="module", params=TASKS)
def reported(request, write_report):
    ev = of_task(request.param)
    return request.param, ev, write_report(ev, columns=["kind", *ODD])


def test_a_report_shows_every_name_as_typed_and_downloads_no_formula(reported, open_report):
    task, ev, path = reported
    shown = open_report(path)
    assert shown.page.title() == TITLE == shown.page.get_by_role("heading", level=1).text_content()
    if task == "labels":
        assert set() < texts(shown.view("labels"), ".cl-card > button") < {*ODD}
        shown.choose(ODD[0], f"not {ODD[0]}")
    elif task != "regression":
        assert {actual for actual, _ in shown.counts()} == {*ev.labels}
        shown.choose(ODD[0], ODD[0])
    else:
        shown.press("All mistakes")
    found = tour(shown)
    listing = {"classes": ["Classes"], "hierarchy": ["Classes"], "labels": ["Labels"]}.get(task, [])
    for tab in ["Breakdown", *listing]:
        assert all(cells >= {*ODD} for cells in found[tab]), tab
    assert texts(shown.break_down().view("breakdown")) >= {*ODD} <= texts(shown.break_down("fold").view("breakdown"))
    assert texts(shown.view("rows")) >= {*ODD} and downloaded(shown.view("rows")) >= {*ODD}
    first = shown.table("rows")[0]
    assert first["kind"] in ODD
    shown.view("rows").get_by_role("button", name="Open row").first.click()
    assert texts(shown.view("rows"), "dt") >= {*ODD}
    assert_inert(shown.page)
    if ev.goal:
        assert f"each row’s {MARKUP}" in found["Costs"][0]
    if task == "hierarchy":
        folded = shown.press("Level 1").counts()
        assert {actual for actual, _ in folded} == {f"{ODD[0]}!", f"{ODD[1]}!"}
    if task in ("classes", "labels"):
        expect(shown.press(ODD[0]).part("one_vs_rest").view("scores")).to_contain_text(f"Actually {ODD[0]}")


def test_with_scripts_off_names_are_as_typed(reported, open_file):
    _, ev, path = reported
    page = open_file(path, java_script_enabled=False)
    assert page.title() == TITLE and texts(page, "th") >= {*ev.labels}
    assert not page.locator("img[src=x], b:text-is('x')").count()


def test_a_named_index_heads_its_values(open_report):
    shown = open_report(cl.evaluate("pair", ODD[0], data=table(), positive=ODD[0]), columns=["kind"])
    rows = shown.choose(ODD[0], ODD[1]).table("rows")
    assert len(rows) == 10 and all(row[MARKUP] == row["kind"] for row in rows)


def test_a_comparison_shows_models_and_secondary_metrics_as_typed(open_report, open_file, write_report):
    path = write_report(comparison(), title=TITLE, columns=["kind"])
    shown = open_report(path)
    assert shown.page.title() == TITLE
    rows = shown.table("models")
    assert [row["Model"] for row in rows] == ODD and {*rows[0]} >= {*ODD} <= downloaded(shown.view("models"))
    assert texts(shown.view("roc"), "svg text") >= {*ODD}
    assert texts(shown.view("tradeoff"), "svg text") >= {f"{name} (lower is better)" for name in ODD}
    assert any(ODD[0] in cell for cell in tour(shown)["Paired tests"][0])
    dots = shown.view("roc").locator(".mark-symbol.role-mark path")
    for name in (ODD[0], MARKUP, "__proto__"):
        dots.nth(ODD.index(name)).dispatch_event("pointermove")
        expect(shown.page.locator("#vg-tooltip-element")).to_have_text(name)
    assert_inert(shown.press("__proto__").page)
    plain = open_file(path, java_script_enabled=False)
    assert texts(plain, "tbody th") >= {*ODD} <= texts(plain, "thead th")


def test_a_widget_shows_every_name_as_typed(browser, explorer_in):
    w = cl.explore(of_task("classes"), columns=ODD)
    with browser.new_context(offline=True) as context:
        page = context.new_page()
        page.evaluate(
            """async ([source, state]) => {
                const bundle = await import(URL.createObjectURL(new Blob([source], {type: "text/javascript"})));
                const model = {get: name => state[name], set() {}, save_changes() {}, send() {}, on() {}, off() {}};
                bundle.default.render({model, el: document.body});
            }""",
            [asset("cutline.js"), w.get_state(["_page", "threshold", "selection", "_extra"])],
        )
        shown = explorer_in(page)
        assert {actual for actual, _ in shown.counts()} == {*ODD} <= texts(shown.break_down().view("breakdown"))
        expect(shown.root).to_contain_text(TITLE)
        assert_inert(page)


@pytest.mark.parametrize(
    ("subject", "view", "expected"),
    [
        (lambda: of_task("classes"), "matrix", ODD),
        (lambda: of_task("binary"), "scores", [f"Actually {name}" for name in ODD[:2]]),
        (comparison, "roc", ODD),
        (comparison, "tradeoff", [f"{name} (lower is better)" for name in ODD]),
    ],
)
def test_a_chart_draws_names_as_typed(subject, view, expected):
    svg = BeautifulSoup(vl_convert.vegalite_to_svg(cl.chart(subject(), view).to_dict()), "html.parser")
    assert {text.get_text().partition(": AUC")[0] for text in svg.select("text")} >= {*expected}


@pytest.mark.parametrize("large", [False, True])
@pytest.mark.parametrize("suffix", ["csv", "parquet"])
def test_a_files_name_and_its_columns_names_are_no_pattern_or_query(tmp_path, monkeypatch, capsys, suffix, large):
    monkeypatch.setattr("cutline.lazy.large_files.LARGE", 1 if large else 10**9)
    data, stem = table().reset_index(drop=True), "a[0]*{{ 1 }}'); DROP t; --猫"
    for name, rows in {stem: data, stem.replace("[0]*", "0"): data.head(50)}.items():
        getattr(rows, f"to_{suffix}")(tmp_path / f"{name}.{suffix}", index=False)
    scores = [f"--score={name}" for name in ODD]
    assert main(["metrics", str(tmp_path / f"{stem}.{suffix}"), "--actual", "kind", "--group", "part", *scores]) == 0
    out, err = capsys.readouterr()
    assert "200 rows" in out and not err
    assert all(sum(line.startswith(f"{name}  ") for line in out.splitlines()) == 2 for name in ODD)


def test_a_reports_policy_lets_no_request_out(browser, write_report, tmp_path):
    path = write_report(cl.examples.contracts())
    with browser.new_context(offline=True) as context:
        page, asked = context.new_page(), []
        page.goto(path.as_uri())
        page.route("**/*", lambda route: (asked.append(route.request.url), route.abort()))
        page.evaluate(
            """address => {
                window.refused = new Set();
                addEventListener("securitypolicyviolation", event => refused.add(event.effectiveDirective));
                fetch(address).catch(() => {});
                new FontFace("any", `url(${address})`).load().catch(() => {});
                for (const tag of ["img", "script", "iframe", "audio"]) {
                    document.body.append(Object.assign(document.createElement(tag), {src: address}));
                }
                document.head.append(Object.assign(document.createElement("link"), {rel: "stylesheet", href: address}));
            }""",
            (tmp_path / "beside").as_uri(),
        )
        page.wait_for_function("() => refused.size === 7")
        assert not asked
