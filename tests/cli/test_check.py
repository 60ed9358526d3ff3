"""The verdicts and exit statuses of `cutline check`."""

import errno
import sys
from pathlib import Path

import pytest

from .samples import FRAUD, MARGINS, ON_FRAUD, PETS, SHOPS


@pytest.mark.parametrize(
    ("options", "status", "words"),
    [
        ("--at-least recall=0.5", 0, "The goal is met at threshold 0.5."),
        ("--at-least recall=0.8", 1, "missed: recall is 0.5, and must be at least 0.8."),
        ("--at-least recall=0.8 --threshold 0.3", 0, "met: recall is 1,"),
        ("--at-least recall=0.8 --threshold 0.3 --confidence 0.95", 1, "(its bound is 0.425)"),  # 2 / (2 + 1.645²)
        ("--at-least recall=0.5 --at-most flagged=0.3", 1, "missed: flagged is 0.4,"),
        ("--at-least precision=0 --threshold 1", 1, "precision is undefined"),
        ("--at-most cost=300 --cost fp=1 --cost fn=amount", 1, "cost is 301,"),
        ("--at-least recall=0.5 --group shop", 0, "The group 'B' (recall 0; 3 rows) misses the goal."),
    ],
)
def test_check_prints_the_verdict_and_exits_by_it(run, options, status, words):
    found, out, err = run(f"check {ON_FRAUD} {options}", SHOPS)
    assert (found, err) == (status, []) and words in out


@pytest.mark.parametrize(
    ("options", "status"),
    [
        ("--max-drop recall=0.01", 1),  # At its own best threshold, each file has a recall of 1.
        ("--max-drop recall=0.5", 0),
        ("--max-drop recall=0.01 --threshold 0.3", 0),
        ("--max-drop recall=0.01 --threshold 0.3 --at-least precision=0.9", 1),
        ("--max-drop recall=0.01 --at-least precision=0.5", 1),
        ("--max-drop cost=19 --cost fn=20", 1),
    ],
)
def test_check_holds_both_files_at_one_threshold(run, options, status):
    Path("old.csv").write_text(FRAUD.replace(".4", ".7"), encoding="utf-8")
    found, out, err = run(f"check {ON_FRAUD} --baseline old.csv {options}")
    assert (found, err) == (status, []) and "behind 'old.csv'" in out


def test_check_answers_every_row_of_several_classes_in_both_files(run):
    Path("old.csv").write_text(PETS.replace(".5,.4", ".4,.5"), encoding="utf-8")
    line = "check a.csv --actual y --score cat --score dog --score fox=p_fox --at-least answer_precision=0.7"
    status, out, _ = run(f"{line} --baseline old.csv --max-drop answer_precision=0.1", PETS)
    assert status == 1 and "answer_precision is 0.75, and must be at least 0.9." in out


def test_an_area_is_checked_without_a_threshold_whatever_the_scores(run):
    line = "check a.csv --actual y --score s --at-least roc_auc=1 --baseline a.csv --max-drop roc_auc=0"
    assert run(line, MARGINS)[0] == 0


@pytest.mark.parametrize("fault", [MemoryError("full"), BrokenPipeError(errno.EPIPE, "closed")])
def test_a_crash_is_not_taken_for_a_missed_goal(run, monkeypatch, fault):
    def crash(*arguments):
        raise fault

    with monkeypatch.context() as patch:
        patch.setattr("cutline.cli.commands.verdict_on", crash)
        for stream in ("stdout", "stderr"):  # On a closed pipe, Click replaces them.
            patch.setattr(sys, stream, getattr(sys, stream))
        status, _, err = run(f"check {ON_FRAUD} --at-least recall=0.1")
    assert status == 2 and err[-1:] == ["MemoryError: full"] * isinstance(fault, MemoryError)


def test_a_drop_in_cost_needs_costs_and_files_of_one_size(run, tmp_path):
    (tmp_path / "old.csv").write_text("y,p\n" + "1,0.9\n1,0.2\n0,0.1\n" * 2)
    line, new = "check a.csv --actual y --score p --baseline old.csv --max-drop cost=0", "y,p\n1,0.9\n1,0.2\n0,0.1\n"
    assert run(line, new) == (2, "", ["error: --max-drop: cost needs costs, such as --cost fp=1 --cost fn=20."])
    status, out, _ = run(f"{line} --cost fn=1", new)
    assert status == 0
    assert "'a.csv' has 3 rows where 'old.csv' has 6. Limit cost_per_row instead." in out
