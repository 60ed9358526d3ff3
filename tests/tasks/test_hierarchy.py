import numpy as np
import pandas as pd
import pytest

import cutline as cl
from cutline.api.evaluation import unwrap

PATHS = ["a", "a/x", "a/y", "a/y/x", "b/x", "c"]
NAMES = ["hierarchical_precision", "hierarchical_recall", "hierarchical_f1"]


def nodes(path):
    parts = path.split("/")
    return {tuple(parts[: end + 1]) for end in range(len(parts))}


def naive(actual, predicted, weight):
    pairs = [(nodes(a), nodes(p) if p else set()) for a, p in zip(actual, predicted, strict=True)]
    shared, true, given = weight @ np.array([[len(a & p), len(a), len(p)] for a, p in pairs])
    return [shared / given, shared / true, 2 * shared / (true + given)]


def test_cifar_100_gives_its_figures(shared):
    ev = cl.evaluate("true", predicted="pred", data=shared / "cifar100_hierarchical.csv", hierarchy="/")
    assert ev.metrics()[["accuracy", "f1_macro", NAMES[2]]].tolist() == pytest.approx(
        [0.6929, 0.692608, 0.7457], abs=1e-6
    )
    assert ev.at_level(1).metrics()["accuracy"] == pytest.approx(0.7985)
    assert ev.confusions().groupby("distance")["count"].sum().to_dict() == {2: 7985 - 6929, 4: 10_000 - 7985}


def test_imagenet_gives_its_figures(shared):
    ev = cl.evaluate("true", predicted="pred", data=shared / "imagenet_1000class.csv")
    assert ev.metrics()[["accuracy", "f1_macro"]].tolist() == pytest.approx([0.72732, 0.720482], abs=1e-6)
    assert np.count_nonzero(ev.matrix().counts) == 10_566


@pytest.mark.parametrize("seed", range(5))
def test_an_uneven_tree_agrees_with_sets_of_ancestors(seed):
    random = np.random.default_rng(seed)
    (actual, top), score, weight = random.choice(PATHS, (2, 60)), random.random(60), random.lognormal(size=60)
    ev = cl.evaluate(actual, score, predicted=top, weight=weight, hierarchy="/", labels=PATHS, threshold=0.3)
    answers = np.where(score >= 0.3, top, "")
    assert ev.metrics()[NAMES].tolist() == pytest.approx(naive(actual, answers, weight))
    constants = [naive(actual, [path] * 60, weight) for path in PATHS]
    assert ev.baseline()[NAMES].tolist() == pytest.approx(np.max(constants, axis=0).tolist())
    steps = [len(nodes(a) ^ nodes(p)) if p else 0 for a, p in zip(actual, answers, strict=True)]
    assert ev.confusions().groupby("distance")["count"].sum().to_dict() == pytest.approx(
        pd.Series(weight).groupby(np.array(steps)).sum().drop(0).to_dict()
    )
    found = ev.intervals().loc[NAMES]
    assert (found.low < found.value).all() and (found.value < found.high).all()


@pytest.mark.parametrize(
    "root", [{}, {"pet": "thing", "car": "thing"}, {"pet": "thing", "car": "thing", "thing": None}]
)
def test_a_map_gives_paths_without_the_root(root):
    parents = {"cat": "pet", "dog": "pet", "car": None} | root
    ev = cl.evaluate(["cat", "dog", "car"], predicted=["dog", "pet", "car"], hierarchy=parents)
    assert unwrap(ev).class_paths == (("car",), ("pet", "cat"), ("pet", "dog"), ("pet",))
    assert ev.metrics()[NAMES[:2]].tolist() == [3 / 4, 3 / 5]
    assert ev.at_level(1).labels == ["car", "pet"]


def test_a_level_sums_blocks_and_probabilities_and_keeps_groups_and_rows():
    scores = np.array([[0.3, 0.3, 0.4], [0.1, 0.7, 0.2], [0.1, 0.1, 0.8]])
    options = {"hierarchy": "/", "group": ["n", "n", "s"]}
    top = cl.evaluate(["a/x", "a/y", "b/z"], scores, **options).at_level(1)
    assert top.matrix().counts.to_numpy().tolist() == [[1, 1], [0, 1]]
    assert top.one_vs_rest("a").rows()["score"].sort_index().tolist() == pytest.approx([0.6, 0.8, 0.2])
    assert top.by_group()["accuracy"].to_dict() == {"n": 0.5, "s": 1}
    assert top.rows("a", "b").index.tolist() == [0]
    margins = cl.evaluate(["a/x", "a/y", "b/z"], scores * 10, **options).at_level(1)
    assert margins.one_vs_rest("a").rows()["score"].sort_index().tolist() == [3, 7, 1]


@pytest.mark.parametrize(
    ("labels", "hierarchy", "message"),
    [
        (["a", "b"], {"a": "p", "b": "p", "p": "q", "q": "p"}, "'p' is its own ancestor, by way of 'p', 'q'"),
        (["cat", "dgo"], {"cat": "pet", "dog": "pet"}, "'dgo' is not in it. Did you mean 'dog'"),
        (["a", "b"], {"p": ["a", "b"]}, "Map each child to one parent"),
        (["a/x", "b//y"], "/", "'b//y' has a node with no name"),
        (["a/x", "/a/x"], "/", "the same node"),
        (["a/x", "b/y"], ">", "Check the separator"),
        (["a", "/".join("x" * 33)], "/", "over 32 levels"),
        ([0, 1], {n: n + 1 for n in range(500)}, "over 32 levels"),
        (["a", "b"], True, "Pass a separator"),
    ],
)
def test_a_bad_hierarchy_is_named(labels, hierarchy, message):
    with pytest.raises(cl.InputError, match=message):
        cl.evaluate(labels, predicted=labels, hierarchy=hierarchy)
