"""The score axis that the histogram, the slider and the threshold charts share."""

import math
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from cutline.counts.sweep import Sweep
from cutline.errors import input_error
from cutline.inputs.columns.arrays import Floats
from cutline.inputs.probabilities import are_probabilities
from cutline.page import schema

LARGEST = 1e100  # Scores of greater magnitude, such as masked logits, are placed at the end of the axis.


@dataclass(frozen=True, eq=False)
class Axis:
    """Maps scores to positions. A position is the score itself, its logarithm, or its rank from 0 to 1."""

    kind: Literal["linear", "log", "rank"]
    knots: Floats  # The two ends. A rank axis also has the quantiles between them.

    @property
    def domain(self) -> tuple[float, float]:
        low, high = self.position(self.knots[[0, -1]])
        return float(low), float(high)

    def position(self, scores: Any) -> Floats:
        inside: Floats = np.clip(scores, self.knots[0], self.knots[-1])
        if self.kind == "rank":
            return np.asarray(np.interp(inside, self.knots, np.linspace(0, 1, len(self.knots))))
        return np.log10(inside) if self.kind == "log" else inside

    def evenly_spaced(self, steps: int) -> Floats:
        """Scores at even distances from end to end."""
        if self.kind == "rank":
            return np.interp(np.linspace(0, 1, steps + 1), np.linspace(0, 1, len(self.knots)), self.knots)
        low, high = self.knots
        if self.kind == "log":
            return np.asarray(np.geomspace(low, high, steps + 1), np.float64)
        return np.asarray(low + (high - low) * np.arange(steps + 1) / steps, np.float64)

    def round_numbers(self, limit: int) -> Floats:
        """Up to about `limit` scores with few decimal digits, spread along the axis."""
        if self.kind == "linear":
            return _multiples(self.knots[0], self.knots[-1], limit)
        scores = self.evenly_spaced(limit)
        steps = np.diff(scores)
        steps = np.minimum(np.append(steps, steps[-1]), np.append(steps[0], steps)).clip(1e-300)
        return np.unique(
            [round(float(score), -math.floor(math.log10(step))) for score, step in zip(scores, steps, strict=True)]
        )

    def ticks(self) -> Floats:
        if self.kind == "log":
            powers = range(round(self.domain[0]), round(self.domain[1]) + 1)
            return np.array([float(f"1e{power}") for power in powers[:: math.ceil(len(powers) / 5)]])
        return self.evenly_spaced(4) if self.kind == "linear" and list(self.knots) == [0, 1] else self.round_numbers(5)

    def describe(self) -> schema.Axis:
        ticks = self.ticks()
        if self.kind == "rank":
            ticks = ticks[np.abs(ticks) < LARGEST]  # An end at LARGEST also stands for greater scores.
        positions, first = np.unique(self.position(ticks), return_index=True)
        labels = [f"{tick:.12g}".replace("e-0", "e-").replace("e+0", "e").replace("-", "−") for tick in ticks[first]]
        return {"kind": self.kind, "domain": self.domain, "ticks": positions, "labels": labels}


def axis_for(sweep: Sweep) -> Axis:
    """The simplest axis on which the scores are not crowded into one spot."""
    if math.isinf(sweep.flag_nothing):
        raise input_error(
            "score",
            f"{sweep.extent[1]:.4g} is the largest float, so no threshold lies above it.",
            "Replace it with a smaller number, such as 1e30.",
        )
    low, high = np.clip(sweep.extent, -LARGEST, LARGEST).tolist()
    by_class = [ranked.scores for ranked in (sweep.positives, sweep.negatives) if len(ranked.scores)]
    # Both classes are sampled equally, so that the axis also suits a rare class.
    sample = np.sort(np.concatenate([at_even_ranks(scores, 500) for scores in sweep.sample()])).clip(low, high)
    axes = [Axis("linear", np.array([0.0, 1.0]))] if are_probabilities(low, high) else []
    axes.append(_linear(low, high))
    if are_probabilities(low, high):
        low, high = max(low, 0), min(high, 1)
    above_zero = [scores[i] for scores in by_class if (i := scores.searchsorted(0, "right")) < len(scores)]
    if low >= 0 and above_zero and high / 100 > min(above_zero):
        ends = math.floor(math.log10(min(above_zero))), math.ceil(math.log10(high))
        axes.append(Axis("log", np.array([float(f"1e{np.clip(end, -300, 300)}") for end in ends])))
    if len(knots := np.unique(at_even_ranks(sample, 41))) > 10:
        axes.append(Axis("rank", knots))
    for axis in axes:
        if np.histogram(axis.position(sample), 20, axis.domain)[0].max() <= 0.6 * len(sample):
            return axis
    return axes[-1] if axes[-1].kind == "rank" else axes[0]


def at_even_ranks(values: Any, count: int) -> Any:
    """`count` entries of an array at evenly spaced ranks, including both ends."""
    return values[np.linspace(0, len(values) - 1, count).round().astype(int)] if len(values) else values


def _linear(low: float, high: float) -> Axis:
    margin = max((high - low) / 50, abs(high) * 1e-12) if high > low else max(abs(high), 1)
    # The margin above the top score lets the slider reach the threshold that flags nothing.
    return Axis("linear", np.array([max(low - margin, 0) if low >= 0 else low - margin, high + margin]))


def steps_around(low: float, high: float, limit: int) -> Floats:
    """Evenly spaced round numbers, from `low` or below to above `high`."""
    margin = max((high - low) / 2, abs(high) * 1e-9) if high > low else max(abs(high), 1)
    steps = _multiples(low - margin, high + margin, 2 * limit)
    return steps[max(steps.searchsorted(low, "right") - 1, 0) : steps.searchsorted(high, "right") + 1]


def _multiples(low: float, high: float, limit: int) -> Floats:
    """Multiples of 1, 2 or 5 times a power of ten. Each is parsed from text, so 0.3 is exactly 0.3."""
    power = math.floor(math.log10((high - low) / limit))
    factor = next(factor for factor in (1, 2, 5, 10) if (high - low) / (factor * 10.0**power) <= limit * 1.001)
    step = factor * 10.0**power
    steps = range(math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9) + 1)
    return np.array([float(f"{i * factor}e{power}") for i in steps])
