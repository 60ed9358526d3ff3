"""An export that goes wrong leaves the earlier file whole."""

import errno
import json
import resource
import subprocess
import sys
from pathlib import Path

import pytest
from nbformat import v4

import cutline as cl


@pytest.fixture
def earlier(tmp_path):
    (path := tmp_path / "my.html").write_text("earlier")
    return path


@pytest.mark.parametrize("fault", [OSError(errno.ENOSPC, "No space left on device"), KeyboardInterrupt()], ids=repr)
def test_a_report_that_stops_half_written_leaves_the_earlier_file_and_no_other(earlier, monkeypatch, fault):
    write = Path.write_bytes

    def stop_half_way(self, data):
        write(self, data[: len(data) // 2])
        raise fault

    monkeypatch.setattr(Path, "write_bytes", stop_half_way)
    with pytest.raises(type(fault)):
        cl.report(cl.examples.news(), earlier)
    assert list(earlier.parent.iterdir()) == [earlier] and earlier.read_text() == "earlier"


def convert(folder, cell, *flags, **options):
    (folder / "my.ipynb").write_text(json.dumps(v4.new_notebook(cells=[cell])))
    command = [sys.executable, "-m", "nbconvert", "--to", "cutline", *flags, "my.ipynb"]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, **options)


def test_a_notebook_that_fails_to_run_leaves_the_earlier_file(earlier):
    assert "ZeroDivisionError" in convert(earlier.parent, v4.new_code_cell("1 / 0"), "--execute").stderr
    assert earlier.read_text() == "earlier"


def test_text_that_cannot_be_encoded_does_not_empty_the_file(earlier):
    convert(earlier.parent, v4.new_code_cell(outputs=[v4.new_output("stream", text="caf\udce9.csv")]))
    assert "caf?.csv" in earlier.read_text("utf-8")


def test_an_export_that_runs_out_of_space_leaves_the_earlier_file_and_no_other(earlier):
    def limit_file_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (500_000, 500_000))

    done = convert(earlier.parent, v4.new_markdown_cell("text"), preexec_fn=limit_file_size)
    assert done.returncode and "File too large" in done.stderr and earlier.read_text() == "earlier"
    assert sorted(path.name for path in earlier.parent.iterdir()) == ["my.html", "my.ipynb"]


def test_the_file_goes_where_nbconverts_options_say(tmp_path):
    convert(tmp_path, v4.new_markdown_cell("text"), "--output-dir=site/new", "--output=other", check=True)
    assert [path.relative_to(tmp_path).as_posix() for path in tmp_path.rglob("*.html")] == ["site/new/other.html"]


@pytest.mark.parametrize("name", ["model.h5", "preds.csv.bz2", "preds.7z", "preds.csv", "weights.v2", "preds.001"])
def test_a_report_does_not_overwrite_another_kind_of_file(tmp_path, name):
    (path := tmp_path / name).write_text("precious")
    with pytest.raises(cl.InputError, match=r"path: .*\.html"):
        cl.report(cl.evaluate([0, 1], predicted=[0, 1]), path)
    assert path.read_text() == "precious"


@pytest.mark.parametrize("name", ["report.v2", "model-1.5"])
def test_a_name_that_ends_in_a_version_can_be_written_and_written_again(tmp_path, name):
    for title in ("First run", "Second run"):
        path = cl.report(cl.evaluate([0, 1], predicted=[0, 1]), tmp_path / name, title=title)
        assert title in path.read_text("utf-8")
