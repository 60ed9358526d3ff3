"""`where` evaluates some rows as if only they had been given, at the threshold of the whole."""

import datetime
import re

import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn import metrics as sk

import cutline as cl
from cutline.api.subjects import page_state
from cutline.render.builder import describe

from .slice_samples import features, with_errors

DATA = with_errors(features(300, 0), 0.2).rows().sort_index().rename(columns={"shop": "the shop"})
DATA = DATA.set_axis(np.arange(300)[::-1] * 2).assign(w=1.0 + np.arange(300) % 3)
OLD = DATA["age"] > 60


@pytest.mark.parametrize(
    "query",
    [
        "age > 60 & region != 'north' | member",
        "not (30 < age <= 50) and `the shop` in ['s1', 's2', 's3']",
        "income.isna() or abs(x) > 1e0",
        "region.str.contains('NOR', case=False)",
        "age > @limit and region in @regions",
        "region in ['north'] or region not in ('east',) and age in [50]",
        "index < 100 and ~member and income < inf",
    ],
)
def test_a_query_selects_the_rows_that_pandas_does(query):
    limit, regions = 50, ["east", "west"]  # noqa: F841
    rows = DATA.query(query)
    part = cl.evaluate("y", "p", data=DATA, weight="w", threshold=0.3).where(query)
    assert sorted(part.rows().index) == sorted(rows.index)
    assert part.metrics()["f1"] == pytest.approx(sk.f1_score(rows["y"], rows["p"] >= 0.3, sample_weight=rows["w"]))


@pytest.mark.parametrize(
    "mask", [OLD, OLD.to_numpy(), OLD.tolist(), pl.Series(OLD.tolist()), OLD.astype("boolean").where(OLD)]
)
def test_a_mask_may_be_any_column_of_booleans(mask):
    assert sorted(cl.evaluate("y", "p", data=DATA).where(mask).rows().index) == sorted(DATA.index[OLD])


def test_a_date_is_read_in_the_time_zone_of_its_column():
    data = DATA.assign(day=pd.date_range("2024-01-01", periods=300, tz="Asia/Tokyo"))
    ev = cl.evaluate("y", "p", data=data)
    assert [len(ev.where(f"day {sign} '2024-01-11'").rows()) for sign in ("<", "==")] == [10, 1]


def test_a_mask_covers_the_input_or_the_rows_that_are_left():
    data = DATA.assign(p=DATA["p"].where(DATA["member"]))
    ev, expected = cl.evaluate("y", "p", data=data, missing="drop"), sorted(DATA.index[OLD & DATA["member"]])
    for mask in (OLD, OLD[DATA["member"]], "age > 60"):
        assert sorted(ev.where(mask).rows().index) == expected


def test_the_rows_keep_their_classes_groups_and_goal():
    goal = cl.Goal(at_least={"recall": 0.5})
    part = cl.evaluate("y", "p", data=DATA, group="region", goal=goal).where("y").where("region < 'f'")
    assert (part.labels, part.goal) == ([True, False], goal)
    assert part.by_group()["rows"].to_dict() == DATA.query("y and region < 'f'")["region"].value_counts().to_dict()


@pytest.mark.parametrize("example", ["tickets", "animals", "photo_tags", "house_prices"])
def test_two_halves_of_any_task_have_its_mistakes_between_them(example):
    ev = getattr(cl.examples, example)(rows=400)
    first = np.arange(400) < 150
    halves = [ev.where(mask) for mask in (first, ~first)]
    assert sorted(index for half in halves for index in half.mistakes().index) == sorted(ev.mistakes().index)
    assert all((half.threshold, half.labels) == (ev.threshold, ev.labels) for half in halves)


def test_a_default_threshold_that_was_picked_on_the_rows_stays_and_cannot_be_checked():
    ev = cl.evaluate("y", 10 * DATA["p"], data=DATA)
    assert ev.where(OLD).threshold == ev.threshold
    with pytest.raises(cl.InputError, match="threshold"):
        ev.where(OLD).check(cl.Goal(at_least={"recall": 0.1}))


@pytest.mark.parametrize(
    ("condition", "message"),
    [
        ("agee > 3", "there is no column 'agee'.*Did you mean 'age'"),
        ("age >", "cannot evaluate 'age >'.*Write it as for DataFrame.query"),
        ("", "cannot evaluate"),
        ("age > 'x'", "cannot evaluate"),
        ("age + 1", "does not give True or False"),
        ("age > @nothing", "there is no variable 'nothing'"),
        ("age > 200", "no row meets 'age > 200'"),
        (np.zeros(300, bool), "the mask selects no row"),
        ([True, False], "has 2 values, but there are 300 rows"),
        (np.arange(300), "holds integer values"),
        (pd.Series(OLD.to_numpy()), "its index differs"),
        (None, "got a NoneType"),
    ],
)
def test_a_bad_condition_is_refused_with_its_fix(condition, message):
    with pytest.raises(cl.InputError, match=f"condition: .*{message}"):
        cl.evaluate("y", "p", data=DATA).where(condition)


@pytest.mark.parametrize(
    ("wrong", "right"),
    [
        ("region == north", "region == 'north'"),
        ("region != New York and age > 3", "region != 'New York' and age > 3"),
        ("region in [north, south]", "region in ['north', 'south']"),
        ("day > 2024-03-05", "day > '2024-03-05'"),
        ("day > 2024-10-15", "day > '2024-10-15'"),
        ("age = 30 OR region <> 'x AND y = z'", "age == 30 or region != 'x AND y = z'"),
        ("region IN ('north') AND NOT member = true", "region in ('north') and not member == True"),
        ("income IS NULL || age BETWEEN 30 AND 40", "income.isna() or age.between(30, 40)"),
        ("region LIKE 'n%'", "region.str.fullmatch('n.*')"),
        ("region.str.contains('N', case=False) AND member", "region.str.contains('N', case=False) and member"),
        ("the shop == 's1'", "`the shop` == 's1'"),
        ("\"the shop\" == 's1'", "`the shop` == 's1'"),
        ("the shop = s1", "`the shop` == 's1'"),
        ("class > 0 and cost-($) > 0", "`class` > 0 and `cost-($)` > 0"),
    ],
)
def test_the_error_for_a_usual_mistake_ends_with_a_query_that_works(wrong, right):
    data = DATA.assign(day=pd.date_range("2024-01-01", periods=300), **{"class": 1, "cost-($)": 1})
    ev = cl.evaluate("y", "p", data=data)
    with pytest.raises(cl.InputError, match=f"^condition: cannot evaluate .*rite: {re.escape(right)}$"):
        ev.where(wrong)
    assert len(ev.where(right).rows())


DAYS = pd.date_range("2024-01-01", periods=300)


@pytest.mark.parametrize(
    "days", [DAYS, DAYS.date, DAYS.to_period("D"), *map(DAYS.strftime, ["%d/%m/%Y", "%b %d, %Y 10:00", "%Y-%m-%d"])]
)
def test_dates_in_any_form_are_compared_as_dates(days):
    ev = cl.evaluate("y", "p", data=DATA.assign(day=days))
    start = datetime.date(2024, 10, 1)  # noqa: F841
    sizes = {
        "day < '2024-02-01'": 31,
        "day.between('2024-01-30', '2024-02-02')": 4,
        "day == '2024-02-01'": 1,
        "~day.isin(['2024-02-01', '2024-03-01'])": 298,
        "day >= @start": 26,
    }
    for query, size in sizes.items():
        assert len(ev.where(query).rows()) == size, query
    # Only the rows that are left out show that the day comes first.
    assert len(ev.where("day <= '2024-01-12'").where("day > '2024-01-02'").rows()) == 10


@pytest.mark.parametrize(
    ("days", "query", "message"),
    [
        (DAYS, "day < '01/02/2024'", "the day or the month may come first. Write it as '2024-01-31'"),
        (["01/02/2024", "03/02/2024"] * 150, "day < '2024-02-02'", "'day' has text .* ambiguous one, such as '01/02"),
        (DAYS.strftime("%d/%m/%Y"), "day < '2024-02-02 10:00'", "compared by day"),
    ],
)
def test_dates_that_could_be_misread_are_refused(days, query, message):
    with pytest.raises(cl.InputError, match=message):
        cl.evaluate("y", "p", data=DATA.assign(day=days)).where(query)


def header(subject, **options):
    return " · ".join(describe(*page_state(subject, **options)[:2])["facts"])


def test_a_header_says_which_rows_were_selected():
    ev, limit, regions = cl.evaluate("y", "p", data=DATA), np.int64(60), ["north"]  # noqa: F841
    assert "selected" not in header(ev)
    old = ev.where("age > @limit")
    assert header(old).startswith(f"{OLD.sum()} rows · selected from 300 where age > 60 · ")
    assert "from 300 where (age > 60) and (region in ['north']) · " in header(old.where("region in @regions"))
    assert "from 300 by a boolean mask · " in header(ev.where(OLD))
    assert "from 300 where member, and by a boolean mask · " in header(ev.where(OLD).where("member"))
    assert "from 300 by a condition on age · " in header(ev.where(f"age in {list(range(100))}"))
    assert "where age > 60" in header(old.relabel({DATA.index[OLD][0]: True}))
    assert "where age > 60" in header(old.at_prevalence(0.1))
    assert "where age > 60" in header(cl.evaluate("y", "p", data=pl.from_pandas(DATA).lazy()).where("age > 60"))
    assert "rows · selected from 300 where age > 60" in header(cl.compare({"a": old, "b": old}))
    assert "· b: selected from 300 where age > 60" in header(cl.compare({"a": ev, "b": old}))


def test_without_rows_a_page_names_only_the_columns_of_its_query():
    ev = cl.evaluate("y", "p", data=DATA, group="device").where("region != 'Ada Lovelace' and age > 30")
    assert "selected from 300 by a condition on region and age · " in header(ev, rows=0)
    for subject in (ev, cl.compare({"a": ev, "b": ev})):
        assert "Lovelace" not in str(cl.show(subject, rows=0)._repr_mimebundle_())
