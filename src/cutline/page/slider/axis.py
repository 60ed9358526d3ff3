"""The score axis that the histogram, the slider and the threshold charts share."""

import math
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from cutline.counts.sweep import Sweep
from cutline.errors import input_error
from cutline.inputs.columns.arrays import Floats
from cutline.inputs.probabilities import are_probabilities

LARGEST = 1e100  # Scores beyond it, such as the lowest float as a mask, are placed at the axis's end.


@dataclass(frozen=True, eq=False)
class Axis:
    """Places scores. A position is the score itself, its logarithm, or its rank from 0 to 1."""

    kind: Literal["linear", "log", "rank"]
    knots: Floats  # The two ends; on a rank axis, the quantiles between them too.

    @property
    def domain(self) -> list[float]:
        return [float(end) for end in self.place(self.knots[[0, -1]])]

    def place(self, scores: Any) -> Floats:
        inside: Floats = np.clip(scores, self.knots[0], self.knots[-1])
        if self.kind == "rank":
            return np.asarray(np.interp(inside, self.knots, np.linspace(0, 1, len(self.knots))))
        return np.log10(inside) if self.kind == "log" else inside

    def even(self, steps: int) -> Floats:
        """Scores at even distances from end to end."""
        if self.kind == "rank":
            return np.interp(np.linspace(0, 1, steps + 1), np.linspace(0, 1, len(self.knots)), self.knots)
        low, high = self.knots
        if self.kind == "log":
            return np.asarray(np.geomspace(low, high, steps + 1), np.float64)
        return np.asarray(low + (high - low) * np.arange(steps + 1) / steps, np.float64)

    def rounds(self, most: int) -> Floats:
        """Up to about `most` scores that are short in decimal, spread along the axis."""
        if self.kind == "linear":
            return _multiples(self.knots[0], self.knots[-1], most)
        scores = self.even(most)
        gaps = np.diff(scores)
        gaps = np.minimum(np.append(gaps, gaps[-1]), np.append(gaps[0], gaps)).clip(1e-300)
        return np.unique([round(float(s), -math.floor(math.log10(gap))) for s, gap in zip(scores, gaps, strict=True)])

    def ticks(self) -> Floats:
        if self.kind == "log":
            powers = range(round(self.domain[0]), round(self.domain[1]) + 1)
            return np.array([float(f"1e{power}") for power in powers[:: math.ceil(len(powers) / 5)]])
        return self.even(4) if self.kind == "linear" and list(self.knots) == [0, 1] else self.rounds(5)

    def describe(self) -> dict[str, Any]:
        ticks = self.ticks()
        if self.kind == "rank":
            ticks = ticks[np.abs(ticks) < LARGEST]  # That end stands for scores beyond it.
        positions, first = np.unique(self.place(ticks), return_index=True)
        labels = [f"{tick:.12g}".replace("e-0", "e-").replace("e+0", "e").replace("-", "−") for tick in ticks[first]]
        return {"kind": self.kind, "domain": self.domain, "ticks": positions, "labels": labels}


def axis_for(sweep: Sweep) -> Axis:
    """The plainest axis on which the scores are not crowded into one spot."""
    if math.isinf(sweep.flag_nothing):
        raise input_error(
            "score",
            f"{sweep.extent[1]:.4g} is the largest float, so no threshold lies above it.",
            "Replace it with a smaller number, such as 1e30.",
        )
    low, high = np.clip(sweep.extent, -LARGEST, LARGEST).tolist()
    sides = [side.scores for side in (sweep.positives, sweep.negatives) if len(side.scores)]
    # Both classes count alike, or a rare class would have no say in its own axis.
    sample = np.sort(np.concatenate([at_even_ranks(scores, 500) for scores in sweep.sample()])).clip(low, high)
    axes = [Axis("linear", np.array([0.0, 1.0]))] if are_probabilities(low, high) else []
    axes.append(_linear(low, high))
    if are_probabilities(low, high):
        low, high = max(low, 0), min(high, 1)
    above_zero = [scores[i] for scores in sides if (i := scores.searchsorted(0, "right")) < len(scores)]
    if low >= 0 and above_zero and high / 100 > min(above_zero):
        ends = math.floor(math.log10(min(above_zero))), math.ceil(math.log10(high))
        axes.append(Axis("log", np.array([float(f"1e{np.clip(end, -300, 300)}") for end in ends])))
    if len(knots := np.unique(at_even_ranks(sample, 41))) > 10:
        axes.append(Axis("rank", knots))
    for axis in axes:
        if np.histogram(axis.place(sample), 20, (axis.domain[0], axis.domain[1]))[0].max() <= 0.6 * len(sample):
            return axis
    return axes[-1] if axes[-1].kind == "rank" else axes[0]


def at_even_ranks(values: Any, count: int) -> Any:
    """`count` entries of an array at even ranks, both ends included."""
    return values[np.linspace(0, len(values) - 1, count).round().astype(int)] if len(values) else values


def _linear(low: float, high: float) -> Axis:
    margin = max((high - low) / 50, abs(high) * 1e-12) if high > low else max(abs(high), 1)
    # The room past the top score lets the thumb reach "flag nothing".
    return Axis("linear", np.array([max(low - margin, 0) if low >= 0 else low - margin, high + margin]))


def steps_around(low: float, high: float, most: int) -> Floats:
    """Round, even edges, from at or under `low` to above `high`."""
    margin = max((high - low) / 2, abs(high) * 1e-9) if high > low else max(abs(high), 1)
    steps = _multiples(low - margin, high + margin, 2 * most)
    return steps[max(steps.searchsorted(low, "right") - 1, 0) : steps.searchsorted(high, "right") + 1]


def _multiples(low: float, high: float, most: int) -> Floats:
    """Multiples of 1, 2 or 5 times a power of ten. Each is read from its decimal, so 0.3 is exactly 0.3."""
    power = math.floor(math.log10((high - low) / most))
    factor = next(factor for factor in (1, 2, 5, 10) if (high - low) / (factor * 10.0**power) <= most * 1.001)
    step = factor * 10.0**power
    steps = range(math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9) + 1)
    return np.array([float(f"{i * factor}e{power}") for i in steps])
