import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import cutline as cl

RANDOM = np.random.default_rng(0)
Y = RANDOM.integers(2, size=200)
DATA = pd.DataFrame({"y": Y} | {name: (RANDOM.random(200) * 0.7 + 0.3 * Y).round(3) for name in "pq"})
CSV = DATA.to_csv(index=False)
BOTH = "compare a.csv --actual y --score p --score q"


def test_columns_are_compared_as_in_python(run):
    models = {"p": cl.evaluate("y", "p", data=DATA, threshold=0.4), "q": cl.evaluate("y", "q", data=DATA)}
    c = cl.compare(models, goal=cl.Goal(costs={"fp": 1, "fn": 3}), baseline="q", secondary={"p": {"watts": 2}})
    line = f"{BOTH} --threshold p=0.4 --cost fp=1 --cost fn=3 --baseline q --secondary p:watts=2"
    status, out, err = run(f"{line} -o both.html", CSV)
    assert (status, err) == (0, []) and out.startswith(repr(c))
    assert f"Choose “{c.recommended}”" in Path("both.html").read_text(encoding="utf-8")
    found = json.loads(run(f"{line} --json --metric recall --level 0.9 --seed 3", CSV)[1], parse_constant=pytest.fail)
    expected = c.difference("p", "q", "recall", 0.9, 3).to_dict()
    expected["adjusted_p_value"] = expected["p_value"]  # Two models make one comparison.
    assert found["differences"] == [{"first": "p", "second": "q", "metric": "recall", **expected}]
    assert found["recommended"] == c.recommended and found["models"]["q"]["watts"] is None
    assert found["models"]["q"]["meets_goal"] is None  # The goal has only costs.
    assert repr(c).endswith("\n".join(found["summary"]))


def test_the_table_has_the_p_value_of_the_summary_beside_that_of_one_comparison(run):
    DATA.assign(r=DATA["p"].round(1)).to_csv("b.csv", index=False)
    line = "compare b.csv --actual y --score p --score q --score r"
    found = json.loads(run(f"{line} --json", CSV)[1])
    assert found["comparisons"] == 3 and len(found["differences"]) == 2
    for one in found["differences"]:
        assert one["adjusted_p_value"] == pytest.approx(min(3 * one["p_value"], 1))
        assert (one["second"] in found["tied"]) == (one["adjusted_p_value"] >= 0.05)
    assert "adjusted_p_value" in run(line, CSV)[1]


def test_files_of_different_rows_are_compared_unpaired(run):
    DATA[:150].to_csv("b.csv", index=False)
    (found,) = json.loads(run("compare a.csv b.csv --actual y --score p --baseline b.csv --json", CSV)[1])[
        "differences"
    ]
    assert (found["first"], found["second"], found["paired"]) == ("a.csv", "b.csv", False)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("compare a.csv --actual y --score p", "Name two or more different models"),
        (f"{BOTH} --secondary watts=3", "Pass one MODEL:NAME=NUMBER"),
        (f"{BOTH} --threshold p=0.3 --threshold r=0.4", "--threshold: 'r' is not a model's name"),
        (f"{BOTH} --baseline r", "--baseline: 'r' is not a model's name"),
        (f"{BOTH} --name x", "named after its column or its file"),
        (f"{BOTH} -o a.csv", "is an input file"),
    ],
)
def test_bad_options_say_what_to_change(run, line, message):
    status, out, (error,) = run(line, CSV)
    assert (status, out) == (2, "") and message in error
