"""The sentences of a verdict, for `check`, for a comparison's `max_drop`, and for the page."""

import math
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from cutline.decision.findings import FailingGroups, Finding
from cutline.formatting import beside, join_words, parse, side, significant, stated_percent

MAX_GROUPS_IN_DETAIL = 3
# The page's status line follows the slider without Python. `src/frontend/schema/generate.py` copies these templates
# into the front end, which fills them in.
STATUS_LINES = {
    "met": "✓ Meets the goal: {limits}",
    "missed": "✕ Misses the goal: {limits}",
    "unknown": "? This page cannot check {limits} here",
    "groupsMiss": "✓ Meets the goal, but not in {groups}",
    "groupsUnjudged": "✓ Meets the goal; {groups} cannot be judged",
    "withConfidence": "{limits} with {confidence} confidence",
}


class Figures(NamedTuple):
    """A finding's numbers as text."""

    value: str
    limit: str
    bound: str


class Style(NamedTuple):
    """How a verdict's names and numbers are written. Python has "recall is 0.2", and the page "Recall is 20.0%"."""

    metric_title: Callable[[str], str]  # A metric at the start of a sentence.
    metric_word: Callable[[str], str]  # A metric inside a sentence.
    name: Callable[[Any], str]  # The name of a group, a class or a model.
    figures: Callable[[Finding], Figures]
    most_names: int  # A longer list ends in "and 5 more".


def _python_figures(finding: Finding) -> Figures:
    limit = finding.requirement.value
    shown = _limit_text(limit, [finding.value, finding.bound])
    return Figures(_value_text(finding.value, limit, shown), shown, _value_text(finding.bound, limit, shown))


PYTHON = Style(str, str, repr, _python_figures, most_names=13)


def goal_sentence(met: bool, threshold: str = "") -> str:
    where = f" at threshold {threshold}" if threshold else ""
    return f"The goal is {'met' if met else 'not met'}{where}."


def drop_sentence(met: bool, baseline: str) -> str:
    return f"{'No' if met else 'A'} model falls too far behind {baseline!r}."


def finding_sentence(finding: Finding, style: Style = PYTHON) -> str:
    metric, rule, _ = finding.requirement
    value, limit, bound = style.figures(finding)
    text = f"{style.metric_title(metric)} is {value}, and must be {rule.replace('_', ' ')} {limit}"
    if finding.confidence and not math.isnan(finding.value):
        if math.isnan(finding.bound):
            bound = finding.method  # It says why there is no interval.
        return f"{text} with {stated_percent(finding.confidence)} confidence (its bound is {bound})."
    if finding.met and not math.isnan(finding.bound) and finding.requirement.shortfall(finding.bound):
        return f"{text}, but its 95% interval reaches {bound}."
    return f"{text}."


def finding_line(finding: Finding) -> str:
    """A line of a printed verdict."""
    return f"{'met' if finding.met else 'missed'}: {finding_sentence(finding)}"


def group_sentences(groups: FailingGroups, style: Style = PYTHON, hidden: Sequence[str] = ()) -> list[str]:
    """Name the groups that miss the goal or cannot be judged. The values of `hidden` metrics are left out."""

    def describe(finding: Finding) -> str:
        word = style.metric_word(finding.requirement.metric)
        return word if finding.requirement.metric in hidden else f"{word} {style.figures(finding).value}"

    def subject(names: list[str]) -> str:
        return f"The {'group' if len(names) == 1 else 'groups'} {join_words(names, style.most_names)}"

    sentences = []
    if below_limit := groups.below_limit:
        names = [style.name(group) for group in below_limit]
        if len(below_limit) <= MAX_GROUPS_IN_DETAIL:
            names = [f"{style.name(group)} ({', '.join(map(describe, groups.failed[group]))})" for group in below_limit]
        sentences.append(f"{subject(names)} {'misses' if len(names) == 1 else 'miss'} the goal.")
    if groups.unjudged:
        names = [style.name(group) for group in groups.unjudged]
        metrics = " or ".join(map(style.metric_word, groups.undefined))
        sentences.append(f"{subject(names)} cannot be judged, as {metrics} is undefined there.")
    return sentences


def tuned_sentence(subject: str = "The threshold was", *, for_peak_f1: bool = False) -> str:
    """Warn that metrics are optimistic on the rows that the threshold was tuned on."""
    purpose = ", for peak F1" if for_peak_f1 else ""
    return f"{subject} picked on these rows{purpose}, so results on new rows will likely be a little worse."


def projection_sentence(prevalence: float, positive: str) -> str:
    return f"These figures are a projection to {stated_percent(prevalence)} {positive}, not a measurement."


def _limit_text(limit: float, numbers: list[float]) -> str:
    """Format a limit with six digits, or more if they are needed to tell it apart from one of the numbers."""
    others = [number for number in numbers if math.isfinite(number) and side(number, limit)]
    return beside(limit, others, lambda extra: _digits(limit, 6 + extra))


def _value_text(number: float, limit: float, shown_limit: str) -> str:
    """Format a value with four digits, or more if they are needed to tell it apart from the limit as shown."""
    if math.isfinite(limit) and not side(number, limit):
        return shown_limit
    limits = [parse(shown_limit)] if math.isfinite(limit) else []
    return beside(number, limits, lambda extra: _digits(number, 4 + extra))


def _digits(number: float, digits: int) -> str:
    """Format with this many significant digits, but never round away digits before the decimal point."""
    return significant(number, max(digits, len(f"{abs(number):.0f}")))
