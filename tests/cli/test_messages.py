"""Errors, warnings and help, in the command line's words."""

import json
import shlex
from pathlib import Path

import pytest

import cutline as cl
from cutline.cli.messages import in_flags
from cutline.errors import Message, input_error, message_of

from .samples import FRAUD, HOUSES, MARGINS, ON_FRAUD, ON_TAGS, PETS, SHOPS, TAGS


def test_a_file_in_another_encoding_is_told_the_flag_that_then_reads_it(run):
    Path("b.csv").write_bytes(FRAUD.replace("ok", "légal").encode("cp1252"))
    line = f"metrics {ON_FRAUD.replace('a.csv', 'b.csv')}"
    assert run(line)[2][0].endswith("or name its encoding, such as --encoding cp1252.")
    assert "légal" in run(f"{line} --encoding cp1252")[1]


@pytest.mark.parametrize(
    ("options", "content", "words"),
    [
        ("--positive ok", FRAUD, "ROC AUC is 0.167"),
        ("--positive fraud --missing drop", FRAUD + "ok,\n", "Left out 1 row"),
        ("", "y,s\n1,7\n0,-2\n", "the threshold is 7.0"),
    ],
)
def test_a_warning_is_one_line_beside_clean_output(run, options, content, words):
    status, out, err = run(f"metrics a.csv --actual y --score s --json {options}", content)
    assert status == 0 and "f1" in json.loads(out)
    assert len(err) == 1 and err[0].startswith("warning: ") and words in err[0]


@pytest.mark.parametrize(
    ("line", "content", "words"),
    [
        ("metrics a.csv --actual y --score s", FRAUD, "such as --positive fraud."),
        (f"metrics {ON_FRAUD}", FRAUD + "ok,\n", "line 7, column 's' is missing"),
        (f"metrics {ON_FRAUD}", FRAUD + "ok,\n", "--missing drop"),
        (f"metrics {ON_FRAUD} --label fraud", FRAUD, "with --label"),
        (f"metrics {ON_FRAUD} --threshold high", FRAUD, "'--threshold'"),
        (f"metrics {ON_FRAUD} --threshold nan", FRAUD, "--threshold: "),
        (f"metrics {ON_FRAUD} --encoding klingon", FRAUD, "--encoding: "),
        (f"metrics {ON_FRAUD} --delimiter ab", FRAUD, "--delimiter: "),
        (f"metrics {ON_FRAUD} --jsn", FRAUD, "--json"),
        ("metrics a.csv --actual y --score ok=s --positive fraud", FRAUD, "the scores are those of 'ok'"),
        ("metrics a.csv --actual y", FRAUD, "'--score' or '--predicted'"),
        ("metrics a.csv --score s", FRAUD, "'--actual'"),
        ("metrics b.csv --actual y --score s", FRAUD, "cannot read 'b.csv'"),
        ("metrics . --actual y --score s", FRAUD, "cannot read '.'"),
        ("metrics a.csv --actual y --score cat", PETS, "--predicted"),
        ("metrics a.csv --actual y --score cat --score cat", PETS, "two columns are given for one class"),
        ("metrics a.csv --actual y --score cat --score dog --score wolf=p_fox", PETS, "--score CLASS=COLUMN"),
        ("metrics a.csv --actual y --predicted p --positive cat", PETS, "Leave --positive out."),
        (
            "metrics a.csv --actual y --predicted p --threshold 0.5",
            PETS,
            "--threshold: predicted labels have no threshold",
        ),
        (f"report {ON_FRAUD} -o ./a.csv", FRAUD, "-o: './a.csv' is the input file"),
        (f"report {ON_FRAUD} -o nowhere/r.html", FRAUD, "-o: there is no folder"),
        (f"report {ON_FRAUD} -o {'r' * 300}", FRAUD, "-o: cannot write"),
        (f"report {ON_FRAUD} --column z", FRAUD, "--column: there is no column 'z'"),
        (f"report {ON_FRAUD} --metric f9", FRAUD, "--metric: there is no metric 'f9'"),
        (f"check {ON_FRAUD}", FRAUD, "Missing option '--at-least'"),
        (f"check {ON_FRAUD} --at-least recall=80", FRAUD, "--at-least: recall runs from 0 to 1"),
        (f"check {ON_FRAUD} --at-most recal=0.8", FRAUD, "--at-most: there is no metric 'recal'"),
        (f"check {ON_FRAUD} --at-least recall", FRAUD, "METRIC=NUMBER"),
        (f"check {ON_FRAUD} --at-least recall=nan", FRAUD, "--at-least: recall is nan"),
        (f"check {ON_FRAUD} --at-least f1=0.9 --at-least f1=0.1", FRAUD, "'f1' is there twice"),
        (f"check {ON_FRAUD} --at-least f1=0.5 --confidence 95", FRAUD, "For 95%, pass 0.95"),
        (f"check {ON_FRAUD} --at-least f1=0.5 --threshold best", FRAUD, "`cutline metrics --threshold best`"),
        ("check a.csv --actual y --score s --at-least f1=0.5", MARGINS, "Pass --threshold, such as the one"),
        ("check a.csv --actual y --score s --baseline a.csv --max-drop tpr=0", MARGINS, "0.5 means nothing"),
        (f"check {ON_FRAUD} --max-drop f1=0.1", FRAUD, "need each other"),
        (f"check {ON_FRAUD} --at-least f1=0.1 --baseline a.csv", FRAUD, "need each other"),
        (f"check {ON_FRAUD} --baseline b.csv --max-drop f1=0.1", FRAUD, "--baseline: cannot read 'b.csv'"),
        (f"check {ON_FRAUD} --baseline a.csv --max-drop f1=5", FRAUD, "--max-drop: f1 cannot drop by 5"),
        (f"check {ON_FRAUD} --baseline a.csv --max-drop f1=0 --confidence 0.9", FRAUD, "'--confidence' needs"),
        (f"metrics {ON_FRAUD} --cost fp=1,fn=2", FRAUD, "repeat it for more"),
        (f"metrics {ON_FRAUD} --cost miss=2", FRAUD, "--cost: got 'miss=2'"),
        (f"metrics {ON_FRAUD} --cost fp=1 --cost fp=2", FRAUD, "'fp' is there twice"),
        (f"metrics {ON_FRAUD} --cost fn=amount", FRAUD, "--cost: there is no column 'amount'"),
        (f"metrics {ON_FRAUD} --beta 0", FRAUD, "--beta: "),
        (f"metrics {ON_FRAUD} --group shop", FRAUD, "--group: there is no column 'shop'"),
        ("metrics a.csv --actual y --predicted p --cost fp=1", PETS, "--cost ACTUAL,PREDICTED=COST"),
        ("metrics a.csv --actual y --predicted p --cost cat,cow=1", PETS, "--cost: 'cow' is not a class"),
        ("metrics a.csv --actual y --predicted p --threshold best", PETS, "--threshold best: "),
        (f"metrics {ON_FRAUD} --threshold 0.6:0.2", FRAUD, "A zone is LOW:HIGH"),
        (f"metrics {ON_FRAUD} --threshold 0.2:", FRAUD, "LOW:HIGH"),
        (f"metrics {ON_FRAUD} --threshold 0.2 --threshold 0.6", FRAUD, "LABEL=NUMBER"),
        (f"metrics {ON_FRAUD} --threshold fraud=0.2", FRAUD, "--threshold: "),
        (f"metrics {ON_FRAUD} --at-least f1=0.1,recall=0.2", FRAUD, "repeat the option"),
        (f"metrics {ON_FRAUD} --task ranking", FRAUD, "'--task'"),
        (f"metrics {ON_TAGS} --threshold sea=0.2", TAGS, "--threshold: there is none for 'dog'"),
        (f"metrics {ON_TAGS} --threshold 0.2:0.6", TAGS, "--threshold: "),
        (f"metrics {ON_TAGS} --hierarchy /", TAGS, "--hierarchy: a multilabel task takes none"),
        (f"metrics {ON_TAGS} --cost no-answer=1", TAGS, "such as --cost fp=1 --cost fn=20."),
        (f"metrics {ON_TAGS} --actual sea", TAGS, "--actual: two columns are given for one class"),
        ("metrics a.csv --actual sea --actual dog --score p_sea", TAGS, "--score: "),
        ("metrics a.csv --actual sea --predicted said_sea --predicted said_dog", TAGS, "Repeat --actual too"),
        ("metrics a.csv --actual y --score p --task regression", HOUSES, "numbers as --predicted."),
        ("metrics a.csv --actual y --predicted p --task regression --threshold best", HOUSES, "--at-least within_"),
        ("metrics a.csv --actual y --score s", "y s\n1 0.9\n", "If its delimiter is not ',', pass --delimiter."),
        (f"metrics {ON_FRAUD} --cost fn=shop", SHOPS, "--cost 'shop': line 2"),
        ("metric", FRAUD, "No such command"),
    ],
)
def test_bad_input_is_one_line_in_the_command_lines_words(run, line, content, words):
    status, out, err = run(line, content)
    assert (status, out, len(err)) == (2, "", 1)
    assert words in err[0]


@pytest.mark.parametrize(
    "value", ["positive='x'", "it's labels=", 'say "hi" to labels', "a\nscore: b", "{score}", "\\"]
)
def test_users_values_are_never_reworded(value):
    error = input_error(
        "labels", f"the class {value} is odd.", Message("Pass {positive}, not {}.", value, positive=value)
    )
    assert str(error) == f"labels: the class {value} is odd. Pass positive={value!r}, not {value}."
    assert (
        in_flags(message_of(error))
        == f"--label: the class {value} is odd. Pass --positive {shlex.quote(value)}, not {value}."
    )


@pytest.mark.parametrize(
    ("message", "flags"),
    [
        (Message("{logits}", logits=True), "--logits"),
        (Message("{positive}", positive=True), "--positive True"),
        (Message("{labels}", labels=["a b", 2]), "--label 'a b' --label 2"),
        (Message("{labels}", labels=range(1, 3)), "--label 1 --label 2"),
        (Message("{labels}", labels=range(10)), "--label 0 --label 1 and so on to 9"),
        (Message("{top}", top=1), "top=1"),
    ],
)
def test_an_option_is_written_as_the_flag_that_sets_it(message, flags):
    assert in_flags(message) == flags


def test_version_and_help_succeed(run):
    assert run("--version") == (0, f"cutline {cl.__version__}\n", [])
    status, out, _ = run("metrics --help")
    assert status == 0 and "Examples:" in out


def test_a_threshold_in_per_cent_and_an_id_as_the_group_are_warned_of(run):
    rows = "y,s,id\n" + "".join(f"{row % 2},{10 + row}%,{row}\n" for row in range(30))
    _, _, (outside, ids) = run("check a.csv --actual y --score s --threshold 30 --group id --at-most fpr=0.1", rows)
    assert "30 lies outside the scores, which run from 0.1 to 0.39" in outside and "30 groups" in ids
