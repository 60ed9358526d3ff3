"""Try every slice of one or two conditions, and pick a short list in which none explains another."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations_with_replacement
from typing import Any, TypeAlias

import numpy as np

from cutline.breakdown.slices.features import Condition, Feature
from cutline.breakdown.slices.losses import Losses
from cutline.breakdown.slices.significance import Sum, cluster_sums, row_terms, severity, z_score
from cutline.inputs.columns.arrays import Floats, Ints, Mask
from cutline.intervals.wilson import z_for

ALPHA = 0.05  # The level of the two-sided tests, over all slices together. Only the worse side is listed.
MAX_PAIRED = 40  # Of more features, only those with the weakest slices of their own are paired.
MAX_OVERLAP = 2 / 3  # A slice is a near-duplicate if more of its mistakes than this are in earlier slices.
MAX_EXAMINED = 60  # The most candidates that are examined row by row for one place in the list.
ROUNDING_SLACK = 3  # A rounder cut is preferred if its z² is within this of the best, which is about a 90% interval.

Term: TypeAlias = tuple[Feature, Condition]
Rule: TypeAlias = tuple[Term, ...]


@dataclass(frozen=True, eq=False)
class Block:
    """The slices of a feature or a pair of features that are significant among all rows, by their conditions."""

    features: tuple[Feature, ...]
    conditions: tuple[Ints, ...]

    def pick(self, sums: Floats) -> Floats:
        """These slices' sums, from those of all the features' conditions."""
        return np.array([one[self.conditions] for one in sums])

    def rule(self, position: int) -> Rule:
        pairs = zip(self.features, self.conditions, strict=True)
        return tuple((feature, feature.searched[chosen[position]]) for feature, chosen in pairs)


@dataclass(frozen=True, eq=False)
class Scan:
    losses: Losses
    features: Sequence[Feature]
    is_too_large: Callable[[Rule], bool]

    def weak_slices(self) -> Iterator[tuple[Rule, float]]:
        """Each slice with its z-score. It is clearly worse among all rows, and among those of no earlier slice."""
        remaining, listed = self._all_rows.copy(), set[Any]()
        blocks, sums = self._significant()
        while blocks:
            rule = self._next_rule(blocks, sums, remaining, listed)
            if rule is None:
                return
            inside = self.mask(rule)
            yield rule, self._z(inside, self._all_rows)
            listed.add(_shape(rule))
            removed = self._counter(np.flatnonzero(inside & remaining))
            sums = [one - block.pick(removed.sums(block.features)) for block, one in zip(blocks, sums, strict=True)]
            remaining &= ~inside

    def mask(self, rule: Rule) -> Mask:
        inside = self._all_rows
        for feature, condition in rule:
            inside = inside & condition.bins.take(feature.codes)
        return inside

    @cached_property
    def tried(self) -> int:
        """The number of slices that could be found, including the pairs that a wide table leaves untried."""
        counts = [len(feature.searched) for feature in self.features]
        ranges = sum(int(_ranges(feature).sum()) for feature in self.features)
        return sum(counts) + ranges + (sum(counts) ** 2 - sum(count**2 for count in counts)) // 2

    @cached_property
    def critical(self) -> float:
        return z_for(1 - ALPHA / self.tried)

    @cached_property
    def terms(self) -> Floats:
        return row_terms(self.losses)

    @cached_property
    def _critical_for_condition(self) -> float:
        """What a second condition must reach within the first. It was picked from among the single conditions."""
        return z_for(1 - ALPHA / sum(len(feature.searched) for feature in self.features))

    @cached_property
    def _all_rows(self) -> Mask:
        return np.ones(len(self.losses.loss), bool)

    def _counter(self, rows: Ints | slice) -> "_Counter":
        return _Counter(self.terms[:, rows], rows, self.losses.is_proportion and self.losses.weight is None)

    def _significant(self) -> tuple[list[Block], list[Floats]]:
        counter, total = self._counter(slice(None)), self.terms.sum(axis=1)
        blocks, sums = [], []

        def scan(*features: Feature) -> float:
            inside = counter.sums(features)
            z = self._z_of_sums(inside, total)
            if len(features) == 2 and features[0] is features[1]:
                z = z * _ranges(features[0])
            if (found := np.nonzero(z >= self.critical))[0].size:
                blocks.append(Block(features, found))
                sums.append(blocks[-1].pick(inside))
            return float(z.max())

        strongest = sorted(self.features, key=scan, reverse=True)[:MAX_PAIRED]
        for pair in combinations_with_replacement([one for one in self.features if one in strongest], 2):
            scan(*pair)
        return blocks, sums

    def _next_rule(self, blocks: list[Block], sums: list[Floats], remaining: Mask, listed: set[Any]) -> Rule | None:
        """The most severe candidate among the remaining rows, once it is refined and simplified."""
        inside, total = np.concatenate(sums, axis=1), self.terms @ remaining
        z = self._z_of_sums(inside, total)
        starts = np.cumsum([0, *(one.shape[1] for one in sums)])
        examined = set[Any]()
        for position in np.argsort(-severity(z, inside, total) * (z >= self.critical), kind="stable"):
            if z[position] < self.critical or len(examined) == MAX_EXAMINED:
                break
            block = int(starts.searchsorted(position, "right")) - 1
            candidate = blocks[block].rule(position - starts[block])
            if (shape := _shape(candidate)) in listed or shape in examined:
                continue
            examined.add(shape)
            rule = self._simplified(self._refined(candidate, remaining), remaining)
            if len(rule) == 1:
                narrower = self._narrowed(rule[0], remaining)
                if narrower and self._is_new(narrower, remaining, listed):
                    return narrower
            if self._is_new(rule, remaining, listed):
                return rule
        return None

    def _is_new(self, rule: Rule, remaining: Mask, listed: set[Any]) -> bool:
        inside, mistakes = self.mask(rule), np.maximum(self.terms[Sum.LOSS], 0)
        if _shape(rule) in listed or mistakes @ (inside & ~remaining) > MAX_OVERLAP * (mistakes @ inside):
            return False
        z = min(self._z(inside, remaining), self._z(inside, self._all_rows))
        return z >= self.critical and not self.is_too_large(rule)

    def _refined(self, rule: Rule, among: Mask) -> Rule:
        """Move each cut to the roundest of those that separate the losses about as well as the best."""
        total = self.terms @ among
        for position, (feature, condition) in enumerate(rule):
            if condition.side is None:
                continue
            options = [one for one in feature.conditions if one.side == condition.side]
            others = self._counter(np.flatnonzero(self.mask(rule[:position] + rule[position + 1 :]) & among))
            z = self._z_of_sums(others.by_bin([feature]) @ np.array([one.bins for one in options]).T, total)
            near = np.flatnonzero((z**2 >= z.max() ** 2 - ROUNDING_SLACK) & (z >= min(z.max(), self.critical)))
            best = options[max(near, key=lambda one: (options[one].roundness, z[one]))]
            rule = (*rule[:position], (feature, best), *rule[position + 1 :])
        return rule

    def _simplified(self, rule: Rule, among: Mask) -> Rule:
        """Drop a condition unless it makes the slice clearly worse than the other condition alone."""
        if len(rule) == 1:
            return rule
        inside = self.mask(rule)
        evidence = [self._z(inside, self.mask((term,)) & among) for term in rule]
        if min(evidence) >= self._critical_for_condition:
            return rule
        singles = [
            self._refined((term,), among)
            for term, z in zip(rule, evidence, strict=True)
            if z < self._critical_for_condition
        ]
        return max(singles, key=lambda single: self._z(self.mask(single), among))

    def _narrowed(self, term: Term, among: Mask) -> Rule | None:
        """A much worse part of a slice, if it has one. It is listed first, since the slice would hide it."""
        rows = np.flatnonzero(self.mask((term,)) & among)
        counter, total = self._counter(rows), self.terms[:, rows].sum(axis=1)
        best, found = self.critical, None
        for feature in self.features:
            if feature.column != term[0].column:
                z = self._z_of_sums(counter.sums([feature]), total)
                if z.max() >= best:
                    best, found = z.max(), (feature, feature.searched[z.argmax()])
        if found is None:
            return None
        rule = self._simplified((term, *self._refined((found,), self.mask((term,)) & among)), among)
        return rule if len(rule) == 2 else None

    def _z_of_sums(self, inside: Floats, total: Floats) -> Any:
        outside = total.reshape(-1, *[1] * (inside.ndim - 1)) - inside
        return z_score(inside, outside, self.losses.is_proportion)

    def _z(self, inside: Mask, among: Mask) -> float:
        """Compare some rows with the rest of `among`. With clusters, the evidence must also hold for those."""
        losses, sides = self.losses, (inside & among, ~inside & among)
        z = z_score(self.terms @ sides[0], self.terms @ sides[1], losses.is_proportion)
        if losses.cluster is not None:
            within, outside = (cluster_sums(self.terms, losses.cluster, side) for side in sides)
            z = min(z, z_score(within, outside, losses.is_proportion, clustered=True))
        return float(z)


@dataclass(frozen=True, eq=False)
class _Counter:
    """Sums the terms of some rows by the bins, or by the conditions, of one feature or of a pair."""

    terms: Floats
    rows: Ints | slice
    only_counts: bool  # Whether every sum is a number of rows or of mistakes, so that one pass gives them all.

    def sums(self, features: Sequence[Feature]) -> Floats:
        by_bin = self.by_bin(features, expand=False)
        found = by_bin @ features[-1].matrix.T
        return self._expanded(found if len(features) == 1 else features[0].matrix @ found)

    def by_bin(self, features: Sequence[Feature], expand: bool = True) -> Floats:
        shape = [feature.size for feature in features]
        cells, size = features[0].codes[self.rows].astype(np.intp), int(np.prod(shape))
        if len(features) == 2:
            cells *= shape[1]
            cells += features[1].codes[self.rows]
        if self.only_counts:
            found = [np.bincount(cells, minlength=size), np.bincount(cells[self._mistakes], minlength=size)]
        else:
            found = [np.bincount(cells, self.terms[one], size) for one in self._distinct[0]]
        sums = np.array(found, np.float64).reshape(-1, *shape)
        return self._expanded(sums) if expand else sums

    def _expanded(self, sums: Floats) -> Floats:
        return sums[[0, 1, 0, 1, 1, 0] if self.only_counts else self._distinct[1]]

    @cached_property
    def _mistakes(self) -> Ints:
        return np.flatnonzero(self.terms[Sum.LOSS])

    @cached_property
    def _distinct(self) -> tuple[list[int], list[int]]:
        """The terms that differ from all before them, and which of those each term equals."""
        firsts = [next(one for one in Sum if np.array_equal(self.terms[one], term)) for term in self.terms]
        distinct: list[int] = sorted(set(firsts))
        return distinct, [distinct.index(first) for first in firsts]


def _ranges(feature: Feature) -> Mask:
    """Which pairs of a feature's own conditions are the lower and the upper end of a range."""
    above, below = (np.array([one.side == side for one in feature.searched]) for side in ("above", "below"))
    return np.asarray(np.outer(above, below) & (feature.matrix @ feature.matrix.T > 0))


def _shape(rule: Rule) -> frozenset[Any]:
    """What two slices have in common if they differ only in where they are cut."""
    return frozenset((feature, condition.side or condition) for feature, condition in rule)
