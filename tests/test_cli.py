import ast
import errno
import io
import json
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

import cutline as cl
from cutline.cli import main
from cutline.cli.wording import PHRASES, in_flags

FRAUD = "y,s\nfraud,.9\nok,.2\nfraud,.4\nok,.6\nok,.1\n"
PETS = "y,p,cat,dog,p_fox\ncat,cat,.8,.1,.1\ndog,cat,.5,.4,.1\nfox,fox,.1,.2,.7\ndog,dog,.2,.7,.1\n"
SHOPS = "y,s,amount,shop\nfraud,.9,10,A\nok,.2,20,A\nfraud,.4,300,B\nok,.6,40,B\nok,.1,50,B\n"
TAGS = "sea,dog,p_sea,p_dog,said_sea,said_dog\n1,0,.9,.2,1,0\n1,1,.4,.3,0,1\n0,0,.1,.1,0,1\n0,1,.2,.8,0,1\n"
HOUSES = "y,p\n100,110\n200,170\n300,300\n"
ON_TAGS = "a.csv --actual sea --actual dog --score p_sea --score p_dog"
ON_PETS = "--score cat --score dog --score fox=p_fox"
MARGINS = "y,s\n1,7\n0,-2\n"
ON_FRAUD = "a.csv --actual y --score s --positive fraud"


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
    monkeypatch.setattr("cutline.inputs.large.LARGE", 1)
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
    monkeypatch.setattr("cutline.inputs.large.LARGE", 1)
    large = run("metrics a.csv --actual y --predicted p", content)
    assert (*large[:2], [line for line in large[2] if not line.startswith("cutline:")]) == (status, out, err)


def test_a_file_in_another_encoding_is_told_the_flag_that_then_reads_it(run):
    Path("b.csv").write_bytes(FRAUD.replace("ok", "légal").encode("cp1252"))
    line = f"metrics {ON_FRAUD.replace('a.csv', 'b.csv')}"
    assert run(line)[2][0].endswith("or name its encoding, such as --encoding cp1252.")
    assert "légal" in run(f"{line} --encoding cp1252")[1]


def test_output_survives_a_pipe_that_lacks_its_letters(run, monkeypatch):
    monkeypatch.setattr(sys, "stdout", pipe := io.TextIOWrapper(io.BytesIO(), "cp1252"))
    assert run(f"metrics {ON_FRAUD}", FRAUD.replace("ok", "猫"))[0] == 0
    assert rb"\u732b" in pipe.buffer.getvalue()


def test_a_report_holds_its_title_notes_and_only_the_named_columns(run):
    content = "y,s,Shop,card\nfraud,.9,Lisbon,secret-1\nok,.2,Porto,secret-2\n"
    line = f"report {ON_FRAUD} -o r.html --title March --notes '**new**' --column shop --metric mcc"
    assert run(line, content) == (0, "r.html\n", [])
    html = Path("r.html").read_text(encoding="utf-8")
    assert all(words in html for words in ["March", "<strong>new</strong>", "Lisbon"]) and "secret-1" not in html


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
        ("--at-least recall=0.5 --group shop", 0, "This group misses it: 'B'."),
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


def test_a_report_opens_with_the_verdict_at_the_best_threshold(run):
    assert run(f"report {ON_FRAUD} --at-least precision=0.9 --group shop --threshold best", SHOPS)[0] == 0
    html = Path("report.html").read_text(encoding="utf-8")
    assert all(
        words in html for words in ["The goal is met.", "At a threshold of 0.9,", "B cannot be judged, as precision"]
    )


def test_logits_are_squashed(measure):
    assert measure("--score s --logits", "y,s\n1,0.1\n0,-2\n1,-0.1\n")["recall"] == 0.5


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
        ("metrics a.csv --actual y --score cat --score dog --score p_fox", PETS, "--score CLASS=COLUMN"),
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
        ("metrics a.csv --actual sea --predicted said_sea --predicted said_dog", TAGS, "Repeat that too"),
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


@pytest.mark.parametrize("value", ["positive='x'", "it's labels=", 'say "hi" to labels', "a\nscore: b", "\\"])
def test_users_values_are_never_reworded(value):
    message = f"labels: the model's class {value!r} is odd. Pass positive={value!r}."
    assert in_flags(message) == f"--label: the model's class {value!r} is odd. Pass --positive {shlex.quote(value)}."


def test_every_reworded_phrase_is_still_one_that_the_library_says():
    files = (file for file in Path(cl.__file__).parent.rglob("*.py") if file.name != "wording.py")
    nodes = (node for file in files for node in ast.walk(ast.parse(file.read_text("utf-8"))))
    said = "\n".join(str(node.value) for node in nodes if isinstance(node, ast.Constant))
    assert [phrase for phrase in PHRASES if phrase not in said] == []


def test_version_and_help_succeed(run):
    assert run("--version") == (0, f"cutline {cl.__version__}\n", [])
    status, out, _ = run("metrics --help")
    assert status == 0 and "Examples:" in out


@pytest.mark.parametrize("fault", [MemoryError("full"), BrokenPipeError(errno.EPIPE, "closed")])
def test_a_crash_is_not_taken_for_a_missed_goal(run, monkeypatch, fault):
    def crash(*arguments):
        raise fault

    with monkeypatch.context() as patch:
        patch.setattr(cl.Evaluation, "check", crash)
        for stream in ("stdout", "stderr"):  # On a closed pipe, Click replaces them.
            patch.setattr(sys, stream, getattr(sys, stream))
        status, _, err = run(f"check {ON_FRAUD} --at-least recall=0.1")
    assert status == 2 and err[-1:] == ["MemoryError: full"] * isinstance(fault, MemoryError)


def test_a_threshold_in_per_cent_and_an_id_as_the_group_are_warned_of(run):
    rows = "y,s,id\n" + "".join(f"{row % 2},{10 + row}%,{row}\n" for row in range(30))
    _, _, (outside, ids) = run("check a.csv --actual y --score s --threshold 30 --group id --at-most fpr=0.1", rows)
    assert "30 lies outside the scores, which run from 0.1 to 0.39" in outside and "30 groups" in ids


def test_a_report_never_replaces_a_file_of_another_kind(run):
    Path("book.xlsx").write_text("kept")
    status, _, (message,) = run(f"report {ON_FRAUD} -o book.xlsx")
    assert status == 2 and "'book.html'" in message and Path("book.xlsx").read_text() == "kept"
