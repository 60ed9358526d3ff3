"""What a multi-class task counts from its rows. Each result is cached, and shared by the task's copies."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from cutline.counts.against_rest import NEVER_ANSWERED, ClassSums, class_sums, scores_against_rest
from cutline.counts.order import sorted_with_order
from cutline.counts.pairs import Pairs
from cutline.counts.ranked import Ranked
from cutline.counts.stack import ClassStack
from cutline.counts.sweep import Sweep
from cutline.decision.costs import Prices, row_costs
from cutline.inputs.columns.arrays import Floats, Ints, Mask
from cutline.inputs.predictions import Predictions
from cutline.inputs.probabilities import are_probabilities
from cutline.intervals.delong import standard_error_of
from cutline.intervals.design_effect import ProductSweep, cell_products
from cutline.metrics.auc import roc_auc
from cutline.metrics.averages import auc_influences
from cutline.metrics.multiclass import totals
from cutline.progress import steps

ANSWER_CELLS = ("right", "wrong", "unanswered")
UNANSWERED = ANSWER_CELLS.index("unanswered")


@dataclass(frozen=True, eq=False)
class MulticlassCounts:
    rows: Predictions
    _costs: dict[Any, list[Ranked]] = field(default_factory=dict)

    @property
    def top(self) -> Ints:
        assert self.rows.predicted is not None
        return self.rows.predicted

    @property
    def score(self) -> Floats:
        assert self.rows.score is not None
        return self.rows.score

    def count(self, answers: Ints) -> Pairs:
        rows = self.rows
        return Pairs.of(rows.actual, answers, rows.weight, len(rows.classes), rows.squared)

    @cached_property
    def pairs(self) -> Pairs:
        """The confusion matrix with no threshold."""
        return self.count(self.top)

    @cached_property
    def totals(self) -> dict[str, Any]:
        return totals(self.pairs, self.rows.tree)

    @cached_property
    def probabilities(self) -> bool:
        scores = self.rows.score if self.rows.class_scores is None else self.rows.class_scores
        return scores is not None and are_probabilities(scores.min(), scores.max())

    @cached_property
    def aucs(self) -> Floats | None:
        rows = self.rows
        if rows.class_scores is None:
            return None
        return np.array([roc_auc(Sweep.of(*column, rows.weight)) for column in self._columns()])

    def _columns(self) -> Iterator[tuple[Mask, Floats]]:
        """Each class's positives and scores."""
        assert self.rows.class_scores is not None
        for code, score in enumerate(steps(self.rows.class_scores.T, "class")):
            yield self.rows.actual == code, np.asarray(score, np.float64)

    @cached_property
    def influences(self) -> dict[str, Floats]:
        rows = self.rows
        assert self.aucs is not None
        return auc_influences(self._columns(), self.aucs, self.pairs.per_class(), rows.weight, rows.cluster)

    def auc_standard_error(self, over: str) -> float:
        return standard_error_of(self.rows, self.influences[over])

    @cached_property
    def sweep(self) -> Sweep:
        """The sorted confidences. The positives are the rows whose top class is right."""
        return Sweep.of(self.rows.actual == self.top, self.score, self.rows.if_answered(self.rows.weight))

    @cached_property
    def squares(self) -> Sweep:
        rows = self.rows
        if rows.weight is None:
            return self.sweep
        return Sweep.of(rows.actual == self.top, self.score, rows.if_answered(rows.squared))

    @cached_property
    def stack(self) -> ClassStack:
        rows, (scores, order) = self.rows, self._order
        if rows.has_no_answer:
            is_answered = self.top[order] < len(rows.classes)
            scores, order = scores[is_answered], order[is_answered]
        top, weight = self.top[order], None if rows.weight is None else rows.weight[order]
        return ClassStack.of(scores, top, rows.actual[order] == top, weight, self.pairs.per_class())

    def scored_against_rest(self, code: int) -> Predictions:
        """One class against the rest, where a row's confidence decides whether it gets its top class."""
        if self.rows.cluster is not None:
            return self.rows.scored_against_rest(code, np.where(self.top == code, self.score, NEVER_ANSWERED))
        return scores_against_rest(self.rows, code, self._rows_of_top_classes[code], self._class_sums)

    @cached_property
    def _rows_of_top_classes(self) -> list[Ints]:
        ends = np.bincount(self.top, minlength=len(self.rows.classes)).cumsum()
        return np.split(self.top.argsort(kind="stable"), ends[:-1])

    @cached_property
    def _class_sums(self) -> ClassSums:
        return class_sums(self.pairs)

    def answer_fields(self, thresholds: Floats, squares: bool) -> dict[str, Any]:
        """The fields of `totals` that follow from the sweep alone, at an array of thresholds."""
        fields = {name: self.totals[name] for name in ("total", "actual_spread")}
        sweeps = {"": self.sweep, "2": self.squares} if squares else {"": self.sweep}
        for suffix, sweep in sweeps.items():
            cells = sweep.at(thresholds)
            unanswered = cells.fn + cells.tn + self.totals[f"unanswered{suffix}"]
            fields |= {f"right{suffix}": cells.tp, f"wrong{suffix}": cells.fp, f"unanswered{suffix}": unanswered}
        return fields | self._product_sweep.at(thresholds) if squares and self.rows.cluster is not None else fields

    def products(self, answers: Ints) -> dict[str, Any]:
        """The products of the right, wrong and unanswered counts within clusters, which the rows must have."""
        assert self.rows.cluster is not None
        return cell_products(ANSWER_CELLS, self._answer_cells(answers), self.rows.weight, self.rows.cluster)

    @cached_property
    def _product_sweep(self) -> ProductSweep:
        assert self.rows.cluster is not None
        moves = [(self.score, self._answer_cells(self.top))]
        return ProductSweep.of(ANSWER_CELLS, UNANSWERED, moves, self.rows.weight, self.rows.cluster)

    def _answer_cells(self, answers: Ints) -> Ints:
        return np.where(answers == len(self.rows.classes), UNANSWERED, answers != self.rows.actual)

    def chance_fields(self, thresholds: Floats) -> dict[str, Any]:
        cells, total = self.sweep.at(thresholds), float(self.totals["total"])
        sums = self.stack.sums(
            {"lead": lambda c: c.tp * c.tn - c.fp * c.fn, "spread": lambda c: (c.tp + c.fp) * (c.fn + c.tn)}, thresholds
        )
        agreement, spread = sums["lead"], sums["spread"]
        spread = spread + 1.0 * (cells.tp + cells.fp) * (cells.fn + cells.tn + self.totals["unanswered"])
        # Steps that cancel leave a rounding residue, which would turn 0/0 into a number.
        varies = spread > 1e-12 * total**2
        agreement = agreement * (varies & (self.totals["actual_spread"] > 0))
        return {"chance": cells.tp * total - agreement, "predicted_spread": spread * varies}

    def node_fields(self, thresholds: Floats) -> dict[str, Any]:
        fields = {name: ranked.at_least(thresholds) for name, ranked in self._nodes.items()}
        return fields | {"actual_nodes": self.totals["actual_nodes"]}

    def cost(self, prices: Prices, thresholds: Floats) -> Any:
        if (key := tuple(prices.items())) not in self._costs:
            none = np.full_like(self.top, len(self.rows.classes))
            self._costs.clear()
            self._costs[key] = [self._ranked(row_costs(self.rows, prices, answers)) for answers in (self.top, none)]
        answered, unanswered = self._costs[key]
        return answered.at_least(thresholds) + (unanswered.total - unanswered.at_least(thresholds))

    @cached_property
    def _nodes(self) -> dict[str, Ranked]:
        tree = self.rows.tree
        assert tree
        shared = tree.shared(self.rows.actual, self.top)
        return {"shared": self._ranked(shared), "predicted_nodes": self._ranked(tree.depths[self.top])}

    @cached_property
    def _order(self) -> tuple[Floats, Ints]:
        return sorted_with_order(self.score)

    def _ranked(self, values: Any) -> Ranked:
        scores, order = self._order
        return Ranked.in_order(scores, self.rows.weighted(values)[order])
