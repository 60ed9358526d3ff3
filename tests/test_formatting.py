"""Python and the page write a number alike, and never so that it misreads beside its limit."""

import json
import subprocess
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
from bs4 import BeautifulSoup
from deno import find_deno_bin

import cutline as cl
from cutline.api.subjects import unwrap_subject
from cutline.cli import main
from cutline.formatting import count_text, percent, stated_percent
from cutline.metrics.tables import METRICS
from cutline.page.options import Options
from cutline.page.wording import amount_text, limit_text, threshold_text, value_text
from cutline.render.static_html import static_html

TESTS = Path(__file__).parent
FRONTEND = TESTS.parent / "src/frontend"
CASES = json.loads((TESTS / "formatting.json").read_text("utf-8"))
STYLES = {"percent": METRICS["recall"], "bounded": METRICS["mcc"], "amount": METRICS["mae"]}
PAGE = """
import * as text from "./model/formatting.ts";
const cases = await new Response(Deno.stdin.readable).json();
console.log(JSON.stringify(cases.map(({ format, style, value, limits }) => {
  const metric = { percent: style === "percent", bounded: style !== "amount", limits };
  if (style) return text[`${format}Text`](metric, Number(value));
  return text[{ stated_percent: "statedPercent", threshold: "thresholdText" }[format] ?? format](Number(value));
})));
"""


def in_python(case):
    value = float(case["value"])
    if case["format"] == "value":
        return value_text(STYLES[case["style"]], value, case.get("limits", []))
    if case["format"] == "limit":
        return limit_text(STYLES[case["style"]], value)
    formats = {
        "count": count_text,
        "percent": percent,
        "stated_percent": stated_percent,
        "amount": amount_text,
        "threshold": threshold_text,
    }
    return formats[case["format"]](value)


def on_the_page(cases):
    command = [find_deno_bin(), "eval", PAGE]
    return json.loads(subprocess.check_output(command, input=json.dumps(cases).encode(), cwd=FRONTEND))


@pytest.mark.parametrize("case", CASES, ids=lambda case: f"{case['format']}: {case['case']}")
def test_python_writes_each_case_of_the_table(case):
    assert in_python(case) == case["text"]


def test_the_page_writes_each_case_of_the_table():
    assert [case | {"text": text} for case, text in zip(CASES, on_the_page(CASES), strict=True)] == CASES


def test_both_agree_on_random_numbers_and_keep_each_on_its_side_of_a_limit():
    random, cases = np.random.default_rng(0), []
    for _ in range(500):
        value = float(f"{random.integers(1, 10**5)}e{random.integers(-14, 6)}")
        cases += [{"format": name, "value": value} for name in ("percent", "count", "amount", "threshold")]
        near = value * (1 + float(random.choice([-1, 1])) * 10 ** random.uniform(-11, -1))
        cases += [{"format": "value", "style": style, "value": near, "limits": [value]} for style in STYLES]
    texts = [in_python(case) for case in cases]
    assert on_the_page(cases) == texts
    for case, text in zip(cases, texts, strict=True):
        for limit in case.get("limits", []):
            shown, stated = (
                Fraction(one.replace(",", "").rstrip("%")) for one in (text, limit_text(STYLES[case["style"]], limit))
            )
            assert shown != stated and (shown > stated) == (case["value"] > limit)


def test_a_share_of_counts_rounds_as_in_whole_number_arithmetic():
    for total in (16, 80, 400, 2000):
        for part in range(2, total - 1):
            tenths = (2000 * part + total) // (2 * total)
            assert percent(part / total) == f"{tenths // 10}.{tenths % 10}%"


def catching(caught, positives=2500, **options):
    predicted = [1] * caught + [0] * (positives - caught + 100)
    return cl.evaluate([1] * positives + [0] * 100, predicted=predicted, positive=1, **options)


def static_text(subject):
    return BeautifulSoup(static_html(unwrap_subject(subject), Options()), "html.parser").get_text(" ")


def test_a_near_miss_reads_as_one_in_the_summary_and_the_static_tables():
    goal = cl.Goal({"recall": 0.8})
    text = static_text(catching(1999, goal=goal))
    assert "Recall is 79.96%, and must be at least 80%." in text and "rows (79.96%)" in text
    assert "Recall 79.96%" in text and "80.0%" not in text
    text = static_text(cl.compare({"under": catching(1999), "over": catching(2001)}, goal=goal))
    assert "79.96%" in text and "80.04%" in text and "80.0%" not in text


def test_a_group_that_nearly_meets_the_goal_reads_as_missing_it():
    groups = ["north"] * 100 + ["south"] * 2500 + ["north", "south"] * 50
    assert "south (recall 79.96%; " in static_text(catching(2099, 2600, group=groups, goal=cl.Goal({"recall": 0.8})))


def test_a_bound_reads_on_its_own_side_of_the_limit():
    # Wilson's one-sided 95% bound for 11 of 11 is 11 / (11 + 1.6449²) = 0.80259.
    ev = catching(11, 11, goal=cl.Goal({"recall": 0.803}, confidence=0.95))
    assert "at least 80.3% with 95% confidence (its bound is 80.26%)." in static_text(ev)


def test_a_verdict_never_rounds_a_value_and_its_limit_to_one_number():
    verdict = catching(247, 2000).check(cl.Goal({"recall": 0.1234998}))
    assert "recall is 0.1235, and must be at least 0.1234998" in str(verdict)


def test_a_repr_and_the_command_round_ties_up_and_show_a_near_miss(tmp_path, capsys):
    assert "0.0313" in repr(catching(1, 32)) and "recall is 0.7813," in str(
        catching(25, 32).check(cl.Goal({"recall": 1}))
    )
    assert "(81.3%)" in repr(cl.evaluate([1] * 13 + [0] * 3, predicted=[1] * 16, positive=1))
    path = tmp_path / "rows.csv"
    path.write_text("y,p\n" + "1,1\n" * 2 + "1,0\n" + "0,0\n" * 5)
    main(["metrics", str(path), "--actual", "y", "--predicted", "p", "--at-least", "recall=0.6667"])
    assert ["recall", "0.66667"] in [line.split() for line in capsys.readouterr().out.splitlines()]
