"""With rows=0, no number in a report is a row's own."""

import json
import re
from itertools import combinations

import duckdb
import numpy as np
import pandas as pd
import pytest

import cutline as cl
from cutline.api.subjects import page_state
from cutline.render.builder import page, to_json

pytestmark = pytest.mark.filterwarnings("ignore::cutline.CutlineWarning")

SHAPES = {
    "probabilities": lambda z: 1 / (1 + np.exp(-z)),
    "logits": lambda z: 30 * z,
    "tiny": lambda z: 10 ** (z - 9),
    "crowded": lambda z: z**7,
}
SCORES, LABELS = ["s", "t", "u"], ["a", "b", "c"]
AMOUNTS = cl.Goal({"recall": 0.6}, costs={"fp": 40, "fn": "amount"})
TASKS = {
    "binary": {"actual": "a", "score": "s", "goal": AMOUNTS, "group": "shop"},
    "zone": {"actual": "a", "score": "s", "threshold": (0.25, 0.75), "goal": cl.Goal(costs={"fp": "amount"})},
    "classes": {
        "actual": "kind",
        "score": dict(zip(LABELS, SCORES, strict=True)),
        "fold": "shop",
        "goal": cl.Goal(costs={("a", "b"): "amount", ("a", cl.NO_ANSWER): 1}),
    },
    "labels": {"actual": LABELS, "score": SCORES},
    "regression": {"actual": "price", "predicted": "s", "task": "regression"},
}


def table(rows=150, shape="probabilities"):
    random = np.random.default_rng(0)
    marks = random.random((rows, 3)) < 0.3
    data = pd.DataFrame(SHAPES[shape](random.normal(1.5 * marks - 1)), columns=SCORES)
    data[LABELS] = marks.astype(int)
    price = data.s * random.normal(1, 0.3, rows) * np.append(500, np.ones(rows - 1))  # With an outlier.
    data = data.assign(kind=np.array(LABELS)[marks.argmax(axis=1)], price=price, shop=np.arange(rows) % 4)
    return data.assign(amount=random.random(rows) * 900).rename("account-{}".format)


def sent(subject, rows=0):
    return to_json(page(*page_state(subject, rows=rows)))


def found_in(text, values):
    """The values that stand in the text, or differ from a number there only by the last digits."""
    numbers = np.unique(np.abs(np.array(re.findall(r"\d+\.\d+(?:e-?\+?\d+)?", text), float)))
    values = np.abs(np.ravel(values))
    low, high = (numbers.searchsorted(values * factor) for factor in (1 - 1e-13, 1 + 1e-13))
    return values[high > low].tolist()


def listed(series, stops):
    if isinstance(series, dict):
        return np.repeat(series["value"], np.diff([*series["at"], stops]))
    return np.broadcast_to(series, stops)


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("task", TASKS)
def test_no_score_value_or_error_is_on_the_page(task, shape):
    data = table(151 if shape == "tiny" else 150, shape)
    ev, errors = cl.evaluate(**TASKS[task], data=data), (data.s - data.price).abs()
    metrics = [errors.max(), errors.median()]
    own = [*data[[*SCORES, "price", "amount"]].to_numpy().ravel(), *errors[~errors.isin(metrics)]]
    assert found_in(sent(ev, rows=1), own)
    assert not found_in(text := sent(ev), own) and "account-" not in text


@pytest.mark.parametrize("shape", ["probabilities", "logits"])
def test_a_lazy_tables_bins_give_no_score_away_and_keep_exact_counts(shape):
    data = table(40_000, shape)
    text = sent(cl.evaluate("a", "s", data=duckdb.from_df(data)))
    tally = json.loads(text)["subject"]["tally"]
    assert not found_in(text, data.s) and len(tally["thresholds"]) > 50
    caught = [(data.s[data.a == 1] >= stop).sum() for stop in tally["thresholds"]]
    assert listed(tally["fields"]["tp"], len(caught)).tolist() == caught


def test_the_whole_file_of_a_report_holds_none_for_an_evaluation_or_a_comparison(tmp_path):
    data = table(shape="logits")
    models = {name: cl.evaluate("a", name, data=data, threshold=1, goal=AMOUNTS) for name in "st"}
    subjects = [cl.evaluate("a", "u", data=data), cl.compare(models)]
    html = cl.report(subjects, tmp_path / "report.html", columns=["amount"], rows=0).read_text("utf-8")
    assert not found_in(html, data[[*SCORES, "amount"]]) and "account-" not in html


@pytest.mark.parametrize("shape", SHAPES)
def test_the_slider_runs_from_every_row_to_none_with_exact_counts_and_jumps_to_the_optima(shape):
    data = table(shape=shape)
    subject = json.loads(sent(cl.evaluate("a", "s", data=data, goal=cl.Goal(costs={"fp": 1, "fn": 7}))))["subject"]

    def counted(thresholds):
        flagged = data.s.to_numpy() >= np.array(thresholds)[:, None]
        tp, fp = flagged @ data.a.to_numpy(), flagged @ (1 - data.a.to_numpy())
        return {"tp": tp, "fp": fp, "Peak F1": -2 * tp / (tp + fp + data.a.sum()), "Lowest cost": fp - 7 * tp}

    stops = subject["tally"]["thresholds"]
    at_stops, at_scores = counted(stops), counted(data.s)
    assert all((listed(subject["tally"]["fields"][cell], len(stops)) == at_stops[cell]).all() for cell in ("tp", "fp"))
    flagged = at_stops["tp"] + at_stops["fp"]
    assert (flagged[0], flagged[-1]) == (len(data), 0) and len(set(flagged)) > 30
    jumps = {jump["title"]: stops.index(jump["threshold"]) for jump in subject["slider"]["jumps"]}
    assert all(at_stops[title][jumps[title]] == at_scores[title].min() for title in ("Peak F1", "Lowest cost"))


def test_a_tolerances_jumps_hold_their_share_of_the_rows():
    data = table(200)
    jumps = json.loads(sent(cl.evaluate(**TASKS["regression"], data=data)))["subject"]["slider"]["jumps"]
    assert [((data.s - data.price).abs() <= jump["threshold"]).sum() for jump in jumps] == [100, 180, 198]


def test_a_stated_threshold_stays_and_a_default_one_keeps_its_counts():
    ev = cl.evaluate([0, 1, 0, 1, 1], [-3.21, 1.234, 0.567, 4.56, 7.89])
    assert json.loads(sent(ev.at(4.56)))["subject"]["threshold"] == 4.56
    subject = json.loads(sent(ev))["subject"]
    assert (subject["threshold"], subject["tuned"]) == (0.9, True)


@pytest.mark.parametrize("task", ["binary", "zone", "classes"])
def test_no_two_stops_differ_by_one_amount_or_two(task):
    data = table(600)
    data["amount"] = 1e6 + data["amount"]  # The millions of a difference then count its rows.

    def rows_between(rows):
        tally = json.loads(sent(cl.evaluate(**TASKS[task], data=data), rows))["subject"]["tally"]
        wholes = [tally, *(part for parts in tally["parts"].get("breakdowns", []) for part in parts)]
        sums = [one for counts in wholes for key in ("fields", "values") for one in counts.get(key, {}).values()]
        levels = (set(listed(series, len(tally["thresholds"]))) for series in sums)
        return {round(abs(first - second) / 1e6) for level in levels for first, second in combinations(level, 2)}

    assert 1 in rows_between(100)
    assert not (found := rows_between(0)) & {1, 2} and len(found) > 3


@pytest.mark.parametrize("kind", ["group", "fold"])
@pytest.mark.parametrize(("size", "known"), [(1, set()), (9, set()), (10, {"mae", "rmse", "r2"})])
def test_a_small_part_of_a_regression_leaves_every_part_with_counts_alone(kind, size, known):
    data = table().assign(part=["many"] * (150 - size) + ["few"] * size)
    ev = cl.evaluate(**TASKS["regression"], data=data, **{kind: "part"})
    subject = json.loads(sent(ev))["subject"]
    assert [set(part["known"]) for part in subject["breakdowns"][0]["parts"]] == [known, known]
    for counts in subject["tally"]["parts"]["breakdowns"][0]:
        assert set(counts["fields"]) == {"within", "beyond"}
        assert set(counts["withheld"]) == {"mae", "rmse", "r2", "median_ae", "max_error", "bias", "mape"} - known
    errors = (data.s - data.price).abs().groupby(data.part).mean()
    assert len(found_in(sent(ev, rows=1), errors)) == 2 and len(found_in(sent(ev), errors)) == 2 * bool(known)


def test_the_summary_names_a_small_group_that_misses_the_goal_without_its_figure(tmp_path):
    actual, groups = np.arange(40.0), ["staff"] * 39 + ["chief"]
    predicted = actual + np.append(np.full(39, 0.5), 7777)
    ev = cl.evaluate(actual, predicted=predicted, task="regression", group=groups, goal=cl.Goal(at_most={"mae": 500}))
    listing, private = (cl.report(ev, tmp_path / "a.html", rows=rows).read_text("utf-8") for rows in (1, 0))
    assert "(mean absolute error 7,777" in listing and "(mean absolute error; 1 row) misses the goal" in private


@pytest.mark.parametrize("lazy", [False, True])
@pytest.mark.parametrize("weight", [None, "w"])
def test_a_small_calibration_bin_is_drawn_at_its_midpoint(weight, lazy):
    data = pd.DataFrame({"y": [0, 1] * 6 + [1], "s": [0.11, 0.11, 0.12, 0.12, 0.13, 0.13] * 2 + [0.87], "w": 50.0})
    data["s"] += np.append(np.arange(12) / 100_000, 0)
    ev = cl.evaluate("y", "s", data=duckdb.from_df(data) if lazy else data, weight=weight)
    bins = json.loads(sent(ev))["subject"]["calibration"]["reliability"]
    assert [one["score"] for one in bins] == [0.12, 0.85]
    assert "87" not in bins[1]["Score"]
