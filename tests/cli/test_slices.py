"""`--slices` and `--where`."""

import shlex

import pytest

from cutline.lazy import large_files

# Of 1,000 rows, every tenth is from O'Hare, where all 50 positives are missed. Every other row is right.
ROWS = [(row // 10 % 2, "O'Hare" if row % 10 == 0 else "Oslo", row % 7) for row in range(1_000)]
CONTENT = "y,p,Home Town,size\n" + "".join(f"{y},{0.9 * (y and town == 'Oslo')},{town},{n}\n" for y, town, n in ROWS)
QUERY = '`Home Town` == "O\'Hare"'


@pytest.mark.parametrize("large", [False, True])
def test_json_lists_each_slice_with_a_query_that_where_takes(measure, monkeypatch, large):
    if large:
        monkeypatch.setattr(large_files, "LARGE", 0)
    [found] = measure("--score p --slices", CONTENT)["slices"]
    expected = {"query": QUERY, "metric": "accuracy", "rows": 100, "value": 0.5, "overall": 0.95}
    assert {name: found[name] for name in expected} == expected
    assert measure(f"--score p --where {shlex.quote(QUERY)}", CONTENT)["accuracy"] == 0.5
    small = [(y, town) for y, town, n in ROWS if n < 2]
    accuracy = 1 - small.count((1, "O'Hare")) / len(small)
    assert measure("--score p --where 'SIZE < 2'", CONTENT)["accuracy"] == pytest.approx(accuracy)


def test_the_text_names_the_slices_or_says_that_there_are_none(run):
    _, out, _ = run("metrics a.csv --actual y --score p --slice-metric recall", CONTENT)
    assert "recall is 0.9000 overall, and is clearly worse in these slices. Searched 2 columns" in out
    assert out.split(QUERY)[1].split()[:2] == ["100", "0.0000"]
    _, out, _ = run("metrics a.csv --actual y --score p --slice-by size", CONTENT)
    assert "is not clearly worse in any slice of up to two thirds of the rows. Searched 1 column" in out


def test_check_judges_only_the_rows_of_where(run):
    line = "check a.csv --actual y --score p --at-least recall=0.8"
    assert [run(f"{line} {where}", CONTENT)[0] for where in ("", f"--where {shlex.quote(QUERY)}")] == [0, 1]


@pytest.mark.parametrize(
    ("option", "message"),
    [
        ("--where 'size > 9'", "--where: no row meets"),
        ("--slice-by town", "--slice-by: there is no column 'town'"),
        ("--slice-metric mcc", "--slice-metric: mcc is not an average"),
    ],
)
def test_an_error_names_its_flag(run, option, message):
    status, _, [error] = run(f"metrics a.csv --actual y --score p {option}", CONTENT)
    assert status == 2
    assert message in error


def test_a_report_takes_a_period_and_a_metric_for_its_slices(run, tmp_path):
    header, *lines = CONTENT.splitlines()
    content = f"{header},day\n" + "".join(f"{line},2024-{row % 11 + 1:02}-15\n" for row, line in enumerate(lines))
    path = tmp_path / "out.html"
    run(f"report a.csv --actual y --score p --time day --period quarter --slice-metric recall -o {path}", content)
    html = path.read_text()
    assert "Recall is 0.0% in the 100 rows where Home Town" in html
    assert "By quarter" in html and "by quarter" in html and "by month" not in html
    _, _, [error] = run(f"report a.csv --actual y --score p --period week -o {path}", content)
    assert "--period: it needs --time." in error


def test_the_heading_says_which_rows_where_selected(run):
    _, out, _ = run(f"metrics a.csv --actual y --score p --where {shlex.quote(QUERY)}", CONTENT)
    assert f"100 rows, selected from 1,000 where {QUERY}, 50 actually" in out
