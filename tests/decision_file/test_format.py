"""What a decision file holds, how it is written, and which files are refused."""

import json
import math
from pathlib import Path

import pytest

import cutline as cl

GOAL = cl.Goal(
    at_least={"recall": 0.5},
    at_most={"flagged": 0.9},
    costs={"fp": 1.5, ("fraud", cl.NO_ANSWER): 2},
    beta=2,
    confidence=0.9,
    max_gap={"recall": 0.5},
    each="group",
)


@pytest.fixture(scope="module")
def ev():
    actual, score = ["fraud", "ok"] * 2, [0.9, 0.1, 0.7, 0.2]
    return cl.evaluate(actual, score, positive="fraud", group=list("aabb"), threshold=0.1 + 0.2, goal=GOAL)


@pytest.fixture
def path(ev, tmp_path):
    return ev.save_decision(tmp_path / "decision.json")


def test_the_threshold_goal_and_metrics_come_back_exactly(ev, path):
    decision = cl.load_decision(path)
    assert (decision.threshold, decision.goal) == (0.30000000000000004, GOAL)
    assert decision.metrics.equals(ev.metrics()) and decision.metrics["lr_positive"] == math.inf
    assert json.loads(path.read_text("utf-8"), parse_constant=pytest.fail)["version"] == 1
    assert math.isnan(cl.load_decision(ev.at(1).save_decision(path)).metrics["precision"])


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"version": 1', '"version": 2', "has version 2 of the format.*upgrade"),
        ('"version": 1', '"version": "1"', 'version is "1", but must be a whole number'),
        ('"cutline decision"', '"other"', "is not a decision file"),
        ("0.30000000000000004", '"0.3"', 'threshold.value is "0.3", but must be a finite number'),
        ("0.30000000000000004", "NaN", "threshold.value is NaN, but must be a finite number"),
        ("0.30000000000000004", "true", "threshold.value is true"),
        ("0.30000000000000004", "0,3", "not valid JSON at line 12"),
        ("0.30000000000000004", '0.3, "value": 0.4', "'value' is in one object twice"),
        ('"single", "value"', '"zone", "low": 0.5, "high"', "threshold.low is 0.5, but must be no higher"),
        ('"single"', '"per_label"', "threshold.kind is .* in a binary task"),
        ('"positive": "fraud"', '"positive": "spam"', "positive is \"spam\", but must be one of the classes 'fraud'"),
        ('["fraud", "ok"]', '["fraud", "fraud"]', "'fraud' is in classes twice"),
        ('["fraud", "ok"]', '["fraud"]', "must be two classes"),
        ('"at_most"', '"at_mots"', "unknown field goal.at_mots. Did you mean 'at_most'"),
        ('"flagged": 0.9', '"flagged": 90', "goal.at_most: flagged runs from 0 to 1"),
        ('"flagged": 0.9', '"flaged": 0.9', "goal.at_most: there is no metric 'flaged'"),
        ('"actual": "fraud"', '"actual": "spam"', r"goal.costs\[1\].actual is \"spam\""),
        ('"score_scale": "probabilities",', "", "score_scale is missing"),
        ("0.30000000000000004", "35", "threshold.value is 35, but must be from 0 to 1"),
        ('"single", "value"', '"zone", "low": -2, "high"', "threshold.low is -2, but must be from 0 to 1"),
        ('"needs": []', '"needs": ["weights"]', r"needs\[0\] is .* one of 'weight', 'cluster'"),
        ('"prevalence": null', '"prevalence": 2', "prevalence is 2, but must be null, or a share"),
        ('"date": "', '"date": "the ', "source.date is .* a date"),
    ],
)
def test_a_wrong_edit_is_refused_with_its_place(path, old, new, message):
    text = path.read_text("utf-8")
    assert old in text
    path.write_text(text.replace(old, new, 1), "utf-8")
    with pytest.raises(cl.InputError, match=f"^path: .*{message}"):
        cl.load_decision(path)


def test_a_file_that_is_cut_short_or_is_not_text_is_refused(path):
    whole = path.read_bytes()
    for content in [*(whole[:end] for end in range(0, len(whole) - 2, 37)), b"\x80\x81\xff", b"[]", b"[" * 100_000]:
        path.write_bytes(content)
        with pytest.raises(cl.InputError, match="not a decision file"):
            cl.load_decision(path)


@pytest.mark.filterwarnings("ignore:The decision’s .* edited")
def test_no_value_in_any_field_causes_another_error_than_a_refusal(path):
    document, refused = json.loads(path.read_text("utf-8")), 0
    for holder in (document, document["threshold"], document["goal"], document["source"], *document["goal"]["costs"]):
        for key, kept in list(holder.items()):
            for value in (None, "x", -1, [[]], {"x": {}}):
                holder[key] = value
                path.write_text(json.dumps(document), "utf-8")
                try:
                    cl.load_decision(path)
                except cl.InputError:
                    refused += 1
            holder[key] = kept
    assert refused > 100


def test_reformatting_a_new_limit_a_byte_order_mark_and_later_notes_lose_nothing(ev, path):
    document = json.loads(path.read_text("utf-8"))
    document["source"]["later"] = 1
    document["goal"] |= {"at_least": {"recall": 0.6}, "beta": 2, "costs": document["goal"]["costs"][::-1]}
    path.write_text(json.dumps(document, sort_keys=True), "utf-8-sig")
    assert cl.load_decision(path).metrics.sort_index().equals(ev.metrics().sort_index())
    assert cl.load_decision(ev.save_decision(path)).goal == GOAL


@pytest.mark.parametrize(
    ("old", "new", "message", "gone", "kept"),
    [
        ("0.30000000000000004", "1", "threshold was edited", {"recall", "cost"}, {"roc_auc"}),
        ('"cost": 1.5', '"cost": 3', "costs or beta were edited", {"cost", "fbeta"}, {"recall", "roc_auc"}),
    ],
)
def test_an_edit_is_noticed_and_drops_the_metrics_that_it_outdates(path, old, new, message, gone, kept):
    path.write_text(path.read_text("utf-8").replace(old, new), "utf-8")
    with pytest.warns(cl.CutlineWarning, match=message):
        names = set(cl.load_decision(path).metrics.index)
    assert names & (gone | kept) == kept


def test_a_threshold_that_could_not_be_read_again_is_not_saved(ev, path):
    with pytest.raises(cl.InputError, match="threshold: it is 35, but is compared with scores that run from 0 to 1"):
        ev.at(35).save_decision(path)


def test_a_failed_write_leaves_the_earlier_file(ev, path, monkeypatch):
    def write_half(self, content):
        with self.open("wb") as file:
            file.write(content[:50])
        raise OSError(28, "No space left on device")

    before = path.read_bytes()
    monkeypatch.setattr(Path, "write_bytes", write_half)
    with pytest.raises(cl.InputError, match=r"cannot write .*No space left"):
        ev.at(0.8).save_decision(path)
    assert path.read_bytes() == before and list(path.parent.iterdir()) == [path]


def test_no_other_file_is_replaced(ev, tmp_path):
    (data := tmp_path / "scores.csv").write_text("y,p\n", "utf-8")
    (model := tmp_path / "model.json").write_text('{"learner": {}}', "utf-8")
    for target, message in [
        (data, "already exists"),
        (model, "already exists"),
        (tmp_path, "is a folder"),
        (tmp_path / "a/b.json", "no folder"),
    ]:
        with pytest.raises(cl.InputError, match=message):
            ev.save_decision(target)
    assert data.read_text("utf-8") == "y,p\n"


def test_a_damaged_decision_file_is_replaced(ev, path):
    whole = path.read_bytes()
    for end in (0, 9, 200):
        path.write_bytes(whole[:end])
        assert ev.save_decision(path).read_bytes() == whole
