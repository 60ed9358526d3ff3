"""A gate must not pass in silence on rows that differ in kind from those that its decision was made on."""

import json

import duckdb
import numpy as np
import pandas as pd
import pytest
from scipy.special import expit, softmax
from sklearn.metrics import roc_auc_score

import cutline as cl
from cutline.cli import main

GOAL = cl.Goal({"recall": 0.7})


def rows(seed, size=400):
    random = np.random.default_rng(seed)
    actual = random.random(size) < 0.3
    logit = random.normal(2 * actual) - 1
    columns = {"y": actual, "z": logit, "p": expit(logit), "percent": 100 * expit(logit), "w": np.where(actual, 1, 20)}
    return pd.DataFrame(columns).assign(patient=np.arange(size) // 4, u=np.arange(size) % 2, v=np.arange(size) // 2 % 2)


THEN, NOW = rows(0), rows(1)


@pytest.fixture
def path(tmp_path):
    return tmp_path / "decision.json"


def then(score="p", data=THEN, **options):
    return cl.evaluate("y", score, data=data, **{"threshold": 0.35, "goal": GOAL} | options)


def edit(path, **fields):
    path.write_text(json.dumps(json.loads(path.read_text("utf-8")) | fields), "utf-8")


@pytest.mark.parametrize(("argument", "column"), [("weight", "w"), ("cluster", "patient")])
def test_new_rows_need_the_weights_and_clusters_that_the_decision_had(path, argument, column):
    then(**{argument: column}).save_decision(path)
    with pytest.raises(cl.InputError, match=f"made on {argument}ed rows.*as {argument}="):
        cl.evaluate("y", "p", data=NOW, decision=path)
    assert cl.evaluate("y", "p", data=NOW, decision=path, **{argument: column}).check()
    edit(path, needs=[])
    assert cl.evaluate("y", "p", data=NOW, decision=path).check()


@pytest.mark.parametrize("data", [THEN, duckdb.from_df(THEN)], ids=["in memory", "lazy"])
def test_only_the_users_own_weights_are_needed(path, data):
    for ev, needs in [(then(data=data), []), (then(data=data, weight="percent"), ["weight"])]:
        for saved in (ev, ev.at_prevalence(0.1)):
            assert json.loads(saved.save_decision(path).read_text("utf-8"))["needs"] == needs


def test_weights_that_the_decision_did_not_have_are_named_in_the_verdict(path):
    with pytest.warns(cl.CutlineWarning, match="These rows are weighted, but"):
        ev = cl.evaluate("y", "p", data=NOW, weight="w", decision=then().save_decision(path))
    assert "These rows are weighted, but" in str(ev.check())


@pytest.mark.parametrize("table", [lambda rows: rows, duckdb.from_df], ids=["in memory", "lazy"])
def test_new_rows_are_projected_to_the_decisions_prevalence(path, table):
    then(goal=cl.Goal({"precision": 0.5})).at_prevalence(0.01).save_decision(path)
    ev = cl.evaluate("y", "p", data=table(NOW), decision=path)
    fpr, recall = (NOW["p"] >= 0.35).groupby(NOW["y"]).mean()
    assert ev.metrics()["precision"] == pytest.approx(0.01 * recall / (0.01 * recall + 0.99 * fpr))
    assert not ev.check() and "tested against the decision" in repr(ev)
    with pytest.raises(cl.InputError, match="all of one class"):
        cl.evaluate("y", "p", data=table(NOW[NOW["y"]]), decision=path)
    edit(path, prevalence=None)
    verdict = cl.evaluate("y", "p", data=table(NOW), decision=path).check()
    assert verdict and "made on a projection to 1% positives" in str(verdict)


@pytest.mark.parametrize("table", [lambda rows: rows, duckdb.from_df], ids=["in memory", "lazy"])
@pytest.mark.parametrize(
    ("saved", "logits", "given", "message"),
    [
        ("p", False, "z", "made on probabilities, but these scores run from -"),
        ("p", False, "percent", "made on probabilities, but these scores run from"),
        ("z", True, "p", "made on logits, but these scores look like probabilities"),
        ("z", True, "percent", "made on logits, but these scores look like percentages"),
        ("z", False, "p", "mostly ran from -.* look like probabilities"),
        ("z", False, "percent", "mostly ran from -.* look like percentages"),
        ("percent", False, "p", "look like probabilities"),
    ],
)
def test_scores_that_are_clearly_on_another_scale_are_refused(path, table, saved, logits, given, message):
    decision = cl.load_decision(then(saved, table(THEN), logits=logits).save_decision(path))
    with pytest.raises(cl.InputError, match=f"^score: .*{message}"):
        cl.evaluate("y", given, data=table(NOW), decision=decision)
    with pytest.warns(cl.CutlineWarning, match=message):
        decision.predict(given, data=NOW)
    assert cl.evaluate("y", saved, data=table(NOW), decision=decision).check().table["value"].item() > 0


def test_probabilities_are_refused_for_the_logits_of_several_classes(path):
    logits = np.random.default_rng(0).normal(size=(90, 3)) + 3 * np.eye(3)[np.arange(90) % 3]
    cl.evaluate(np.arange(90) % 3, logits, logits=True, threshold=0.4).save_decision(path)
    with pytest.raises(cl.InputError, match="look like probabilities"):
        cl.evaluate(np.arange(90) % 3, softmax(logits, axis=1), decision=path)


@pytest.mark.parametrize(
    ("saved", "new"),
    [("percent", NOW["z"]), ("z", NOW["z"] * 100), ("p", NOW["p"] * 1.05 / NOW["p"].max()), ("z", NOW["p"][:20])],
)
def test_scores_that_may_be_on_another_scale_are_named_in_the_verdict(path, saved, new):
    with pytest.warns(cl.CutlineWarning, match="may not fit the scale"):
        ev = cl.evaluate(NOW["y"][: len(new)], new, decision=then(saved).save_decision(path))
    assert "may not fit the scale" in str(ev.check())


def test_the_file_holds_no_single_rows_value(path):
    def source(ev):
        return json.loads(ev.save_decision(path).read_text("utf-8"))["source"]

    assert source(then("z"))["typical_scores"] == np.quantile(THEN["z"], [0.1, 0.9]).round(1).tolist()
    assert source(then())["typical_scores"] is source(then("z", THEN[:49]))["typical_scores"] is None
    houses = cl.evaluate([1000.5, 2000.5, 3000.5], predicted=[1012.75, 2345.75, 9876.75])
    text = houses.save_decision(path).read_text("utf-8")
    assert not any(error in text for error in ("12.25", "345.25", "6876.25"))
    limited = houses.at(goal=cl.Goal(at_most={"max_error": 7000}))
    assert cl.load_decision(limited.save_decision(path)).metrics["max_error"] == 6876.25


def test_the_goal_of_the_search_is_saved(path):
    ev, costs = cl.evaluate("y", "p", data=THEN), {"fp": 1, "fn": 5}
    point = ev.best(goal=cl.Goal({"recall": 0.9}, costs=costs))
    for evaluation, goal in [
        (ev.at(point), cl.Goal({"recall": 0.9}, costs=costs)),
        (cl.evaluate("y", "p", data=NOW, threshold=point), cl.Goal({"recall": 0.9}, costs=costs)),
        (ev.at(point, cl.Goal(costs={"fp": 2})), cl.Goal({"recall": 0.9}, costs={"fp": 2})),
        (ev.at(point, GOAL), cl.Goal(GOAL.at_least, costs=costs)),  # The search had a margin, and the gate has none.
    ]:
        assert cl.load_decision(evaluation.save_decision(path)).goal == goal
    with pytest.warns(cl.CutlineWarning, match="lacks the limit on recall"):
        ev.at(point, cl.Goal({"precision": 0.2})).save_decision(path)


def test_a_goal_that_does_not_fit_the_rows_is_left_out_with_a_warning(path):
    point = then(group="u").best(goal=cl.Goal({"recall": 0.7}, each="group"))
    with pytest.warns(cl.CutlineWarning, match="is not saved.*no groups"):
        assert cl.load_decision(then(threshold=point, goal=None).save_decision(path)).goal is None


def test_the_limits_of_a_search_by_label_are_saved_for_each_label(path):
    actual = pd.DataFrame({"a": THEN["y"], "b": NOW["y"]})
    ev = cl.evaluate(actual, {"a": THEN["p"], "b": NOW["p"]})
    decision = cl.load_decision(ev.at(ev.best("precision", GOAL)).save_decision(path))
    assert decision.goal == cl.Goal(GOAL.at_least, each="class")
    assert not cl.evaluate(actual, {"a": THEN["p"], "b": NOW["p"] / 9}, decision=decision).check()


@pytest.mark.parametrize("options", [{"zone": True}, {"each": "group"}])
def test_any_threshold_that_was_picked_has_expected_metrics(path, options):
    ev = then(data=THEN[:60], group="u", goal=cl.Goal(costs={"fp": 4, "fn": 9, (True, cl.NO_ANSWER): 1}))
    picked = ev.at(ev.best(**options))
    expected = json.loads(picked.save_decision(path).read_text("utf-8"))["expected"]
    assert expected["cost"] == picked.stability().loc["cost", "expected"]
    assert json.loads(ev.save_decision(path).read_text("utf-8"))["expected"] is None


def test_group_columns_are_matched_by_name(path):
    thresholds = {(0, 0): 0.1, (0, 1): 0.2, (1, 0): 0.8, (1, 1): 0.9}
    decision = cl.load_decision(then(group=["u", "v"], threshold=thresholds).save_decision(path))
    flagged = NOW["p"] >= [thresholds[pair] for pair in zip(NOW["u"], NOW["v"], strict=True)]
    for order in (["u", "v"], ["v", "u"]):
        assert decision.predict("p", order, data=NOW).tolist() == flagged.tolist()
        assert cl.evaluate("y", "p", data=NOW, group=order, decision=path).matrix().tp == (flagged & NOW["y"]).sum()
    with pytest.raises(cl.InputError, match="thresholds are by 'u', 'v', but these groups are by 'u', 'y'"):
        decision.predict(NOW["p"], NOW[["u", "y"]])


def test_saving_again_keeps_the_groups_that_new_rows_lack(path):
    thresholds = {"a": 0.3, "(missing)": 0.4}
    then(group=THEN["u"].map({0: "a"}), threshold=thresholds).save_decision(path)
    assert {"group": None, "value": 0.4} in json.loads(path.read_text("utf-8"))["threshold"]["values"]
    cl.evaluate("y", "p", data=NOW, group=["a"] * len(NOW), decision=path).save_decision(path)
    assert cl.load_decision(path).threshold == thresholds
    with pytest.raises(cl.InputError, match=r"group: the decision has no threshold for 'b'. Its groups are .*'a'"):
        cl.evaluate("y", "p", data=NOW, group=["b"] * len(NOW), decision=path)


def test_a_group_without_positives_does_not_get_the_lowest_threshold(path):
    ev = cl.evaluate([1, 0, 0, 0], [0.9, 0.5, 0.1, 0.2], group=list("aazz"))
    assert cl.load_decision(ev.at(ev.best(each="group")).save_decision(path)).predict(0.9, "z") == 0
    labels = cl.evaluate([[1, 0], [0, 0]], [[0.9, 0.1], [0.5, 0.2]], labels=["sea", "sky"])
    with pytest.warns(cl.CutlineWarning, match="threshold for 'sky' lies just above its highest score"):
        labels.at(labels.best("f1")).save_decision(path)


@pytest.mark.parametrize("added", [{"each": "group"}, {"confidence": 0.9}, {"beta": 2}, {"costs": {"fn": 1}}])
def test_an_added_goal_cannot_change_what_the_saved_limits_mean(path, added):
    then(goal=cl.Goal({"fbeta": 0.5}, {"cost_per_row": 1}, costs={"fp": 1})).save_decision(path)
    with pytest.raises(cl.InputError, match=f"^{next(iter(added))}: it would change what"):
        cl.evaluate("y", "p", data=NOW, group="u", decision=path, goal=cl.Goal({"precision": 0.6}, **added))


def test_the_fingerprint_does_not_depend_on_how_classes_are_stored_or_named(path):
    evaluations = [cl.evaluate(THEN["y"].astype(kind), THEN["p"]) for kind in (bool, int, float)]
    evaluations.append(cl.evaluate(THEN["y"].astype(int), THEN["p"], labels={0: "no", 1: "yes"}, positive="yes"))
    assert len({cl.load_decision(ev.save_decision(path)).fingerprint for ev in evaluations}) == 1


def test_other_lazy_rows_with_the_same_counts_are_not_taken_for_the_same(path):
    one, other = (duckdb.from_df(pd.DataFrame({"y": [0, 0, 1, 1], "p": p})) for p in ([1, 4, 7, 9], [1, 8, 7, 9]))
    then(data=one, threshold=5).save_decision(path)
    assert "very rows" in repr(cl.evaluate("y", "p", data=one, decision=path))
    assert "very rows" not in repr(cl.evaluate("y", "p", data=other, decision=path))


def test_the_command_shows_roc_auc_and_what_an_edit_has_outdated(path, tmp_path, capsys):
    def check(*options):
        status = main(["check", str(file), "--actual", "y", "--score", "p", "--decision", str(path), *options])
        return status, capsys.readouterr().out

    NOW.to_csv(file := tmp_path / "now.csv", index=False)
    then().save_decision(path)
    edit(path, threshold={"kind": "single", "value": 0.9})
    status, out = check()
    lines = {line.split()[0]: list(map(float, line.split()[1:])) for line in out.split("\n\n")[1].splitlines()[1:]}
    assert status == 1 and "threshold was edited" in out
    assert lines["roc_auc"] == pytest.approx([roc_auc_score(one["y"], one["p"]) for one in (THEN, NOW)], abs=1e-4)
    assert lines["recall"] == pytest.approx([(NOW["p"][NOW["y"]] >= 0.9).mean()], abs=1e-4)
    found = json.loads(check("--json")[1])["decision"]
    assert found["expected"] is None and "recall" not in found["metrics"] and "edited" in found["warnings"][0]
    assert "threshold was edited" in check("--where", "u == 1")[1]


def test_a_missed_limit_has_its_interval():
    verdict = cl.evaluate([1] * 20 + [0], [0.9] * 10 + [0.1] * 11).check(GOAL)
    # Wilson's interval for 10 of 20 is 0.5 ± 0.2007.
    assert "must be at least 0.7. Its 95% interval is 0.2993 to 0.7007." in str(verdict)
