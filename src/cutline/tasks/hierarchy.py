"""Hierarchical classes: merging them to a coarser level, and the best constant prediction in a tree."""

from dataclasses import replace
from typing import Any

import numpy as np

from cutline.errors import input_error
from cutline.inputs.hierarchy import Tree
from cutline.inputs.predictions import Predictions
from cutline.inputs.probabilities import are_probabilities
from cutline.metrics.multiclass import MULTICLASS


def at_level(rows: Predictions, depth: int) -> Predictions:
    """Each row keeps the branch of its predicted class, so the new matrix sums blocks of the old one."""
    if rows.tree is None:
        raise input_error("at_level", "these classes have no hierarchy.", "Pass hierarchy= to evaluate().")
    tree, classes, codes = rows.tree.cut(depth)
    assert rows.predicted is not None
    predicted = np.append(codes, np.int16(len(classes)))[rows.predicted]  # No answer stays the last code.
    coarse = replace(rows, tree=tree, classes=classes, actual=codes[rows.actual], predicted=predicted)
    if (scores := rows.class_scores) is None:
        return coarse
    branches = (scores[:, codes == code].astype(np.float64, copy=False) for code in range(len(classes)))
    # Only the probabilities of exclusive classes can be added. The 5% tolerance allows for rounded ones.
    are_exclusive = are_probabilities(scores.min(), scores.max()) and scores.sum(axis=1, dtype=np.float64).max() <= 1.05
    merged = np.array([branch.sum(axis=1).clip(0, 1) if are_exclusive else branch.max(axis=1) for branch in branches]).T
    return replace(coarse, class_scores=merged)


def best_constant_node(tree: Tree, support: Any) -> dict[str, float]:
    """The best value of each hierarchical metric that always predicting one class can reach."""
    nodes, depths = tree.nodes[:-1] + 1, tree.depths[:-1]  # Now 0 stands for no node.
    below = np.bincount(nodes.ravel(), (support[:, None] * (nodes > 0)).ravel())
    fields = {
        "shared": below[nodes].sum(axis=1),
        "actual_nodes": support @ depths,
        "predicted_nodes": support.sum() * depths,
    }
    return {name: float(metric(fields).max()) for name, metric in MULTICLASS.items() if metric.needs == "hierarchy"}
