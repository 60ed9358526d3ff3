"""The command, run in this process."""

import json
import shlex
from pathlib import Path

import pytest

from cutline.cli import main

from .samples import FRAUD


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """Run a command line beside a.csv, and return its status, output and lines of errors."""
    monkeypatch.chdir(tmp_path)

    def command(line, content=FRAUD):
        Path("a.csv").write_text(content, encoding="utf-8")
        status = main(shlex.split(line))
        out, err = capsys.readouterr()
        return status, out, err.splitlines()

    return command


@pytest.fixture
def measure(run):
    def command(options, content):
        status, out, err = run(f"metrics a.csv --actual y --json {options}", content)
        assert (status, err) == (0, [])
        return json.loads(out, parse_constant=pytest.fail)

    return command
