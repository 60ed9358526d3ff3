"""What a page holds of each part of a breakdown, and what a widget's kernel adds."""

import json

import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pytest

import cutline as cl
from cutline.api.subjects import page_state
from cutline.page.rows import table
from cutline.render import focus
from cutline.render.builder import page, to_json

SIZE = 1_200


@pytest.fixture(scope="module")
def data():
    random = np.random.default_rng(0)
    actual = random.random(SIZE) < 0.4
    return pd.DataFrame(
        {
            "actual": actual,
            "score": 1 / (1 + np.exp(-random.normal(actual - 0.5))),
            "site": random.choice(["north", "south", None], SIZE),
            "member": random.random(SIZE) < 0.5,
            "day": pd.Timestamp("2024-01-01") + pd.to_timedelta(random.integers(60, size=SIZE), "D"),
            "amount": random.uniform(1, 100, SIZE),
            "row": np.arange(SIZE) / 1,
        }
    )


def subject_of(ev, **options):
    return page(*page_state(ev, **options))["subject"]


def named_parts(subject):
    """Each held part's page, by its breakdown's title and its own name."""
    found = {}
    for part in subject["focus"]["parts"]:
        breakdown, index = map(int, part["place"].split(","))
        described = subject["breakdowns"][breakdown]
        found[described["title"], described["parts"][index]["name"]] = part
    return found


def first_column(rows):
    return rows["columns"][0]["values"]


def test_a_parts_histogram_counts_its_own_scores(data):
    subject = subject_of(cl.evaluate("actual", "score", data=data, group="site"))
    south = data[data["site"] == "south"]
    for above, actual in zip(named_parts(subject)["site", "south"]["histogram"], (True, False), strict=True):
        expected, _ = np.histogram(south["score"][south["actual"] == actual], 50, (0, 1))
        assert (-np.diff(above)).tolist() == expected.tolist()


def test_a_parts_heatmap_lies_on_the_grid_of_all_rows(data):
    subject = subject_of(cl.evaluate("amount", predicted="row", data=data, task="regression", group="site"))
    south, edges = data[data["site"] == "south"], subject["residuals"]["edges"]
    expected, _, _ = np.histogram2d(south["amount"], south["row"], [edges, edges])
    counts = named_parts(subject)["site", "south"]["grids"][0]
    assert counts == [expected[cell["row"], cell["column"]] for cell in subject["residuals"]["cells"]]
    assert sum(counts) == len(south)


@pytest.mark.parametrize(
    "engine", [duckdb.from_df, lambda frame: pl.from_pandas(frame).lazy()], ids=["duckdb", "polars"]
)
def test_a_lazy_part_holds_the_same_rows_as_one_in_memory(data, engine):
    lazy, in_memory = (
        named_parts(
            subject_of(
                cl.evaluate("actual", "score", data=frame, group=["site", "member"], time="day"), columns="row", rows=3
            )
        )
        for frame in (engine(data), data)
    )
    with_rows = [name for name, part in lazy.items() if "rows" in part["own"]]
    assert len(with_rows) == focus.MAX_LAZY_PARTS and len({title for title, _ in with_rows}) == 4
    for name in with_rows:
        assert sorted(first_column(lazy[name]["own"]["rows"])) == first_column(in_memory[name]["own"]["rows"]), name


def test_many_parts_stay_within_the_budget_and_hold_their_worst_mistakes(monkeypatch):
    monkeypatch.setattr(focus, "BUDGET", 60_000)
    monkeypatch.setattr(table, "BUDGET", 10_000)
    random = np.random.default_rng(0)
    actual, predicted, group = random.integers(30, size=(3, 6_000))
    subject = subject_of(cl.evaluate(actual, predicted=predicted, group=group))
    parts = named_parts(subject)
    assert 1 < len(parts) < 30 and len(to_json(subject["focus"])) < 75_000
    mistakes = pd.Series(actual != predicted).groupby(group).sum().sort_values(ascending=False, kind="stable")
    assert [name for _, name in parts] == [str(name) for name in mistakes.index[: len(parts)]]
    for (_, name), part in parts.items():
        held = part["own"]["rows"]["index"]
        assert held and held == np.flatnonzero((group == int(name)) & (actual != predicted))[: len(held)].tolist()


def test_with_no_rows_a_part_has_no_costs_no_calibration_and_no_finer_counts(data):
    goal = cl.Goal(at_most={"cost_per_row": 9}, costs={"fp": 1, "fn": "amount"})
    subject = subject_of(cl.evaluate("actual", "score", data=data, group="site", goal=goal), rows=0)
    for part in subject["focus"]["parts"]:
        own = part["own"]
        assert not {"prices", "calibration", "rows"} & set(own) and own["goal"] is None
        assert not {"cost", "cost_per_row", "amount_caught"} & {metric["name"] for metric in own["metrics"]}
        assert not any(
            value for name, value in own["constants"]["fields"].items() if "cost" in name or "amount" in name
        )
        breakdown, index = map(int, part["place"].split(","))
        true_positives = subject["tally"]["parts"]["breakdowns"][breakdown][index]["fields"]["tp"]
        assert set(part["histogram"][0]) <= set(
            true_positives["value"] if isinstance(true_positives, dict) else true_positives
        )
    assert len(subject["focus"]["parts"]) == 3


@pytest.mark.parametrize(("smallest", "held"), [(9, 0), (10, 2)])
def test_with_no_rows_a_regression_opens_its_parts_only_if_all_are_large(data, smallest, held):
    ev = cl.evaluate("amount", predicted="score", data=data, task="regression", group=data["row"] < smallest)
    found = subject_of(ev, rows=0)["focus"]
    assert len(found["parts"]) == held and found["withheld"] == ([] if held else [0])
    for part in found["parts"]:
        assert set(part["own"]["known"]) == {"mae", "rmse", "r2"} and "baselines" not in part["counts"]
        assert {metric["baseline"] for metric in part["own"]["metrics"]} == {None}


def test_a_widget_sends_a_part_that_its_page_lacks_and_any_of_its_rows(data, monkeypatch):
    monkeypatch.setattr(focus, "MAX_PARTS", 0)
    w, sent = cl.explore(cl.evaluate("actual", "score", data=data, group="site"), columns="row"), []
    names = [part["name"] for part in json.loads(w._page)["subject"]["breakdowns"][0]["parts"]]
    place = f"0,{names.index('south')}"
    w.send, w.threshold, w.selection = sent.append, 0.512345, (True, False)
    w.set_state({"_place": place})
    assert w._part["place"] == place and place in w._extra["focus"]

    missed = data.query("site == 'south' and actual and score < 0.512345").sort_values("score")
    request = {"set": {"kind": "cell", "cell": [0, 1]}, "threshold": 0.512345, "count": SIZE, "place": place}
    w._handle_custom_msg({"kind": "rows", "id": 1, **request}, [])
    assert sent[0]["answer"]["index"] == w.selected_rows.index.tolist() == missed.index.tolist()
