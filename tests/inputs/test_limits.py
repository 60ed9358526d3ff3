"""Input past a limit is refused before the work that it would take, and the message names the likely mistake."""

import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

import cutline as cl
from cutline.cli import main

ID = "over 5,000 distinct values, the limit. It looks like an ID"
CAPPED = """
import resource
resource.setrlimit(resource.RLIMIT_DATA, (2_000_000_000,) * 2)
import duckdb, numpy as np, pandas as pd, cutline as cl

ids = np.arange(1_000_000)
data = pd.DataFrame({"id": ids.astype(str), "n": ids, "y": ids % 2, "s": ids / 1e6})
endless = duckdb.connect(config={"threads": 2}).sql(
    "SELECT i::TEXT AS id, i AS n, i % 2 AS y, i / 1e12 AS s FROM range(1000000000000) AS t(i)"
)
wrong = [
    *({"data": table, **columns} for table in (data, endless) for columns in [
        {"actual": "id", "predicted": "y"},
        {"actual": "y", "predicted": "n"},
        {"actual": "y", "score": "s", "group": "s"},
        {"actual": "y", "score": "s", "fold": "id"},
    ]),
    {"actual": [(one,) for one in range(1_000_000)], "predicted": [()] * 1_000_000},
    {"actual": data.y, "predicted": data.y, "labels": data.id},
    {"actual": [0, 1], "score": np.zeros((2, 1_000_000))},
    {"actual": np.zeros((2, 1_000_000)), "score": np.zeros((2, 1_000_000))},
]
for arguments in wrong:
    try:
        cl.evaluate(**arguments)
    except cl.InputError as error:
        print(error)
"""


def refusal(*arguments, **options):
    with pytest.raises(cl.InputError) as caught:
        cl.evaluate(*arguments, **options)
    return str(caught.value)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux holds a process to this cap")
def test_a_million_ids_and_an_endless_table_are_refused_under_a_memory_cap():
    done = subprocess.run([sys.executable, "-c", CAPPED], capture_output=True, text=True, timeout=600)
    starts = [f"{argument}: has {ID}" for argument in [*["actual", "predicted", "group", "fold"] * 2, "actual"]]
    starts += ["labels: has 1,000,000 entries", "score: has 1,000,000 columns", "actual: has 1,000,000 columns"]
    lines = done.stdout.splitlines()
    assert [line[: len(start)] for line, start in zip(lines, starts, strict=False)] == starts, done.stderr


@pytest.fixture(autouse=True)
def _every_file_is_long(monkeypatch):
    monkeypatch.setattr("cutline.readers.files.LONG", 0)


@pytest.fixture(scope="module")
def long_table():
    ids = np.arange(30_000)
    return pd.DataFrame({"id": [f"user-{one}" for one in ids], "n": ids, "y": ids % 2, "s": ids / 30_001})


@pytest.mark.parametrize("name", ["a.csv", "a.jsonl"])
def test_a_long_file_is_refused_by_its_first_rows(long_table, tmp_path, name, capsys):
    text = long_table.to_csv(index=False) if name == "a.csv" else long_table.to_json(orient="records", lines=True)
    (path := tmp_path / name).write_text(text + "a broken last line\n")
    assert "line 30" in refusal("y", "s", data=path)
    assert f"actual: has {ID}" in refusal("id", predicted="y", data=path)
    assert f"group: has {ID}" in refusal("y", "s", group="s", data=path)
    assert main(["metrics", str(path), "--actual", "n", "--score", "s"]) == 2
    assert f"--actual: has {ID}" in capsys.readouterr().err


def test_a_workbook_is_refused_by_its_first_rows_at_a_fraction_of_a_text_files_size(long_table, tmp_path, monkeypatch):
    long_table[["id", "y"]].head(6_000).to_excel(path := tmp_path / "a.xlsx", index=False)
    monkeypatch.setattr("cutline.readers.files.LONG", 10 * path.stat().st_size)
    sizes, read = [], pd.read_excel

    def counting(*arguments, **options):
        sizes.append(len(cells := read(*arguments, **options)))
        return cells

    monkeypatch.setattr(pd, "read_excel", counting)
    assert f"actual: has {ID}" in refusal("id", predicted="y", data=path)
    assert 5_000 < sum(sizes) < 6_000


def test_a_long_file_of_numbers_is_still_a_regression_when_its_first_rows_are_whole(long_table, tmp_path):
    long_table.assign(price=[*range(29_999), 29_999.5]).to_csv(tmp_path / "a.csv", index=False)
    assert cl.evaluate("price", predicted="n", data=tmp_path / "a.csv").metrics()["max_error"] == 0.5


def test_a_long_file_is_read_when_its_first_rows_end_inside_a_quote(tmp_path):
    (tmp_path / "a.csv").write_text("y,s,text\n" + '1,0.9,"a\nb"\n' * 20_000)
    assert cl.evaluate("y", "s", data=tmp_path / "a.csv", labels=[1, 0]).matrix().tp == 20_000


@pytest.mark.parametrize("argument", ["actual", "predicted", "group", "fold"])
def test_five_thousand_values_pass_and_one_more_does_not(argument):
    def arguments(count):
        labels = np.arange(count) % 2
        return {"actual": labels, "predicted": labels, argument: np.arange(count)}

    assert cl.evaluate(**arguments(5_000)).matrix().counts.to_numpy().sum() == 5_000
    assert refusal(**arguments(5_001)).startswith(f"{argument}: has {ID}")


def test_actual_and_predicted_classes_count_together():
    assert "6,000 classes, and the limit is 5,000" in refusal(np.arange(3_000), predicted=np.arange(3_000, 6_000))


def test_a_score_is_no_group_even_in_a_small_table_but_a_code_with_a_point_is():
    actual, score = np.arange(300) % 2, np.arange(300) / 307
    assert "It looks like a score" in refusal(actual, score, group=score)
    assert len(cl.evaluate(actual, score, group=np.round(250 + np.arange(300) / 100, 2)).by_group()) == 300


def test_a_hierarchy_may_be_32_levels_deep():
    def of_depth(depth):
        return {"actual": ["a/" * (depth - 1) + "a", "b"], "predicted": ["b", "b"], "hierarchy": "/"}

    assert cl.evaluate(**of_depth(32)).metrics()["hierarchical_recall"] == 1 / 33
    assert "over 32 levels deep" in refusal(**of_depth(33))
    assert len(refusal(**of_depth(100_000))) < 200


@pytest.mark.parametrize(("top", "words"), [(None, "over 32 levels deep"), (0, "is its own ancestor")])
def test_a_long_chain_or_cycle_of_parents_is_refused(top, words):
    parents = {node: node + 1 for node in range(50_000)} | {50_000: top}
    assert words in refusal([0, 1, 2], predicted=[0, 1, 2], hierarchy=parents)


def test_a_map_of_parents_past_its_limit_is_refused_before_the_rows_are_read():
    parents = dict.fromkeys(range(200_000))
    assert cl.evaluate([0, 1, 2], predicted=[0, 1, 1], hierarchy=parents).metrics()["hierarchical_recall"] == 2 / 3
    message = refusal("y", predicted="p", data="absent.csv", hierarchy=parents | {-1: None})
    assert message.startswith("hierarchy: has 200,001 entries, and the limit is 200,000.")


@pytest.mark.parametrize("rows", [10_001, 10**9, -1])
def test_a_report_embeds_at_most_ten_thousand_rows_a_cell(tmp_path, rows):
    with pytest.raises(cl.InputError, match="from 0 to 10,000"):
        cl.report(cl.examples.news(), tmp_path / "report.html", rows=rows)
