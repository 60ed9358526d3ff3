"""Groups, gaps and periods on the command line."""

import pytest

ROWS = """y,s,site,kind,day
1,0.9,north,a,2024-01-30
1,0.8,north,b,2024-01-31
0,0.7,north,a,2024-02-01
1,0.2,,a,2024-02-02
0,0.1,,b,2024-02-03
"""


def test_metrics_gives_crossed_groups_gaps_and_periods_as_json(measure):
    found = measure("--score s --group site --group kind --time day --period month", ROWS)
    assert list(found["groups"]) == ["north, a", "north, b", "(missing), a", "(missing), b"]
    assert {name: (one["recall"], one["worse"]) for name, one in found["periods"].items()} == {
        "2024-01": (1, False),
        "2024-02": (0, False),
    }
    gap = measure("--score s --group site --group kind --by site", ROWS)["gaps"]["fpr"]
    assert (gap["lowest"], gap["highest"], gap["gap"]) == ("(missing)", "north", 1)


def test_metrics_prints_each_column_alone_and_crossed(run):
    status, out, _ = run("metrics a.csv --actual y --score s --group site --group kind --time day", ROWS)
    headers = [table.split("  ")[0] for table in out.split("\n\n")[3:]]
    assert status == 0 and headers == ["site", "metric", "kind", "metric", "site × kind", "metric", "month"]


@pytest.mark.parametrize(
    ("options", "status", "words"),
    [
        ("check --group site --at-least recall=0.6", 0, "The group '(missing)' (recall 0; 2 rows) misses the goal."),
        ("check --group site --at-least recall=0.6 --each group", 1, "must be at least 0.6 in each group"),
        ("check --at-least recall=0.6 --each class", 1, "The class 0 (recall 0.5) misses the goal."),
        ("check --group site --max-gap recall=0.5", 1, "missed: recall differs by 1 between"),
        ("check --group site --max-gap recall=0.5 --threshold 0.2", 0, "met: recall differs by 0 between"),
        ("check --max-gap recall=0.5", 2, "--max-gap: these rows have no groups. Pass --group."),
        ("check --group site --group kinds --max-gap fpr=0.5", 2, "--group: there is no column 'kinds'"),
        ("metrics --time site", 2, "--time: line 2, column 'site' is 'north' (3 such rows), not a date."),
        ("metrics --period week", 2, "--period: it needs --time."),
    ],
)
def test_goals_set_the_exit_status_and_errors_name_the_flag(run, options, status, words):
    found, out, err = run(f"{options} a.csv --actual y --score s", ROWS)
    assert found == status and words in out + " ".join(err)


def test_metrics_prints_and_marks_the_rate_in_which_the_groups_differ_most(run):
    """Both groups have a recall of 80%. Their false positive rates are 10% and 50%."""
    cells = {"1,0.9,a": 80, "1,0.1,a": 20, "0,0.9,a": 10, "0,0.1,a": 90}
    cells |= {"1,0.9,b": 80, "1,0.1,b": 20, "0,0.9,b": 50, "0,0.1,b": 50}
    rows = "y,s,g\n" + "".join(f"{line}\n" * count for line, count in cells.items())
    header, a, b, note = run("metrics a.csv --actual y --score s --group g", rows)[1].split("\n\n")[3].splitlines()
    assert header.endswith("fpr") and a.endswith("  0.1000") and b.endswith("▼ 0.5000")
    assert note.endswith("The groups differ most clearly in fpr.")
