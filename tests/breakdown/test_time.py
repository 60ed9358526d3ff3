"""Dates in their many forms, periods, drift, and the periods that are worse than those before."""

import datetime

import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pytest
from pandas.testing import assert_frame_equal

import cutline as cl
from cutline.api.evaluation import unwrap
from cutline.breakdown.prevalence_shift import prevalence_shift
from cutline.breakdown.time import worse_than_before

DAYS = ["2024-01-31", "2024-02-01"]
LATE_AND_EARLY = pd.to_datetime(["2024-01-31 23:30", "2024-02-01 00:30"])


def periods(time, period=None):
    actual = np.arange(len(time)) % 2
    return cl.evaluate(actual, predicted=actual, time=time).by_time(period=period).index.astype(str).tolist()


def days_from(count, step=1):
    return np.datetime64("2024-01-01") + step * np.arange(count)


def test_compas_has_24_months(shared):
    data = pd.read_csv(shared / "compas.csv")
    ev = cl.evaluate("two_year_recid", "decile_score", data=shared / "compas.csv", threshold=5, time="month")
    table = ev.by_time()
    assert table.index.equals(pd.period_range("2013-01", "2014-12", freq="M"))
    months = data.assign(flagged=data["decile_score"] >= 5).groupby("month")
    assert table["prevalence"].tolist() == pytest.approx(months["two_year_recid"].mean().tolist())
    assert table["flagged"].tolist() == pytest.approx(months["flagged"].mean().tolist())
    assert table[["tp", "fp", "fn", "tn"]].sum().tolist() == [2035, 1282, 1216, 2681]


@pytest.mark.parametrize(
    "time",
    [
        DAYS,
        [datetime.date.fromisoformat(day) for day in DAYS],
        LATE_AND_EARLY,
        LATE_AND_EARLY.to_numpy(),
        list(LATE_AND_EARLY.to_pydatetime()),
        LATE_AND_EARLY.tz_localize("Asia/Tokyo"),
        LATE_AND_EARLY.tz_localize("America/Los_Angeles"),
        LATE_AND_EARLY.to_period("h"),
        pd.Categorical(DAYS),
        pl.Series(DAYS).str.to_date(),
        pl.Series(LATE_AND_EARLY.to_numpy()).dt.replace_time_zone("Europe/Paris"),
        ["2024-01-31T23:30:00-08:00", "2024-02-01T00:30:00.5Z"],
        ["31/01/2024", "01/02/2024"],
        ["1/31/2024 11:30 PM", "2/1/2024 0:30"],
        ["31 Jan 2024", "February 1, 2024"],
        [20240131, 20240201],
    ],
)
def test_a_rows_day_is_the_one_in_its_own_time_zone(time):
    assert periods(time, "day") == DAYS


@pytest.mark.parametrize(
    ("time", "message"),
    [
        (["01/02/2024", "03/02/2024"], r"row 0 is '01/02/2024' \(2 such rows\), which is ambiguous.*as 2024-01-31"),
        (["13/02/2024", "14/02/2024", "02/13/2024"], "row 2 is '02/13/2024'.*the other way round"),
        (["2024-01-31", "2024-02-30"], r"row 1 is '2024-02-30' \(1 such row\), not a date\. Write the dates as"),
        (["2024-01-31", "soon"], "row 1 is 'soon'.*not a date"),
        (["01/02/24", "13/02/24"], "not a date"),
        ([1706659200, 1706745600], r'not a date\. Convert numbers to dates first.*unit="s"'),
        ([1, 2], "not a date"),
        (["2024-01-31", None], r'row 1 is missing \(1 such row\)\. Fix it, or pass missing="drop"'),
    ],
)
def test_a_date_that_cannot_be_read_is_refused_with_the_fix(time, message):
    with pytest.raises(cl.InputError, match=f"^time: .*{message}"):
        periods(time)


def test_an_unknown_column_or_period_is_refused_with_the_fix():
    with pytest.raises(cl.InputError, match=r"time: there is no column 'dat'.*Did you mean 'date'"):
        cl.evaluate("y", predicted="y", data=pd.DataFrame({"y": [0, 1], "date": DAYS}), time="dat")
    with pytest.raises(cl.InputError, match=r"period: got 'monthly'.*Did you mean 'month'"):
        periods(DAYS, "monthly")
    with pytest.raises(cl.InputError, match=r"time: these rows have no dates\. Pass time="):
        cl.evaluate([0, 1], [0.2, 0.8]).by_time()


@pytest.mark.parametrize(
    ("time", "first", "count"),
    [
        (days_from(20).repeat(50), "2024-01-01", 20),
        (days_from(70).repeat(50), "2024-01-01/2024-01-07", 10),
        (days_from(366).repeat(5), "2024-01", 12),
        (days_from(366), "2024-01", 12),
        (days_from(183, 2), "2024Q1", 4),
        (days_from(1461).repeat(2), "2024Q1", 16),
        (["2024-02", "2024-01"], "2024-01", 2),
        (["2024Q2", "2024-Q1"], "2024Q1", 2),
        ([2025, 2024], "2024", 2),
        (["2024-01-05"] * 2, "2024-01-05", 1),
    ],
)
def test_the_default_period_is_the_shortest_that_gives_a_readable_trend(time, first, count):
    found = periods(time)
    assert (found[0], len(found)) == (first, count)


@pytest.mark.parametrize("task", ["binary", "regression"])
def test_psi_compares_each_period_with_the_deciles_of_the_first(task):
    random, month = np.random.default_rng(0), np.repeat([0, 1, 2], 333)
    values, weight = random.normal(month / 2), random.integers(1, 4, 999)
    arguments = {"score": values, "threshold": 0} if task == "binary" else {"predicted": values}
    actual = values > 0 if task == "binary" else values + 0.5
    ev = cl.evaluate(actual, time=days_from(3, 31)[month], weight=weight, **arguments)
    samples = [values[month == n].repeat(weight[month == n]) for n in range(3)]
    edges = [-np.inf, *np.quantile(samples[0], np.arange(1, 10) / 10), np.inf]
    first, *_ = shares = [np.histogram(sample, edges)[0] / len(sample) for sample in samples]
    assert ev.by_time()["psi"].tolist() == pytest.approx([((q - first) * np.log(q / first)).sum() for q in shares])


def test_without_scores_psi_compares_the_predicted_classes():
    time = np.repeat(DAYS, 4)
    ev = cl.evaluate(list("aabcaabc"), predicted=list("aabcabbc"), time=time)
    assert ev.by_time()["psi"].tolist() == pytest.approx([0, 0.5 * np.log(2)])
    labels = cl.evaluate(
        [["a"], ["b"]] * 4, predicted=[["a"], ["b"]] * 3 + [["a"]] * 2, time=time, task="multilabel"
    ).by_time()
    assert labels[["prevalence", "flagged"]].to_numpy().tolist() == [[0.5, 0.5], [0.5, 0.5]]
    assert labels["psi"].tolist() == pytest.approx([0, 0.25 * np.log(3)])


def test_scores_that_are_nearly_all_zero_still_show_drift():
    score = np.repeat([0, 1, 0, 1], [95, 5, 50, 50])
    psi = cl.evaluate(score, score.astype(float), time=np.repeat(DAYS, 100)).by_time()["psi"]
    assert psi.iloc[1] == pytest.approx(0.45 * np.log(19))


def test_the_period_in_which_a_model_broke_is_flagged():
    random, day = np.random.default_rng(0), np.repeat(np.arange(8), 400)
    actual, time = random.random(3200) < 0.5, days_from(8)[day]
    wrong = random.random(3200) < np.where(day == 5, 0.3, 0.1)
    table = cl.evaluate(actual, predicted=actual ^ wrong, time=time).by_time()
    assert np.flatnonzero(table["worse"]).tolist() == np.flatnonzero(table["accuracy_worse"]).tolist() == [5]

    amounts = random.normal(size=3200)
    errors = random.normal(size=3200) * np.where(day == 5, 1.6, 1)
    table = cl.evaluate(amounts, predicted=amounts + errors, time=time, weight=1 + day % 2).by_time()
    assert np.flatnonzero(table["mae_worse"]).tolist() == [5] and (table["mae_low"] < table["mae"]).all()


def test_a_significant_but_trivial_change_is_not_flagged():
    rows = 400_000
    wrong = np.concatenate([np.arange(rows) < 0.20 * rows, np.arange(rows) < 0.21 * rows])
    actual = np.arange(2 * rows) % 2 == 0
    ev = cl.evaluate(actual, predicted=actual ^ wrong, time=days_from(2).repeat(rows))
    assert not ev.by_time()["worse"].any()


@pytest.mark.parametrize(("sizes", "rate"), [([150] * 6, 0.2), ([2_000] + [5] * 9, 0.01)], ids=["even", "tiny"])
def test_a_model_that_never_changes_is_rarely_said_to_get_worse(sizes, rate):
    random, time, alarms = np.random.default_rng(0), days_from(len(sizes)).repeat(sizes), 0
    for _ in range(60):
        actual = random.random(len(time)) < 0.5
        ev = cl.evaluate(actual, predicted=actual ^ (random.random(len(time)) < rate), time=time)
        alarms += np.any(list(worse_than_before(unwrap(ev), "time:day").values()))
    assert alarms <= 3


@pytest.mark.parametrize("engine", ["duckdb", "polars"])
def test_a_lazy_table_gives_the_same_periods_and_gaps(engine):
    random = np.random.default_rng(0)
    data = pd.DataFrame({"y": random.random(900) < 0.4, "a": random.choice(["x", "y", None], 900)})
    data = data.assign(s=0.3 * data["y"] + 0.7 * random.random(900), b=np.arange(900) % 2, w=random.integers(0, 3, 900))
    data["day"] = pd.Series(days_from(90).repeat(10)).where(data.index > 4)
    table = duckdb.from_df(data) if engine == "duckdb" else pl.from_pandas(data).lazy()
    options = {"group": ["a", "b"], "time": "day", "weight": "w", "missing": "drop"}
    lazy, exact = (cl.evaluate("y", "s", data=one, **options) for one in (table, data))
    resampled = ["roc_auc_low", "roc_auc_high"]
    assert_frame_equal(*(ev.by_time(period="month").drop(columns=resampled) for ev in (lazy, exact)))
    assert_frame_equal(*(ev.gaps(by="a").loc[["recall", "fpr"]] for ev in (lazy, exact)))


def with_positives(counts, rows=1_000, **options):
    """One month for each number of positives, all of which the model gets right."""
    actual = np.concatenate([np.arange(rows) < count for count in counts])
    months = np.repeat(pd.period_range("2024-01", periods=len(counts), freq="M").astype(str), rows)
    return unwrap(cl.evaluate(actual, 0.1 + 0.8 * actual, time=months, **options))


@pytest.mark.parametrize("options", [{}, {"threshold": (0.5, 0.95)}, {"cluster": np.arange(5_000) % 500}])
def test_a_large_shift_in_the_share_of_positives_is_named(options):
    shift = prevalence_shift(with_positives([190, 210, 200, 400, 410], **options), "time:month")
    assert shift.sentence == "The share of positives rises to 40.0% in 2024-04, from 20.0% before."
    shift = prevalence_shift(with_positives([200, 200, 200, 300, 900], **options), "time:month")
    assert str(shift.period) == "2024-04"
    shift = prevalence_shift(with_positives([400, 400, 400, 100, 400], **options), "time:month")
    assert shift.sentence == "The share of positives falls to 10.0% in 2024-04, from 40.0% before."


def test_a_small_or_uncertain_shift_in_the_share_of_positives_is_not_named():
    assert prevalence_shift(with_positives([10_000, 12_000], 50_000), "time:month") is None
    assert prevalence_shift(with_positives([4, 8], 20), "time:month") is None
    assert prevalence_shift(with_positives([0, 0, 1], 20), "time:month") is None
    steady = np.random.default_rng(0).binomial(60, 0.2, (40, 12))
    assert sum(prevalence_shift(with_positives(counts, 60), "time:month") is not None for counts in steady) <= 2


def test_skewed_weights_rarely_make_a_period_or_a_group_seem_worse():
    random, time, alarms = np.random.default_rng(0), days_from(24).repeat(50), np.zeros(2)
    for _ in range(40):
        actual, weight = random.random(len(time)) < 0.5, random.lognormal(0, 1.5, len(time))
        predicted = actual ^ (random.random(len(time)) < 0.1)
        ev = cl.evaluate(actual, predicted=predicted, weight=weight, time=time, group=np.arange(len(time)) // 50)
        alarms += ev.by_time(period="day")["worse"].any(), ev.by_group().filter(like="_worse").any(axis=None)
    assert alarms.max() <= 2


def test_a_period_in_place_of_the_threshold_gets_its_fix():
    with pytest.raises(cl.InputError, match="Pass period='month'"):
        cl.evaluate([0, 1], [0.2, 0.8], time=DAYS).by_time("month")
