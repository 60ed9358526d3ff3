"""What other tools write to files, and the flags that read it."""

import json
import re
import shlex

import pandas as pd
import pytest


def table(**columns):
    return pd.DataFrame(columns).to_csv(index=False)


TOKENS = table(y=[[1, 0, -100], [0, 2]], p=[[0, 0, 1], [0, 2]], site=["a", "b"])
ANSWERS = table(y=list("aabb"), p=["a", "a", "b", "I cannot tell."])
RECORDS = [{"label": label, "score": score} for label, score in [("ok", 0.9), ("bad", 0.6), ("bad", 0.8)]]


@pytest.mark.parametrize(
    ("options", "content", "metric", "value"),
    [
        ("--predicted p --ignore -100", table(y=[-100, 0, 1, 2], p=[0, 0, 1, 2]), "accuracy", 1),
        ("--score p --ignore skip --ignore 9", table(y=["skip", 0, 1, 9], p=[None, 0.2, 0.7, 0.1]), "roc_auc", 1),
        ("--predicted p --ignore -1 --task regression", table(y=[-1, 0.5, 2], p=[9, 1, 2]), "mae", 0.25),
        ("--predicted p --flatten --ignore -100 --group site", TOKENS, "accuracy", 0.75),
        ("--predicted p --flatten --ignore -100 --cost 1,0=8", TOKENS, "cost", 8),
        ("--score p --flatten --positive b", table(y=[["a", "b"], ["b"]], p=[[0.1, 0.9], [0.3]]), "recall", 0.5),
        ("--predicted p --unknown no_answer", ANSWERS, "f1_macro", 5 / 6),
        ("--predicted p --unknown no_answer --cost no-answer=3", ANSWERS, "cost", 3),
        ("--score p", table(y=[0, 1, 1], p=["[0.99 0.01]", "[0.2 0.8]", "[0.6, 0.4]"]), "recall", 0.5),
        ("--score p --positive bad", table(y=["ok", "ok", "bad"], p=RECORDS), "precision", 0.5),
        ("--predicted p --positive bad", table(y=["ok", "ok", "bad"], p=RECORDS), "roc_auc", 1),
        ("--score p_b --score p_a", table(y=["a", "b"], p_a=[0.9, 0.2], p_b=[0.1, 0.8]), "accuracy", 1),
        (
            "--score p --task multilabel --threshold 1=0.7 --threshold 0=0.5",
            table(y=[[0, 1], [0], []], p=[[0.9, 0.8], [0.7, 0.6], [0.1, 0.1]]),
            "exact_match",
            1,
        ),
    ],
)
def test_a_tools_output_is_read(measure, options, content, metric, value):
    assert measure(options, content)[metric] == pytest.approx(value)


ONE_HOT = [[0.8, 0.1, 0.1], [0.1, 0.8, 0.1], [0.1, 0.1, 0.8]]


@pytest.mark.parametrize(
    ("options", "content", "words"),
    [
        ("--predicted p", table(y=[-100, 0, 1, 2], p=[0, 0, 1, 2]), "pass --ignore -100."),
        ("--predicted p", ANSWERS, "pass --unknown no_answer."),
        ("--predicted p", table(y=[["a", "b"], ["a"]], p=[["b", "a"], ["a"]]), "pass --task multilabel;"),
        ("--predicted p", table(y=["yes", "no"], p=["yes", "no."]), "Spell them alike. "),
        ("--predicted p", table(y=list("abc"), p=list("xyz")), "map one coding to the other. "),
        ("--predicted p", table(y=[1, 2, 3], p=[0, 1, 2]), "add 1 to the --predicted column."),
        ("--predicted p", table(y=[-1, 1] * 2, p=[0, 1] * 2), "recode the --predicted column as {0: -1, 1: 1}."),
        ("--score p", table(y=[1, 2], p=ONE_HOT[:2]), "pass --label 1 --label 2 --label 3;"),
        ("--score p", table(y=["a", "c d", "b"] * 20, p=ONE_HOT * 20), "pass --label a --label 'c d' --label b."),
        ("--score p --label b --label a --label c", table(y=list("abc") * 20, p=ONE_HOT * 20), "List the --label"),
        ("--score p --logits", table(y=[1, 1, 0, 0], p=[40, 45, 38, 39]), "With --logits, the"),
        ("--score p", table(y=[1, 1, 0, 0] * 50, p=[0.99, 0.8, 0.9, 0.7] * 50), "as --predicted, with --positive."),
    ],
)
def test_a_warning_names_flags_and_no_python(run, options, content, words):
    status, _, err = run(f"metrics a.csv --actual y {options}", content)
    assert status == 0 and words in err[0]
    assert not re.search(r"[a-z]=|\w\(|True", " ".join(err).replace("CLASS=COLUMN", ""))


def test_the_flag_that_a_warning_about_sequences_names_reads_them(run, tmp_path):
    (tmp_path / "a.jsonl").write_text(json.dumps({"y": ["B-PER", "O", "O"], "p": ["O", "O", "B-PER"]}))
    line = "metrics a.jsonl --actual y --predicted p --json"
    flag = re.search(r"pass (--\w+)\.", run(line)[2][0])[1]
    assert json.loads(run(f"{line} {shlex.quote(flag)}")[1])["accuracy"] == pytest.approx(1 / 3)
