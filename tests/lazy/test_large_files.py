"""The command on files that it counts where they lie."""

import json
import re
import subprocess
import sys

import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

from cutline.cli import main
from cutline.lazy import large_files

from .samples import LABEL, SCORE, fraud


def printed(capsys, *arguments):
    status = main(["metrics", *map(str, arguments), "--actual", "Label", "--score", "p", "--positive", "1", "--json"])
    out, errors = capsys.readouterr()
    return json.loads(out) if status == 0 else None, errors


@pytest.mark.parametrize("name", ["it's [1].csv", "it's [1].parquet", "part-*.parquet"])
def test_the_command_counts_large_files_and_patterns_where_they_lie(name, tmp_path, capsys, monkeypatch, fetched):
    frame = fraud().assign(label=lambda rows: (rows[LABEL] != "ok") * 1, p=lambda rows: rows[SCORE])
    frame.to_csv(tmp_path / "it's [1].csv", index=False)
    frame.to_parquet(tmp_path / "it's [1].parquet")
    frame[:100].to_parquet(tmp_path / "part-1.parquet")
    frame.iloc[100:, ::-1].to_parquet(tmp_path / "part-2.parquet")
    monkeypatch.setattr(large_files, "LARGE", 1_000)
    found, _ = printed(capsys, tmp_path / name, "--threshold", 0.0123456)
    assert found["recall"] == (frame["p"][frame["label"] == 1] >= 0.0123456).mean()
    assert found["roc_auc"] == pytest.approx(roc_auc_score(frame["label"], frame["p"]), abs=1e-4)
    assert len(fetched) == 2


@pytest.mark.parametrize("last", ["1,90%", "1,0.9,extra"])
def test_a_large_file_that_turns_out_irregular_is_read_as_a_small_one_is(last, tmp_path, capsys, monkeypatch):
    (path := tmp_path / "late.csv").write_text("label,p\n" + "0,0.125\n1,0.875\n" * 20_000 + last)
    _, expected = printed(capsys, path)
    monkeypatch.setattr(large_files, "LARGE", 1_000)
    found, errors = printed(capsys, path)
    assert found is None and "read into memory" in errors and errors.endswith(expected)


def test_a_report_on_a_large_file_leaves_arrows_gigabyte_unreserved(tmp_path):
    fraud().assign(y=lambda rows: rows[LABEL], p=lambda rows: rows[SCORE]).to_parquet(tmp_path / "part-1.parquet")
    script = "import pyarrow, cutline.cli; print(cutline.cli.main(), pyarrow.default_memory_pool().max_memory())"
    line = ["report", "*.parquet", "--actual=y", "--score=p", "--positive=ok"]
    done = subprocess.run([sys.executable, "-c", script, *line], cwd=tmp_path, capture_output=True, text=True)
    assert done.stdout.splitlines()[-1] == "0 0", done.stderr


def test_a_pattern_that_matches_nothing_is_refused(tmp_path, capsys):
    assert "no file matches" in printed(capsys, tmp_path / "*.parquet")[1]


def test_a_large_file_with_a_repeated_column_is_compared_in_memory(tmp_path, capsys, monkeypatch):
    (path := tmp_path / "joined.csv").write_text("label,p,p\n" + "0,0.125,0.125\n1,0.875,0.875\n" * 100)
    monkeypatch.setattr(large_files, "LARGE", 1_000)
    found, errors = printed(capsys, path)
    assert found["accuracy"] == 1 and "read into memory" in errors


def test_a_large_text_file_takes_ignored_rows_and_free_text(tmp_path, capsys, monkeypatch):
    (path := tmp_path / "answers.csv").write_text("y,said\n" + "1,1\n0,0\n2,No idea.\n2,\n-100,1\n" * 100)
    monkeypatch.setattr(large_files, "LARGE", 1_000)
    line = ["metrics", str(path), "--actual=y", "--predicted=said", "--ignore=-100", "--unknown=no_answer", "--json"]
    assert main(line) == 0
    out, errors = capsys.readouterr()
    assert json.loads(out)["coverage"] == 0.5 and "read into memory" not in errors


def test_the_command_reads_vectors_and_periods_from_a_pattern(tmp_path, capsys):
    months = pd.period_range("2020-01", periods=2, freq="M")
    frame = pd.DataFrame({"y": [0, 1], "p": [[0.8, 0.2], [0.3, 0.7]], "month": months})
    frame.to_parquet(tmp_path / "part-1.parquet")
    assert main(["metrics", str(tmp_path / "*.parquet"), "--actual=y", "--score=p", "--group=month"]) == 0
    out = capsys.readouterr().out
    assert "2020-02" in out and re.search(r"accuracy +1\.0000", out)
