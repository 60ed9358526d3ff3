"""`relabel` must give what evaluating the corrected data gives, and must never change the wrong row."""

from pathlib import Path

import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pytest
from pandas.testing import assert_frame_equal, assert_series_equal

import cutline as cl
from cutline.api.subjects import unwrap_subject
from cutline.corrections.fingerprint import fingerprint
from cutline.corrections.spelling import spellings

SAVED = Path(__file__).parents[1] / "saved" / "corrections.csv"
HEADER = "row,actual,corrected,note,position\n"


@pytest.fixture
def file(tmp_path):
    def written(text):
        (tmp_path / "corrections.csv").write_text(text, "utf-8")
        return tmp_path / "corrections.csv"

    return written


def animals(index=("a", "b", "c", "d")):
    data = pd.DataFrame({"y": ["cat", "dog", "=bird", "cat"], "guess": ["dog", "dog", "cat", "=bird"]}, list(index))
    return cl.evaluate("y", predicted="guess", data=data)


def download(ev, line, separator=","):
    """A file with one line, and the fingerprint that this evaluation's page would give it."""
    header = HEADER.replace("\n", ",fingerprint\n").replace(",", separator)
    return f"{header}{line}{separator}{fingerprint(unwrap_subject(ev))}\n"


def column(ev, name="y"):
    return ev.rows().sort_index(kind="stable")[name].tolist()


@pytest.mark.parametrize("dtype", [object, "category", "string"])
def test_it_equals_an_evaluation_of_the_corrected_data_with_all_its_settings(dtype):
    random = np.random.default_rng(0)
    data = pd.DataFrame({"y": ["ok", "bad"] * 20, "w": random.random(40), "g": list("abcd") * 10}, range(100, 140))
    data = data.assign(s=0.3 * (data.y == "bad") + random.random(40) * 0.7).astype({"y": dtype})
    data.loc[101, "s"] = np.nan
    options = {"positive": "bad", "weight": "w", "group": "g", "missing": "drop", "threshold": 0.4, "name": "A"}
    options["goal"] = cl.Goal(costs={"fp": 1, "fn": 5})
    ev, fixed = cl.evaluate("y", "s", data=data, **options), data.copy()
    fixed.loc[[102, 139], "y"] = ["bad", "ok"]
    got, expected = ev.relabel({102: "bad"}).relabel({139: "ok"}), cl.evaluate("y", "s", data=fixed, **options)
    assert_series_equal(got.metrics(), expected.metrics())
    assert_frame_equal(got.by_group(), expected.by_group())
    assert_frame_equal(got.rows(), expected.rows())
    assert (got.threshold, got.goal, got.dropped) == (0.4, ev.goal, 1)
    assert ev.rows().loc[102, "y"] == data.loc[102, "y"] == "ok"
    with pytest.raises(cl.InputError, match="row 101 was left out"):
        ev.relabel({101: "ok"})


def test_a_default_threshold_that_followed_from_the_labels_stays():
    ev = cl.evaluate([0, 0, 1, 1], [-2.0, 1.0, 3.0, 4.0])
    assert ev.relabel({1: 1}).threshold == ev.threshold == 3
    ev = cl.evaluate([1.5, 2.5, 90.5], predicted=[21.5, 2.0, 3.5])
    assert ev.relabel({0: 21, 2: 3}).threshold == ev.threshold


@pytest.mark.parametrize("table", [pd.DataFrame, pl.DataFrame])
def test_a_regression_takes_a_number(table):
    ev = cl.evaluate("y", predicted="p", data=table({"y": [1, 2, 30], "p": [1.0, 3.0, 3.0]}), task="regression")
    assert ev.relabel({2: 3.5}).metrics()["mae"] == pytest.approx(0.5)
    assert column(ev.relabel({2: 3.5})) == [1, 2, 3.5]
    with pytest.raises(cl.InputError, match="Pass a finite number"):
        ev.relabel({2: np.nan})


def test_several_labels_are_replaced_as_a_set_in_the_form_that_they_came_in():
    data = pd.DataFrame({"y": [{"a"}, {"a", "b"}], "p": [{"b"}, set()], "b": [0, 1], "a": [True, True]})
    ev = cl.evaluate("y", predicted="p", data=data).relabel({0: ["b"], 1: []})
    assert ev.metrics()["exact_match"] == 1 and column(ev) == [{"b"}, set()]
    ev = cl.evaluate(["b", "a"], predicted="p", data=data, labels=["a", "b"]).relabel({0: {"b"}})
    assert column(ev, "a") == [False, True] and column(ev, "b") == [1, 1]
    with pytest.raises(cl.InputError, match="as a list"):
        ev.relabel({0: "a"})


def test_the_label_column_holds_ids_and_a_column_that_actual_was_computed_from_stays():
    data = pd.DataFrame({"y": [0, 1, 2], "p": [0, 1, 1]})
    ev = cl.evaluate(data.y, predicted="p", data=data, labels={0: "a", 1: "b", 2: "c"})
    assert column(ev.relabel({2: "b"})) == [0, 1, 1]
    assert column(cl.evaluate(data.y > 1, [0.1, 0.2, 0.3], data=data).relabel({2: False})) == [0, 1, 2]


def test_a_token_is_corrected_by_its_sequence_and_position():
    data = pd.DataFrame({"y": [["O", "A"], ["B"]], "p": [["O", "O"], ["B"]]})
    ev = cl.evaluate("y", predicted="p", data=data, flatten=True).relabel({(0, 1): "O"})
    assert ev.metrics()["accuracy"] == 1 and column(ev) == ["O", "O", "B"]


def test_the_saved_file_still_applies_as_a_path_and_as_a_table():
    for given in (SAVED, str(SAVED), pd.read_csv(SAVED)):
        assert column(animals().relabel(given)) == ["dog", "dog", "cat", "=bird"]


def test_a_file_that_a_spreadsheet_saved_again_still_applies(file):
    ev = cl.evaluate(pd.Series(["007", "12", "x"], ["01", "02", "03"]), predicted=["007", "007", "x"])
    assert column(ev.relabel(file(download(ev, "2;12;7;;1", ";"))), "actual") == ["007", "007", "x"]
    ev = cl.evaluate(pd.Series([True, False], pd.to_datetime(["2024-03-01", "2024-03-02"])), [0.9, 0.8])
    assert ev.relabel(file(download(ev, "02/03/2024 00:00,FALSE,TRUE,,1"))).matrix().tp == 2
    ev = cl.evaluate(pd.Series([1 / 3, 2.5], [123456789012345678, 123456789012345679]), predicted=[0.5, 2.5])
    assert ev.relabel(file(download(ev, "1,23457E+17;0,333333;0,5;;0", ";"))).metrics()["mae"] == 0


def test_classes_that_a_spreadsheet_would_confuse_are_written_as_json_strings(file):
    names = ["007", "7", "a ", "a", "'=b", "=b", "Cat", "cat"]
    assert spellings(names) == ['"007"', '"7"', '"a "', '"a"', '"\'=b"', "=b", "Cat", "cat"]
    with pytest.warns(cl.CutlineWarning):
        ev = cl.evaluate(names, predicted=names)
    fixed = ev.relabel(file(HEADER + '1,"""7""","""007""",,1\n3,"""a""","""a """,,3\n5,\'=b,"""\'=b""",,5\n'))
    assert column(fixed, "actual") == ["007", "007", "a ", "a ", "'=b", "'=b", "Cat", "cat"]


def test_a_repeated_index_needs_the_position(file):
    ev = animals("aaba")
    assert column(ev.relabel(file(HEADER + "a,cat,dog,,3\n"))) == ["cat", "dog", "dog", "=bird"]
    for given in ({"a": "dog"}, file("row,corrected\na,dog\n")):
        with pytest.raises(cl.InputError, match=r"3 rows have the index 'a'.*reset_index"):
            ev.relabel(given)


def test_rows_in_another_order_are_found_by_their_index_with_a_warning():
    data = animals().rows().loc[list("dcba")]
    with pytest.warns(cl.CutlineWarning, match="other rows or labels"):
        fixed = cl.evaluate("y", predicted="guess", data=data).relabel(SAVED)
    assert column(fixed) == ["dog", "dog", "cat", "=bird"]


def test_another_model_on_the_same_rows_gets_no_warning():
    ev = cl.evaluate("y", predicted=["cat"] * 4, data=animals().rows(), labels=["dog", "fish", "cat", "=bird"])
    assert column(ev.relabel(SAVED)) == ["dog", "dog", "cat", "=bird"]


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"z": "cat"}, "there is no row 'z'. Name a row by its index, such as 'a'"),
        ({0: "cat"}, "there is no row 0"),
        ({"a": "dgo"}, "corrections for row 'a': 'dgo' is not a class.*Did you mean 'dog'"),
        ({"a": None}, "None is not a class"),
        (["cat"], "got a list"),
        (HEADER + "z,cat,dog,,0\n", "there is no row 'z'"),
        (HEADER + "b,cat,dog,,1\n", "row 'b' was 'cat' when it was corrected, but here it is 'dog'"),
        (HEADER + "a,cat,dog,,0\na,cat,cat,,0\n", "corrected to 'dog' and to 'cat'"),
        ("row,label\na,dog\n", "there is no column 'corrected'"),
        (Path("absent.csv"), "^corrections: cannot read 'absent.csv'"),
    ],
)
def test_corrections_that_do_not_fit_are_refused(given, message, file):
    with pytest.raises(cl.InputError, match=message):
        animals().relabel(file(given) if isinstance(given, str) else given)


def test_no_corrections_change_nothing(file):
    for given in ({}, file(HEADER)):
        assert_series_equal(animals().relabel(given).metrics(), animals().metrics())


def test_evaluations_without_rows_of_their_own_say_what_to_do():
    refusals = {
        "in the table itself": cl.evaluate("y", "s", data=duckdb.sql("FROM (VALUES (0, 0.1), (1, 0.9)) AS t(y, s)")),
        "Correct the counts": cl.from_counts([[1, 2], [3, 4]], rows="actual", labels=[1, 0]),
        r"relabel\(\) first": cl.evaluate([0, 1], [0.1, 0.9]).at_prevalence(0.1),
    }
    for fix, ev in refusals.items():
        with pytest.raises(cl.InputError, match=fix):
            ev.relabel({0: 1})


@pytest.mark.parametrize("table", [pd.DataFrame, pl.LazyFrame])
def test_with_predictions_adds_columns_and_replaces_none(table):
    data = {"y": [0, 1, 1], "p": [0.6, 0.7, 0.9], "score": [5, 6, 7]}
    ev = cl.evaluate("y", "p", data=table(data))
    expected = [{"y": 0, "p": 0.6, "score": 5, "predicted": 1, "model_score": 0.6}]
    assert ev.mistakes(with_predictions=True).to_dict("records") == expected
    assert ev.rows(0, 1, with_predictions=True).to_dict("records") == expected
    assert list(ev.mistakes()) == list(data)
    ev = cl.evaluate("y", "score", data=table({"y": data["y"], "score": data["p"]}))
    assert list(ev.mistakes(with_predictions=True)) == ["y", "score", "predicted"]


def test_a_rewritten_index_never_leads_to_a_neighbour(file):
    times = pd.date_range("2024-03-01 09:00", periods=5, freq="10s")
    ev, later = (cl.evaluate(pd.Series([0, 0, 0, 1], part), [0.1, 0.2, 0.3, 0.9]) for part in (times[:4], times[1:]))
    line = "01/03/2024 09:00,0,1,,1"
    assert column(ev.relabel(file(download(ev, line))), "actual") == [0, 1, 0, 1]
    with pytest.raises(cl.InputError, match="there is no row"):
        later.relabel(file(download(ev, line)))
    with pytest.raises(cl.InputError, match="there is no row"):
        ev.relabel(file(download(ev, "01/03/2024 17:30,0,1,,1")))
    with pytest.raises(cl.InputError, match="Write the index as it is"):
        later.relabel(file(HEADER + line))
