import json

import pandas as pd
import pytest
from bs4 import BeautifulSoup

import cutline as cl

TABLE = pd.DataFrame({"y": [0, 1, 0, 1], "s": [0.2, 0.6, 0.4, 0.9], "town": list("abcd")})
SCORED = cl.evaluate("y", "s", data=TABLE, name="Scored")
NEWS, CONTRACTS = cl.examples.news(), cl.examples.contracts()


@pytest.fixture
def report(tmp_path):
    return lambda *args, **options: BeautifulSoup(
        cl.report(*args, tmp_path / "report.html", **options).read_text("utf-8"), "html.parser"
    )


def subjects(page):
    return [json.loads(script.string)["subject"] for script in page.select(".cutline-host[data-report] > script")]


def test_a_list_keeps_its_order_and_lists_its_subjects(report):
    page = report(["## Topics", NEWS, "## Risk", cl.explore(CONTRACTS)], title="Week 12", notes="First")
    parts = [(part.select_one("b") or part).text.strip() for part in page.select("main > :is(h1, div)")]
    assert parts == ["Week 12", "First", "Topics", "News topics", "Risk", "Contracts"]
    assert [link.text for link in page.select("nav a")] == parts[2:]
    assert all(page.find(id=link["href"][1:]) for link in page.select("nav a"))
    assert page.footer.text.count("0/0") == 1


def test_each_option_goes_to_the_subjects_that_it_fits(report):
    page = report([NEWS, SCORED], threshold=0.6, columns=["town"], metrics=["f1_macro", "accuracy", "npv"])
    news, scored = subjects(page)
    assert (news["threshold"], news["headline"]) == (None, ["f1_macro", "accuracy"])
    assert (scored["threshold"], scored["headline"]) == (0.6, ["accuracy", "npv"])
    assert "town" in json.dumps(scored)


@pytest.mark.parametrize(
    ("subject", "options", "message"),
    [
        ([NEWS, CONTRACTS], {"threshold": 0.5}, "threshold: 0.5 fits none of the subjects"),
        ([NEWS, SCORED], {"columns": ["town", "twon"]}, r"(?s)columns: 'twon' fits none.*subject\[0\].*subject\[1\]"),
        ([NEWS, SCORED], {"metrics": "nope"}, "metrics: 'nope' fits none"),
        ([NEWS], {"rows": -1}, "^rows: got -1"),
        ([NEWS], {"rows": None}, "^rows: got None"),
        (["text", NEWS, 3], {}, r"subject\[2\]: got a"),
        ([], {}, "subject: the list holds nothing"),
    ],
)
def test_what_fits_no_subject_is_refused_and_writes_nothing(report, tmp_path, subject, options, message):
    with pytest.raises(cl.InputError, match=message):
        report(subject, **options)
    assert not list(tmp_path.iterdir())


def test_in_a_report_html_stays_text_and_prices_stay_money(report):
    text = "<b>bold</b> at $5 and $10, or $ 5 and $ 10"
    page = report([text, CONTRACTS, "$F_1$"], notes=text)
    assert [prose.text.strip() for prose in page.select(".prose")] == [text, text, "F1"]
    assert len(page.select("math")) == 1


def test_a_list_takes_comparisons_and_a_goal(report):
    both = cl.compare({"a": SCORED, "b": SCORED.at(0.3)})
    page = report([both, NEWS, SCORED], goal=cl.Goal(costs={"fp": 1, "fn": 5}), metrics="cost")
    assert ["cost" in subject["headline"] for subject in subjects(page)[1:]] == [False, True]
    assert page.caption.text == "Models"


def test_a_comparisons_warnings_also_show_without_scripts(report):
    with pytest.warns(cl.CutlineWarning):
        backwards = cl.evaluate([0, 1] * 20, [0.8, 0.2] * 20)
    page = report(cl.compare({"good": cl.evaluate([0, 1] * 20, [0.2, 0.8] * 20), "backwards": backwards}))
    (warning,) = subjects(page)[0]["doubts"]
    assert warning.startswith("backwards: ") and f"Warning: {warning}" in page.select_one(".cutline-plain").text


def test_an_error_about_a_list_keeps_its_fields(report):
    with pytest.raises(cl.InputError) as wrong_item:
        report([NEWS, 3])
    assert wrong_item.value.argument == "subject" and wrong_item.value.fix.startswith("Pass the result of")
    with pytest.raises(cl.InputError) as wrong_option:
        report([NEWS, SCORED], metrics=["nope"])
    assert (wrong_option.value.argument, wrong_option.value.value) == ("metrics", "nope")
