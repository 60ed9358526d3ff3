"""What `cutline metrics` reads and prints."""

import io
import json
import subprocess
import sys
from pathlib import Path

import pytest

from .samples import FRAUD, HOUSES, ON_FRAUD, ON_PETS, ON_TAGS, PETS, SHOPS, TAGS


def test_the_installed_command_reads_standard_input():
    line = [Path(sys.executable).with_name("cutline"), "metrics", "-", *ON_FRAUD.split()[1:], "--json"]
    done = subprocess.run(line, input=FRAUD, capture_output=True, text=True, check=True)
    assert json.loads(done.stdout)["roc_auc"] == pytest.approx(5 / 6)


def test_text_holds_the_name_threshold_matrix_and_metrics(run):
    status, out, _ = run(f"metrics {ON_FRAUD} --threshold 0.3 --name v1.2")
    lines = [" ".join(line.split()) for line in out.splitlines()]
    assert status == 0
    assert {"v1.2", "threshold 0.3", "fraud 2 0", "ok 1 2", "precision 0.6667", "roc_auc 0.8333"} <= set(lines)


def test_json_has_null_for_what_is_undefined_or_infinite(measure):
    assert measure("--score s --positive fraud --threshold 0.95", FRAUD)["precision"] is None
    assert measure("--score s --positive fraud --threshold 0.8", FRAUD)["lr_positive"] is None


def test_published_figures_come_out(measure, shared):
    content = (shared / "two_class_example.csv").read_text().replace("truth", "y", 1)
    assert measure("--score Class1 --positive Class1 --weight weight", content)["f1"] == pytest.approx(0.84685494)


@pytest.mark.parametrize("options", ["--score fox=p_fox --score DOG --score cat", "--predicted p"])
def test_several_classes_come_from_scores_or_labels(measure, options):
    assert measure(options, PETS)["accuracy"] == 0.75


@pytest.mark.parametrize(
    ("labels", "options"),
    [
        (("1", "0"), ""),
        (("0", "1"), "--positive 0"),
        (("FALSE", "TRUE"), "--positive FALSE"),
        (("true", "other"), "--positive true"),
        (("007", "7"), "--positive 007"),
        (("1", "0"), "--label 0 --label 1"),
        (("0", "1"), "--label 0=bad --label 1=good --positive bad"),
        (("<=50K", ">50K"), "--label '<=50K=low' --label '>50K' --positive low"),
        (("<=50K", ">50K"), "--label '<=50K' --label '>50K' --positive '<=50K'"),
    ],
)
def test_a_class_is_named_as_the_file_spells_it(measure, labels, options):
    values = measure(f"--score s {options}", FRAUD.replace("fraud", labels[0]).replace("ok", labels[1]))
    assert values["roc_auc"] == pytest.approx(5 / 6)


def test_one_score_column_may_name_its_class_and_both_may_hold_an_equals_sign(measure):
    content = FRAUD.replace("fraud", "<=50K").replace("y,s", "y,p=1")
    assert measure("--score '<=50K=p=1'", content)["roc_auc"] == pytest.approx(5 / 6)


def test_score_columns_find_their_classes_under_a_header_in_capitals(measure):
    assert (
        measure("--score cat --score dog --score fox=p_fox", PETS.replace("cat,dog,p", "CAT,DOG,P"))["accuracy"] == 0.75
    )


@pytest.mark.parametrize(
    ("options", "content", "expected"),
    [
        ("--score s --positive fraud --threshold 0.3:0.7", FRAUD, {"coverage": 3 / 5, "precision": 1, "recall": 0.5}),
        ("--score s --positive fraud --threshold 0.3:0.7 --cost no-answer=amount", SHOPS, {"cost": 340}),
        ("--score s --positive fraud --threshold 0.3:0.7 --cost ok,no-answer=5 --cost no-answer=2", FRAUD, {"cost": 7}),
        (f"{ON_PETS} --threshold 0.6 --cost dog,no-answer=3", PETS, {"coverage": 0.75, "cost": 3}),
        (f"{ON_PETS} --threshold best --at-least answer_precision=1", PETS, {"threshold": 0.7, "coverage": 0.75}),
        ("--predicted p --hierarchy /", "y,p\na/x,a/y\na/y,a/y\nb,a/x\n", {"hierarchical_recall": 3 / 5}),
        ("--predicted p --task regression --threshold 10", HOUSES, {"mae": 40 / 3, "within_tolerance": 2 / 3}),
        ("--predicted p", "y,p\n1.5,2.5\n2.5,1.5\n", {"rmse": 1, "threshold": 1}),
    ],
)
def test_zones_no_answer_hierarchies_and_regression_are_measured(measure, options, content, expected):
    values = measure(options, content)
    assert {name: values[name] for name in expected} == pytest.approx(expected)


@pytest.mark.parametrize(
    ("line", "hamming_loss"),
    [
        (ON_TAGS, 2 / 8),
        (f"{ON_TAGS} --threshold dog=0.3 --threshold sea=0.5", 1 / 8),
        (f"{ON_TAGS} --threshold best", 0),
        (
            "a.csv --actual a=b=sea --actual dog --score dog=p_dog --score a=b=p_sea "
            "--threshold a=b=.4 --threshold dog=.3",
            0,
        ),
        ("a.csv --actual sea --actual dog --predicted dog=said_dog --predicted sea=said_sea", 2 / 8),
        ("a.csv --actual SEA --actual dog --predicted said_sea --predicted said_dog", 2 / 8),
    ],
)
def test_several_labels_come_from_repeated_columns(run, line, hamming_loss):
    status, out, err = run(f"metrics {line} --json", TAGS)
    assert (status, err, json.loads(out)["hamming_loss"]) == (0, [], hamming_loss)


def test_several_labels_come_from_a_column_of_lists(run):
    Path("a.jsonl").write_text('{"y": ["sea"], "sea": 0.9, "dog": 0.6}\n{"y": ["sea", "dog"], "sea": 0.8, "dog": 0.7}')
    _, out, err = run("metrics a.jsonl --actual y --score dog --score sea --json")
    assert (err, json.loads(out)["exact_match"]) == ([], 0.5)


@pytest.mark.parametrize(
    ("options", "content", "metric", "line"),
    [
        (f"{ON_FRAUD} --threshold 0.3:0.7", FRAUD, "coverage", "threshold 0.3:0.7"),
        (f"{ON_TAGS} --threshold sea=0.4 --threshold dog=0.5", TAGS, "f1_macro", "threshold sea=0.4 dog=0.5"),
        ("a.csv --actual y --predicted p --task regression --threshold 10", HOUSES, "within_tolerance", "mae 13.3333"),
    ],
)
def test_every_command_serves_every_task(run, options, content, metric, line):
    assert line in [" ".join(one.split()) for one in run(f"metrics {options}", content)[1].splitlines()]
    assert run(f"check {options} --at-least {metric}=0.5 --baseline a.csv --max-drop {metric}=0", content)[0] == 0
    assert run(f"check {options} --at-least {metric}=0.9", content)[0] == 1
    assert run(f"report {options}", content) == (0, "report.html\n", [])


@pytest.mark.parametrize(
    ("options", "content"),
    [
        (f"{ON_FRAUD} --threshold 0.3:0.7 --cost no-answer=2", FRAUD),
        (ON_TAGS, TAGS),
        ("a.csv --actual y --predicted p --task regression", HOUSES),
        ("a.csv --actual y --predicted p", "y,p\n1.5,2.5\n2.5,1.5\n"),
        ("a.csv --actual y --predicted p --hierarchy /", "y,p\na/x,a/y\na/y,a/y\nb,a/x\n"),
    ],
)
def test_a_large_file_of_any_task_gives_what_a_small_one_does(run, monkeypatch, options, content):
    small = json.loads(run(f"metrics {options} --json", content)[1])
    monkeypatch.setattr("cutline.lazy.large_files.LARGE", 1)
    status, out, err = run(f"metrics {options} --json", content)
    assert status == 0, err
    assert json.loads(out) == pytest.approx(small)


@pytest.mark.parametrize(
    "content",
    [
        "y,p\na,b\n,\n\nb,b\n , \n",
        'y , P\r\n a , "b"\r\nb\xa0,b\r\n',
        "\ufeffy,p\nTRUE,1\nfalse,1\n",
        "Title\ny,p\na,b\nb,b\n",
        "\ny,p\na,b\nb,b\n",
        ",\ny,p\na,b\nb,b\n",
        "y,p\na,b\ny,p\nb,b\n",
        "y,p\na,b\nb\nb,b\n",
        "y,p\na,b\nb,b,c\nb,b\n",
    ],
)
def test_a_large_file_as_people_save_it_gives_a_small_ones_answer_or_message(run, monkeypatch, content):
    status, out, err = run("metrics a.csv --actual y --predicted p", content)
    monkeypatch.setattr("cutline.lazy.large_files.LARGE", 1)
    large = run("metrics a.csv --actual y --predicted p", content)
    assert (*large[:2], [line for line in large[2] if not line.startswith("cutline:")]) == (status, out, err)


def test_output_survives_a_pipe_that_lacks_its_letters(run, monkeypatch):
    monkeypatch.setattr(sys, "stdout", pipe := io.TextIOWrapper(io.BytesIO(), "cp1252"))
    assert run(f"metrics {ON_FRAUD}", FRAUD.replace("ok", "猫"))[0] == 0
    assert rb"\u732b" in pipe.buffer.getvalue()


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ("--cost fp=1 --cost fn=amount", {"threshold": 0.4, "cost": 1}),
        ("--cost ok,fraud=400 --cost fn=amount", {"threshold": 0.9, "cost": 300}),
        ("--at-least precision=0.9", {"threshold": 0.9, "recall": 0.5}),
        ("--beta 0.5", {"threshold": 0.9, "fbeta": 5 / 6}),
    ],
)
def test_the_best_threshold_follows_the_goal(measure, options, expected):
    values = measure(f"--score s --positive fraud --threshold best {options}", SHOPS)
    assert {name: values[name] for name in expected} == pytest.approx(expected)


def test_a_goal_out_of_reach_gives_the_nearest_miss_and_says_so(run):
    status, out, err = run(f"metrics {ON_FRAUD} --threshold best --at-least recall=1 --at-least precision=0.7")
    assert status == 0 and "threshold 0.4, picked on these rows" in out and "The goal is not met" in out
    assert len(err) == 1 and err[0].startswith("warning: No threshold meets the goal.")


@pytest.mark.parametrize(("dog", "cat"), [("dog", "cat"), ("a,b", "<=5,0"), ("1", "2")])
def test_a_pair_of_classes_is_priced_as_the_file_spells_them(measure, dog, cat):
    content = PETS.replace("dog", f'"{dog}"').replace("cat", f'"{cat}"').replace("fox", "3")
    assert measure(f"--predicted p --cost '{dog},{cat}=7' --cost '{cat},{dog}=100'", content)["cost"] == 7


@pytest.mark.parametrize("kind", ["group", "fold"])
def test_groups_and_folds_are_listed_as_text_and_as_json(run, measure, kind):
    out = run(f"metrics {ON_FRAUD} --{kind} shop", SHOPS)[1]
    assert "B 3 0.0000 0.0000 0.0000 0.3333" in [" ".join(line.split()) for line in out.splitlines()]
    parts = measure(f"--score s --positive fraud --{kind} shop", SHOPS)[f"{kind}s"]
    assert {name: values["recall"] for name, values in parts.items()} == {"A": 1, "B": 0}


def test_logits_become_probabilities(measure):
    assert measure("--score s --logits", "y,s\n1,0.1\n0,-2\n1,-0.1\n")["recall"] == 0.5


@pytest.mark.parametrize("positive", ["", "--positive b"])
def test_unknown_answers_are_priced_and_held_to_a_coverage(run, measure, positive):
    content, options = "y,guess\na,a\na,a\nb,b\nb,I cannot say\n", f"--predicted guess --unknown no_answer {positive}"
    found = measure(f"{options} --cost no-answer=2", content)
    assert (found["coverage"], found["cost"]) == (0.75, 2)
    assert "no answer" in run(f"metrics a.csv --actual y {options}", content)[1]
    assert run(f"check a.csv --actual y {options} --at-least coverage=0.8", content)[0] == 1


def test_only_a_default_of_peak_f1_is_labelled_so(run):
    _, out, err = run("metrics a.csv --actual y --score p", "y,p\n1,9\n1,4\n0,3\n")
    assert "threshold 4.0 (peak F1, picked on these rows)" in out
    assert len(err) == 1
    _, out, err = run("metrics a.csv --actual y --score p", "y,p\n1,1.00001\n1,0.4\n0,0.3\n")
    assert "threshold 0.5\n" in out
    assert not err
