"""Finding a class, a branch or a label among more than the page can show at once."""

import numpy as np
import pytest
from playwright.sync_api import expect
from scipy.special import expit
from sklearn.metrics import f1_score

import cutline as cl

LEAVES = [f"branch_{branch}/leaf_{branch}{leaf}" for branch in "abcdefghijklmnopqrstuv" for leaf in range(5)]


def search(shown, box, text):
    shown.root.get_by_label(box).fill(text)
    shown.root.get_by_label(box).press("Enter")
    return shown.ready()


def row_classes(shown):
    return {actual for actual, _ in shown.counts()}


@pytest.fixture(scope="module")
def tree(keep_open):
    """Each leaf has a right row, a row predicted as the next leaf, and one predicted as a leaf of the next branch."""
    predicted = np.concatenate([np.roll(LEAVES, -shift) for shift in (0, 1, 5)])
    return keep_open(cl.evaluate(LEAVES * 3, predicted=predicted, hierarchy="/"))


def test_the_window_the_list_and_the_rows_follow_the_search(tree):
    shown, first, second = tree.press("Level 2"), "Find a class", "… predicted as"
    search(search(shown, first, "leaf_m1"), second, "leaf_m2")
    assert {row["Actual"] for row in shown.table("rows")} == {"branch_m/leaf_m1"}
    expect(shown.view("confusions")).to_contain_text("with “branch_m/leaf_m1”")

    shown.view("matrix").locator("canvas").click(position={"x": 300, "y": 3})  # Far from every cell that has rows.
    assert "branch_m/leaf_m1" not in row_classes(shown.ready())
    shown.root.get_by_label(first).press("Enter")
    assert shown.ready().counts()["branch_m/leaf_m1", "branch_m/leaf_m2"] == 1

    search(shown, first, "leaf_l2")
    assert [(row["Actual"], row["Predicted"]) for row in shown.table("rows")] == [
        ("branch_l/leaf_l2", "branch_m/leaf_m2")
    ]
    search(shown, first, "")
    expect(shown.view("rows")).to_have_count(0)
    expect(shown.view("confusions")).not_to_contain_text("with “")
    assert row_classes(shown) == set(LEAVES[:12])


def test_a_branch_that_is_unfolded_past_the_grid_is_in_view(tree):
    shown = tree.press("Level 1").press("Unfold branch_r")
    assert {f"branch_r/leaf_r{leaf}" for leaf in range(5)} <= row_classes(shown)
    expect(shown.cell("branch_r/leaf_r0", "branch_r/leaf_r0")).to_be_in_viewport()


def test_folded_rows_keep_their_leaves_and_a_search_finds_a_folded_leaf(tree):
    shown = tree.press("Level 1").choose("branch_a", "branch_b")
    assert {row["Actual"] for row in shown.table("rows")} == set(LEAVES[:5])
    assert search(shown, "Find a class", "leaf_t3").counts()["branch_t/leaf_t3", "branch_t/leaf_t4"] == 1
    expect(shown.root.get_by_label("Find a class")).to_have_value("branch_t/leaf_t3")


def test_the_weakest_labels_come_first_again_once_the_slider_rests(open_report):
    random, names = np.random.default_rng(0), np.array([f"tag{code}" for code in range(30)])
    actual = random.random((300, 30)) < 0.3
    score = expit(random.normal(3 * actual + np.linspace(-3, 0, 30)))
    shown = open_report(cl.evaluate(actual, score, labels=names.tolist()))
    for threshold in (0.5, 0.1):
        weakest = names[f1_score(actual, score >= threshold, average=None).argsort(kind="stable")[:12]]
        expect(shown.type(threshold).root.locator(".cl-card > button")).to_have_text(weakest.tolist())


def test_each_of_30_labels_has_a_slider_and_explain_moves_only_its_own_label(open_report):
    random, names = np.random.default_rng(0), [f"tag{code}" for code in range(30)]
    actual = random.random((300, 30)) < 0.3
    ev = cl.evaluate(actual, expit(random.normal(np.linspace(1, 5, 30) * (actual - 0.5))), labels=names)
    shown = open_report(ev).press("Show more")

    def thresholds():
        texts = (
            shown.ready()
            .root.locator("[data-label]")
            .evaluate_all(
                "all => all.map(card => [card.dataset.label, [...card.querySelectorAll('dd')].at(-1).textContent])"
            )
        )
        return {name: float(text) for name, text in texts if text != "0.5"}

    assert shown.press("tag29").part("one_vs_rest").type(0.3).slider.input_value() == "0.3"
    assert thresholds() == {"tag29": 0.3}
    shown.tab("Explain").root.get_by_label("Class to explain").select_option(label="tag0")
    shown.root.get_by_role("slider", name="Cut-off").press("ArrowRight")
    moved = thresholds()
    assert moved.pop("tag0") > 0.5 and moved == {"tag29": 0.3}
