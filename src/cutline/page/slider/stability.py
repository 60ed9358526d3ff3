"""What a page says about a threshold that was picked on its own rows: its range, and the figures to expect."""

import math
from typing import TYPE_CHECKING

import numpy as np

from cutline.decision.wording import goal_met_sentence
from cutline.formatting import join_words
from cutline.page import schema
from cutline.page.options import Options
from cutline.page.slider.axis import Axis
from cutline.page.slider.digits import decimals, is_score
from cutline.page.wording import threshold_text, title_in_sentence, value_text
from cutline.tasks.task import Task

if TYPE_CHECKING:
    from cutline.stability.table import Stability

MAX_FIGURES = 3


def slider_range(task: Task, axis: Axis, options: Options) -> schema.ThresholdRange | None:
    """The range of a single threshold, with the note that stands under the slider."""
    if not options.stability or (found := _stability(task)) is None or "threshold" not in found.table.index:
        return None
    low, high = _rounded_range(task, found, options)
    moves = "and 95% of resamples agree"
    if not _is_fixed(found):
        moves = f"and 95% of resamples put it from {threshold_text(low)} to {threshold_text(high)} (the bracket)"
    note = f"It was picked on these rows, {moves}."
    if not options.summary:
        note += f" {_expected_sentence(task, found, options, 1)}"
    start, end = axis.position(np.array([low, high])).tolist()
    return {"low": low, "high": high, "start": start, "end": end, "note": note}


def stability_sentences(task: Task, options: Options) -> str | None:
    """For the summary, in place of the warning that the results are optimistic."""
    if (found := _stability(task)) is None:
        return None
    purpose = ", for peak F1" if task.is_at_peak_f1 else ""
    if "threshold" in found.table.index:
        opening = f"The {_noun(task)} was picked on these rows{purpose}. {_range_sentence(task, found, options)}"
    else:
        opening = "The thresholds were picked on these rows."
    text = f"{opening} {_expected_sentence(task, found, options, MAX_FIGURES)}"
    if not math.isnan(found.goal_met):
        text += f" {goal_met_sentence(found.goal_met)}"
    return text


def _noun(task: Task) -> str:
    return "tolerance" if task.kind == "regression" else "threshold"


def _stability(task: Task) -> "Stability | None":
    if not task.is_tuned:
        return None
    from cutline.stability.own import own_stability  # Most pages do not need it.

    return own_stability(task)


def _is_fixed(found: "Stability") -> bool:
    return bool(found.table["low"]["threshold"] == found.table["high"]["threshold"])


def _range_sentence(task: Task, found: "Stability", options: Options) -> str:
    if _is_fixed(found):
        return "It is the same in 95% of resamples."
    low, high = map(threshold_text, _rounded_range(task, found, options))
    return f"In 95% of resamples it lies from {low} to {high}."


def _expected_sentence(task: Task, found: "Stability", options: Options, most: int) -> str:
    """The metrics that the choice was about come first, then the headline."""
    table, expected = task.metric_table, found.table["expected"]
    wanted = dict.fromkeys([str(found.metric), *task.limited_metrics, *options.headline_of(task)])
    names = [name for name in wanted if name in table and name in expected][:most]
    figures = [
        f"{title_in_sentence(options.aliases.rename(table[name]))} "
        + value_text(table[name], expected[name], task.limits_on(name))
        + (" for as many rows" if name == "cost" else "")
        for name in names
    ]
    return f"On new rows, expect {join_words(figures)}."


def _rounded_range(task: Task, found: "Stability", options: Options) -> tuple[float, float]:
    """Round the ends outwards. At rows=0, an end that would still be some row's score moves further."""
    low, high = (float(found.table[end]["threshold"]) for end in ("low", "high"))

    def outwards(value: float, direction: int) -> float:
        sizes = [size for size in (high - low, abs(value)) if 1e-290 < size < math.inf]
        power = math.floor(math.log10(min(sizes, default=1))) - 1
        steps = direction * math.ceil(round(direction * value / 10.0**power, 9))
        candidates = decimals(10.0 * steps + direction * np.array([0.0, 5, 1, 3, 7]), np.full(5, power - 1.0))
        is_hidden = is_score(task.sweep, candidates) & options.private
        return float(candidates[is_hidden.argmin()]) + 0.0  # The sum turns -0.0 into 0.0.

    return outwards(low, -1), outwards(high, 1)
