"""The panel record: where panels stand, and that no panel can bypass its rule for rows=0."""

import altair as alt
import pytest

import cutline as cl
from cutline.api.subjects import page_state
from cutline.page.options import Options
from cutline.panels.panel import Chart, Number, Panel, Privacy, Tab, TabContent, Table
from cutline.panels.registry import all_panels, panels_for
from cutline.render.builder import page, to_json
from cutline.render.charts import captioned_charts
from cutline.render.static_html import static_html
from cutline.tasks.binary import Binary

SECRET = 0.918273
BINARY = cl.evaluate([0, 1, 0, 1], [0.2, 0.6, 0.4, SECRET])
COMPARED = cl.compare({"a": BINARY.at(0.5), "b": BINARY.at(0.3)})


def top_score(value):
    table = Table("Top score", ["Name", "Score"], [["<top>", Number(value, str(value))]])
    return lambda task, options: TabContent(table, {"top": [{"score": value}]})


def draw(feed):
    return alt.layer(feed.chart("top").mark_point().encode(x="score:Q"))


def panel(**fields):
    charts = {"top": Chart(draw, "Top score")}
    return Panel(name="top", subject=Binary, order=1, tab=Tab("Top"), data=top_score(SECRET), charts=charts, **fields)


def everything_shown(subject, rows):
    subject, options, _ = page_state(subject, rows=rows)
    charts = [values for _, values in captioned_charts(subject, options)]
    return to_json(page(subject, options)), static_html(subject, options), to_json(charts)


def test_a_panel_must_say_what_it_shows_at_rows_0():
    with pytest.raises(TypeError, match="at_rows_0"):
        panel()
    with pytest.raises(TypeError, match="at_rows_0 must be"):
        panel(at_rows_0=None)
    with pytest.raises(TypeError, match="static_table would bypass"):
        panel(at_rows_0=top_score(0.9), static_table=lambda task, options: None)


@pytest.mark.parametrize("rule", [Privacy.HIDDEN, top_score(0.9)], ids=["hidden", "replaced"])
def test_the_rule_holds_in_the_page_in_its_static_form_and_in_a_comparisons_models(monkeypatch, rule):
    monkeypatch.setitem(all_panels(), "top", panel(at_rows_0=rule))
    assert all(str(SECRET) in text for text in everything_shown(BINARY, rows=1))
    for text in everything_shown(BINARY, rows=0):
        assert str(SECRET) not in text
        assert ("Top score" in text or '"top":' in text) == (rule is not Privacy.HIDDEN)
    listing, private = (page(*page_state(COMPARED, rows=rows))["subject"]["nested"][0]["subject"] for rows in (1, 0))
    assert str(SECRET) in to_json(listing["tabs"]) and str(SECRET) not in to_json(private)


def test_a_tabs_text_stays_text_without_scripts(monkeypatch):
    monkeypatch.setitem(all_panels(), "top", panel(at_rows_0=Privacy.HIDDEN))
    assert f'<th scope="row">&lt;top&gt;</th><td>{SECRET}</td>' in everything_shown(BINARY, rows=1)[1]


def classes(count):
    return cl.evaluate(list(range(count)), predicted=list(range(count)))


@pytest.mark.parametrize(
    ("subject", "names"),
    [
        (
            BINARY,
            "scores matrix metrics thresholds roc pr rows gain net_benefit calibration prevalence all_metrics explain",
        ),
        (
            BINARY.at((0.3, 0.7)),
            "zone matrix metrics thresholds roc pr rows calibration prevalence all_metrics explain",
        ),
        (cl.evaluate([0, 1], predicted=[0, 1]), "matrix metrics rows prevalence explain all_metrics"),
        (classes(24), "matrix overall one_vs_rest classes confusions rows all_metrics explain"),
        (classes(25), "matrix overall one_vs_rest confusions classes rows all_metrics explain"),
        (COMPARED, "models rocs prs model disagreements tests"),
    ],
    ids=["scores", "zone", "labels", "24 classes", "25 classes", "comparison"],
)
def test_panels_stand_in_order(subject, names):
    assert [one.name for one in panels_for(page_state(subject).evaluation, Options())] == names.split()
