"""What a page holds of groups, periods and slices, and what its summary says of them."""

import json
import re
from unittest import mock

import numpy as np
import pandas as pd
import polars as pl
import pytest

import cutline as cl
from cutline.api.subjects import page_state
from cutline.breakdown.where import where
from cutline.page.breakdown_privacy import withheld
from cutline.page.breakdowns.findings import finding_sentences
from cutline.page.breakdowns.listing import breakdowns_of
from cutline.page.breakdowns.marks import marks_of
from cutline.page.slider.data import slider_data
from cutline.page.summary import summary as page_summary
from cutline.render.builder import describe, json_ready, page, to_json
from cutline.render.static_html import static_html


def described(ev, **options):
    return describe(*page_state(ev, **options)[:2])


def findings(ev, **options):
    return finding_sentences(*page_state(ev, **options)[:2])


def from_cells(**groups):
    """Each group's true positives, false negatives, false positives and true negatives."""
    cells = [(1, 1), (1, 0), (0, 1), (0, 0)]
    rows = [
        (*cell, name)
        for name, counts in groups.items()
        for cell, n in zip(cells, counts, strict=True)
        for _ in range(n)
    ]
    actual, predicted, group = zip(*rows, strict=True)
    return cl.evaluate(list(actual), predicted=list(predicted), group=list(group))


def first_metric(ev):
    task, options, _ = page_state(ev)
    return marks_of(task, breakdowns_of(task, options)[0], options).metric


@pytest.fixture(scope="module")
def loans():
    """The model is at chance where `income` is over 80,000. No two rows have the same income."""
    random = np.random.default_rng(0)
    income, repaid = random.uniform(1e4, 1e5, 3000).round(2), random.random(3000) < 0.5
    score = 1 / (1 + np.exp(-random.normal((repaid - 0.5) * np.where(income > 8e4, 0, 4))))
    other = {"branch": random.choice(["north", "south"], 3000), "sex": random.choice(["f", "m"], 3000)}
    days = pd.Timestamp("2024-01-01") + pd.to_timedelta(random.integers(365, size=3000), "D")
    return pd.DataFrame({"repaid": repaid, "score": score, "income": income, "day": days, **other})


def test_a_difference_in_prevalence_alone_is_no_finding():
    """Both groups have a recall of 80% and a false positive rate of 10%, while precision is 89% and 30%."""
    assert findings(from_cells(a=(800, 200, 100, 900), b=(80, 20, 190, 1710))) == []


def test_tiny_groups_do_not_choose_the_metric():
    tiny = {f"tiny {n}": (0, 3, 0, 3) for n in range(10)}
    ev = from_cells(a=(900, 100, 100, 900), b=(900, 100, 200, 800), **tiny)
    assert first_metric(ev) == "fpr"
    assert findings(ev) == ["False positive rate differs by group: it is 20.0% for b, against 10.0% for a."]
    assert first_metric(from_cells(a=(900, 100, 100, 900), b=(800, 200, 100, 900))) == "recall"


def test_a_significant_but_small_difference_is_no_finding():
    ev = from_cells(a=(24_000, 16_000, 10, 10), b=(23_000, 17_000, 10, 10))
    assert ev.by_group()["recall_worse"].any() and findings(ev) == []


def test_a_page_holds_slices_only_when_asked(loans):
    ev = cl.evaluate("repaid", "score", data=loans, group=["branch", "sex"], time="day", fold=np.arange(3000) % 2)
    assert "income" not in to_json(plain := described(ev)) and findings(ev) == []
    assert [one["title"] for one in plain["breakdowns"]] == ["branch", "sex", "branch × sex", "month", "fold"]
    first, (sentence,) = ev.slices().iloc[0], findings(ev, slices=True)
    assert f"{first['value']:.1%} in the {first['rows']} rows where {first['slice']}, against" in sentence
    html = static_html(*page_state(ev, slices=True)[:2])
    assert all(f"<caption>{caption}" in html for caption in ("Weak slices", "By branch × sex", "By month", "By fold"))
    assert f"▼ {first['value']:.1%}</td><td>{first['low']:.1%} to {first['high']:.1%}" in html


def test_an_explorer_keeps_its_slices_between_stops_and_a_report_without_rows_drops_them(loans):
    ev = cl.evaluate("repaid", "score", data=loans)
    w = cl.explore(ev, slices=["income"])
    w.threshold = 0.6123456
    (slices,) = w._extra["parts"]["breakdowns"]
    assert [one["fields"]["tp"] for one in slices] == [ev.where(q).matrix(w.threshold).tp for q in ev.slices()["query"]]
    assert "breakdowns" in described(w) and "breakdowns" not in described(w, rows=0)


def test_each_compared_model_has_its_own_slices(loans):
    fair = loans.assign(score=np.where(loans["repaid"], 0.9, 0.1))
    models = {name: cl.evaluate("repaid", "score", data=data) for name, data in {"a": loans, "b": fair}.items()}
    nested = described(cl.compare(models), slices=True)["nested"]
    assert [bool(one["subject"]["breakdowns"][0]["parts"]) for one in nested] == [True, False]


def test_a_lazy_tables_slices_are_exact_at_the_stops(loans):
    rows = pd.concat([loans] * 4, ignore_index=True).assign(score=lambda d: d["score"] * (1 - d.index / 1e6))
    ev = cl.evaluate("repaid", "score", data=pl.from_pandas(rows).lazy())
    tally = described(ev, slices=["income"])["tally"]
    scores = rows.query(ev.slices("income")["query"][0]).query("repaid")["score"]
    tp, stops = tally["parts"]["breakdowns"][0][0]["fields"]["tp"], np.array(tally["thresholds"])
    if isinstance(tp, dict):
        tp = np.repeat(tp["value"], np.diff([*tp["at"], len(stops)])).tolist()
    assert tp == (scores.to_numpy()[:, None] >= stops).sum(axis=0).tolist()


@pytest.mark.parametrize(
    ("slices", "message"), [(["incom"], "slices: .*'incom'.*income"), ([], "slices: got no columns"), (1.5, "slices: ")]
)
def test_slices_that_cannot_be_searched_are_refused(loans, slices, message):
    with pytest.raises(cl.InputError, match=message):
        cl.show(cl.evaluate("repaid", "score", data=loans), slices=slices)


def test_without_rows_a_slices_cut_is_no_rows_value(loans):
    (slices,) = described(cl.evaluate("repaid", "score", data=loans), slices=["income"], rows=0)["breakdowns"]
    cuts = [float(text.replace(",", "")) for part in slices["parts"] for text in re.findall(r"\d[\d,.]*", part["name"])]
    assert cuts and not loans["income"].isin(cuts).any()


def test_without_rows_small_periods_and_crossed_groups_of_a_regression_have_only_counts():
    random = np.random.default_rng(0)
    data = pd.DataFrame({"y": random.normal(size=200), "p": random.normal(size=200), "a": np.arange(200) < 100})
    data = data.assign(b=np.arange(200) < 101, day=pd.to_datetime(["2024-01-05"] * 199 + ["2024-02-05"]))
    ev = cl.evaluate("y", predicted="p", data=data, group=["a", "b"], time="day")
    page = described(ev, rows=0)  # The two columns differ in one row, whose error their means would give away.
    for small in page["breakdowns"]:
        assert small["metric"] == "within_tolerance" and not any(part["known"] for part in small["parts"])
    assert page["focus"]["withheld"] == [0, 1, 2, 3]
    ev = cl.evaluate("y", predicted="p", data=data.assign(b=np.arange(200) < 110), group=["a", "b"])
    assert all("mae" in part["known"] for one in described(ev, rows=0)["breakdowns"] for part in one["parts"])


@pytest.mark.parametrize(
    ("queries", "is_safe"),
    [
        (["n < 50", "1 <= n < 51"], False),
        (["n < 50", "n < 55"], False),
        (["n < 100", "n > 100"], False),
        (["n < 50", "n >= 145"], True),
        (["n < 50", "25 <= n < 75"], True),
    ],
)
def test_without_rows_slices_have_no_errors_if_they_differ_by_few_rows(queries, is_safe):
    data = pd.DataFrame({"n": np.arange(200), "y": np.arange(200) / 7, "p": 0.5})
    task, options, _ = page_state(cl.evaluate("y", predicted="p", data=data), rows=0)
    assert ("mae" not in withheld(task, [where(task, query) for query in queries], options)) == is_safe


@pytest.mark.parametrize("task", ["multiclass", "multilabel", "regression"])
def test_every_task_names_a_worse_period(task):
    random, month = np.random.default_rng(0), np.arange(1800) % 6 + 1
    noise = np.where(month == 5, 3, 0.6)[:, None] * random.normal(size=(1800, 3))
    labels = np.eye(3)[random.integers(3, size=1800)]
    given = {"time": [f"2024-0{one}-01" for one in month]}
    if task == "regression":
        ev = cl.evaluate(noise[:, 0] + month / 7, predicted=noise[:, 0] + month / 7 + noise[:, 1], **given)
    else:
        actual = labels.argmax(axis=1) if task == "multiclass" else labels.astype(int)
        ev = cl.evaluate(actual, 4 * labels - 2 + noise, logits=True, task=task, **given)
    (sentence,) = findings(ev)
    assert "in 2024-05" in sentence and ev.by_time()["worse"].tolist() == [False] * 4 + [True, False]
    periods = cl.chart(ev, "trend").to_dict()
    assert json.dumps(periods).count('"worse": true') >= 1


def summary_text(ev, **options):
    summary = page_summary(*page_state(ev, **options)[:2])
    return " ".join([summary["verdict"]["text"], *summary["lines"]])


def test_the_summary_states_a_gap_in_points_and_every_limit_that_a_group_misses():
    ev = from_cells(a=(900, 100, 100, 900), b=(700, 300, 400, 600))
    text = summary_text(ev.at(goal=cl.Goal({"recall": 0.75}, max_gap={"fpr": 0.05})))
    assert text.startswith(
        "False positive rate differs by 30.0 points between the groups a (lowest; 2,000 rows) and b (highest; 2,000 "
        "rows), and must differ by at most 5 points. Overall recall is 80.0%, and must be at least 75%. "
        "The group b (recall 70.0%; 2,000 rows) misses the goal."
    )
    assert findings(ev) and "differs by group" not in text


def test_the_summary_names_the_worst_group_once():
    ev = from_cells(north=(900, 100, 100, 900), west=(700, 300, 100, 900), south=(500, 500, 100, 900))
    text = summary_text(ev.at(goal=cl.Goal({"recall": 0.75}, each="group")))
    assert text.count("south") == 1 and "The group west (recall 70.0%; 2,000 rows) also misses the goal." in text


def test_a_slice_that_is_a_group_is_no_second_finding(loans):
    ev = cl.evaluate("repaid", "score", data=loans.assign(rich=loans["income"] > 8e4), group="rich")
    assert len(ev.slices(["rich"])) == 1 and findings(ev, slices=["rich"]) == findings(ev) != []


@pytest.mark.parametrize("is_lazy", [False, True])
def test_a_worse_period_stands_beside_all_earlier_ones_together(is_lazy):
    """Recall is 90 of 100 in January, 240 of 300 in February and 80 of 200 in March."""
    caught = [(1, 90, 100), (2, 240, 300), (3, 80, 200)]
    rows = [(1, 0.9 if n < hits else 0.1, f"2024-0{month}-01") for month, hits, size in caught for n in range(size)]
    data = pd.DataFrame([*rows, *((0, 0.1, day) for *_, day in rows)], columns=["y", "s", "day"])
    ev = cl.evaluate("y", "s", data=pl.from_pandas(data).lazy() if is_lazy else data, time="day")
    assert findings(ev, period="month") == ["Recall is 40.0% in 2024-03, clearly lower than the 82.5% before that."]


def test_many_large_groups_make_the_slider_coarse_and_keep_the_counts_small():
    random = np.random.default_rng(0)
    actual = random.random(150_000) < 0.3
    ev = cl.evaluate(actual, (random.random(150_000) + actual / 2) / 1.5, group=np.arange(150_000) % 1500)
    tally = json_ready(slider_data(*page_state(ev)[:2])["tally"])
    assert 20 <= len(tally["thresholds"]) <= 60 and len(to_json(tally)) / 1500 < 320


def test_weights_make_the_slider_coarse_with_fewer_groups():
    random = np.random.default_rng(0)
    actual, group = random.random(60_000) < 0.3, np.arange(60_000) % 600
    ev = cl.evaluate(actual, (random.random(60_000) + actual / 2) / 1.5, group=group, weight=random.random(60_000))
    assert 20 <= len(slider_data(*page_state(ev)[:2])["tally"]["thresholds"]) <= 60


def test_a_page_takes_a_period_and_a_metric_for_its_slices_and_an_explorer_passes_them_on(loans):
    ev = cl.evaluate("repaid", "score", data=loans, time="day")
    options = {"slices": ["income"], "slice_metric": "fpr", "period": "quarter"}
    for slices, periods in (described(ev, **options)["breakdowns"], described(cl.explore(ev, **options))["breakdowns"]):
        assert slices["searched_metric"] == slices["metric"] == "fpr"
        assert [part["name"] for part in slices["parts"]] == ev.slices("income", metric="fpr")["slice"].tolist()
        assert [part["name"] for part in periods["parts"]] == ["2024Q1", "2024Q2", "2024Q3", "2024Q4"]
    assert [one["title"] for one in described(ev)["breakdowns"]] == ["month"]
    assert [one["title"] for one in described(cl.explore(ev, **options), rows=0)["breakdowns"]] == ["quarter"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"period": "month"}, "period: it needs time="),
        ({"slice_metric": "recall"}, "slice_metric: no slices were asked for. Pass slices=True too"),
        ({"slices": True, "slice_metric": "mcc"}, "slice_metric: mcc is not an average"),
    ],
)
def test_a_period_or_a_metric_for_slices_that_does_not_fit_is_refused(loans, options, message):
    with pytest.raises(cl.InputError, match=message):
        cl.show(cl.evaluate("repaid", "score", data=loans), **options)


def test_the_page_without_scripts_lists_periods_by_time_and_names_the_metric_that_was_searched(loans):
    ev = cl.evaluate("repaid", "score", data=loans, time="day")
    html = static_html(*page_state(ev, slices=["sex"], slice_metric="recall")[:2])
    assert re.findall(r'row">2024-(\d\d)', html) == [f"{month:02}" for month in range(1, 13)]
    assert "No slice stands out in recall." in html


def test_the_summary_names_a_shift_in_the_share_of_positives():
    actual = np.concatenate([np.arange(500) < 100, np.arange(500) < 250])
    ev = cl.evaluate(actual, predicted=actual, time=np.repeat(["2024-01", "2024-02"], 500))
    said = "The share of positives rises to 50.0% in 2024-02, from 20.0% before."
    assert findings(ev) == [said] and described(ev)["breakdowns"][0]["shift"] == said


def test_a_slice_is_marked_as_worse_only_where_it_is():
    """At 0.5 the app's positives are all missed. At 0.3 they are all found, and the shop has false alarms."""
    app, actual = np.arange(1000) < 300, np.arange(1000) % 2 == 0
    score = np.where(app, 0.4 * actual, np.where(actual, 0.9, 0.4))
    w = cl.explore(cl.evaluate(actual, score, data=pd.DataFrame({"app": app})), slices=["app"])
    assert "▼ 50.0%" in static_html(*w._shown[:2])
    assert not page(*w._shown[:2])["subject"]["breakdowns"][0]["searched_earlier"]
    w.threshold = 0.3
    assert page(*w._shown[:2])["subject"]["breakdowns"][0]["searched_earlier"]
    assert "<td>100.0%" in (html := static_html(*w._shown[:2])) and "▼" not in html


def test_a_slice_whose_metric_is_withheld_is_not_called_weak_by_another():
    """A fifth of the slice's errors are huge, but the others are smaller than those of any other row."""
    row = np.arange(1001)
    error = np.where(row < 501, np.where(row % 5 == 0, 50, 0.1), 1 + row / 1000)
    data = pd.DataFrame({"kind": np.where(row < 501, "a", "b"), "y": row + 0.5})
    ev = cl.evaluate("y", predicted=data["y"] + error, data=data, threshold=0.5)
    task, options, _ = page_state(ev, slices=["kind"], rows=0)
    assert len(finding_sentences(task, options)) == 1
    with mock.patch("cutline.page.breakdowns.marks.withheld", return_value=["mae"]):
        assert finding_sentences(task, options) == []
