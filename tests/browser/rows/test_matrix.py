"""The matrix, the rows behind its cells, and each class against the rest."""

import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

import cutline as cl


@pytest.fixture(scope="module")
def news_report(write_report):
    return write_report(cl.examples.news())


def scored_classes(count, rows):
    actual = np.arange(rows) % count
    logits = np.random.default_rng(0).normal(size=(rows, count)) + 2 * np.eye(count)[actual]
    return cl.evaluate(actual, logits, logits=True, labels={code: f"c{code}" for code in range(count)})


def test_the_command_line_writes_a_page_with_the_known_counts(shared, tmp_path, open_report):
    options = ["--actual", "truth", "--score", "Class1", "--positive", "Class1", "-o", "r.html"]
    command = [Path(sys.executable).with_name("cutline"), "report", shared / "two_class_example.csv", *options]
    subprocess.run(command, cwd=tmp_path, check=True)
    assert open_report(tmp_path / "r.html").counts() == {
        ("Class1", "Class1"): 227,
        ("Class1", "Class2"): 31,
        ("Class2", "Class1"): 50,
        ("Class2", "Class2"): 192,
    }


def test_counts_are_written_in_full(open_report):
    shown = open_report(cl.from_counts([[1250, 3], [12_345_678, 0]], rows="actual", labels=["a", "b"], positive="a"))
    expect(shown.cell("a", "a")).to_have_accessible_name("actual a, predicted a: 1,250")
    expect(shown.cell("a", "a")).to_contain_text("1,250")
    expect(shown.cell("b", "a")).to_contain_text("12,345,678")


def test_a_cell_shows_its_share_of_its_row_its_column_or_all(open_report, news_report):
    shown = open_report(news_report)
    # 13 of 17 actual, of 21 predicted, of 98 in all.
    for mode, text in {"% of actual": "76%", "% of predicted": "62%", "% of all": "13.3%", "Counts": "13"}.items():
        expect(shown.press(mode).cell("Technology", "Technology")).to_have_text(text)


def test_transposing_moves_the_cells_and_keeps_their_meaning(open_report, news_report):
    shown = open_report(news_report).tab("All metrics")

    def step():
        first, second = (shown.cell("Business", other).bounding_box() for other in ("Business", "Politics"))
        return second["x"] > first["x"] + 1, second["y"] > first["y"] + 1

    assert step() == (True, False)
    shown.press("Transpose").agrees_with(cl.examples.news())
    assert step() == (False, True)
    expect(shown.view("matrix")).to_contain_text("Predicted ↓")


def test_the_classes_sort_either_way_above_their_averages(open_report, news_report):
    shown = open_report(news_report).tab("Classes")
    by_precision = ["Technology", "Business", "Politics", "Sports", "Health"]  # 13/21, 17/27, 12/16, 16/18, 16/16
    for order in (by_precision, by_precision[::-1]):
        shown.view("classes").get_by_role("button", name="Precision").click()
        assert [row["Class"] for row in shown.table("classes")] == order
    expect(shown.root.get_by_role("row", name="Macro average")).to_contain_text("77.8%75.5%75.7%")


def test_choosing_a_class_marks_its_cells(open_report, news_report):
    shown = open_report(news_report).press("Technology")
    for role, total in {"TP": 13, "FP": 8, "FN": 4}.items():
        cells = shown.view("matrix").get_by_role("cell").filter(has_text=role).all_text_contents()
        assert sum(int(text.removesuffix(role)) for text in cells) == total


def test_a_dense_matrix_of_71_classes_holds_every_cell(open_report, download):
    ev = cl.from_counts(np.arange(1, 71 * 71 + 1).reshape(71, 71), rows="actual", labels=[f"c{i}" for i in range(71)])
    shown = open_report(ev)
    shown.agrees_with(ev)
    shown.drag(shown.view("matrix").locator("canvas"), (0.99, 0.99)).agrees_with(ev)
    assert shown.counts()["c70", "c70"] == 71 * 71
    assert download(shown.view("matrix")).iloc[:, 1:].to_numpy().ravel().tolist() == list(range(1, 71 * 71 + 1))


@pytest.mark.parametrize("weighted", [False, True])
def test_the_listed_rows_are_pythons_at_any_threshold_despite_ties(open_report, weighted):
    random = np.random.default_rng(0)
    data = pd.DataFrame({"y": random.integers(0, 2, 400), "w": random.choice([0, 0.25, 1, 3], 400)})
    data = data.assign(s=(0.2 * data.y + 0.8 * random.random(400)).round(1)).set_axis(random.permutation(400))
    ev = cl.evaluate("y", "s", data=data, weight="w" if weighted else None)
    shown = open_report(ev, rows=25)
    for actual, predicted in np.ndindex(2, 2):
        shown.type(0.5).choose(actual, predicted).press("Show more")
        for threshold in (0.1, 0.45, 0.7):
            expected = ev.rows(actual, predicted, threshold).index.tolist()
            shown.type(threshold).agrees_with(ev)
            # The rows that are kept for other thresholds may complete a cell.
            assert [int(row["Row"]) for row in shown.table("rows")] in (expected[:25], expected)


def test_the_page_says_when_it_holds_a_sample_or_none_of_a_cells_rows(open_report):
    ev = cl.evaluate([0, 1] * 1_000, np.arange(2_000) / 2_000, threshold=(0.1, 0.9))
    for rows, words in [
        (200, "of the 800 rows, and searches and sorts only those."),
        (1, "None of them is on this page."),
    ]:
        expect(open_report(ev, rows=rows).choose(1, "no answer").view("rows")).to_contain_text(words)


def test_the_page_says_how_many_rows_it_leaves_out(open_report, fraud_report, fraud):
    shown = open_report(fraud_report).choose("fraud", "ok").press("Show more")
    expected = fraud.rows("fraud", "ok")
    expect(shown.view("rows")).to_contain_text(f"{len(expected):,} false negatives")
    expect(shown.view("rows")).to_contain_text(f"This page holds only 100 of the {len(expected):,} rows")
    listed = [(float(row["amount"].replace(",", "")), row["region"]) for row in shown.table("rows")]
    assert listed == list(zip(expected.amount, expected.region, strict=True))[:100]


def test_a_report_holds_the_weakest_classes_against_the_rest_and_says_so(open_report):
    ev = scored_classes(22, 1100)
    weakest, *_, strongest = ev.per_class()["f1"].sort_values(kind="stable").index
    shown = open_report(ev)
    part = shown.press(weakest).part("one_vs_rest")
    before = part.counts()
    part.slide(0.5, 0.8).agrees_with(ev.one_vs_rest(weakest))
    assert part.counts() != before
    shown.agrees_with(ev)
    assert [int(row["Row"]) for row in shown.choose("c3", "c3").table("rows")] == ev.rows("c3", "c3").index[
        :10
    ].tolist()
    expect(shown.press(strongest).view("one_vs_rest")).to_contain_text("20 classes with the lowest F1")


def test_a_download_of_some_of_a_cells_rows_says_so(open_report, download):
    ev = cl.evaluate([*"a" * 30, "b", "b"], predicted=[*"b" * 30, "a", "a"])
    shown = open_report(ev, rows=12).choose("a", "b")
    button = shown.view("rows").get_by_role("button", name="Download these rows")
    expect(button).to_have_text("↓ These rows (only 12 of 30 rows)")
    assert len(download(shown.view("rows"))) == 12
    shown.choose("b", "a")
    expect(button).to_have_text("↓ These rows")
