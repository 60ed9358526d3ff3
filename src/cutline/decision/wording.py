"""The sentences of a verdict, for `check`, for a comparison's `max_drop`, and for the page."""

import math
from collections.abc import Callable, Collection, Sequence
from typing import Any, NamedTuple

from cutline.decision.findings import FailingGroups, Finding
from cutline.errors import counted
from cutline.formatting import beside, join_words, parse, side, significant, stated_percent

MAX_GROUPS_IN_DETAIL = 3  # Only the worst are named with their values.
PLURALS = {"group": "groups", "class": "classes"}
NO_LIMIT_ON_EACH = (
    "No limit was checked in each group: a review budget and a total cost limit only all rows together. "
    "To compare the groups, limit the gap in flagged or in cost_per_row."
)
# The page's status line follows the slider without Python. `src/frontend/schema/generate.py` copies these templates
# into the front end, which fills them in.
STATUS_LINES = {
    "met": "✓ Meets the goal: {limits}",
    "partMet": "✓ Meets {limits}",
    "trivial": "✓ Meets the goal, but {behaviour}",
    "missed": "✕ Misses the goal: {limits}",
    "unknown": "? This page cannot check {limits} here",
    "groupsMiss": "✓ Meets the goal, but not in {groups}",
    "groupsUnjudged": "✓ Meets the goal; {groups} cannot be judged",
    "groupsUnknown": "✓ Meets the goal overall; not every group is checked",
    "gap": "gap in {limit}",
    "inParts": "{limit} in {parts}",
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


def finding_sentence(finding: Finding, style: Style = PYTHON, hidden: Collection[str] = ()) -> str:
    """The groups' values of `hidden` metrics are left out."""
    metric, rule, _ = finding.requirement
    value, limit, bound = style.figures(finding)
    title, demand = style.metric_title(metric), f"must be {rule.replace('_', ' ')} {limit}"
    if rule == "max_gap":
        demand = f"must differ by at most {limit}"
        if metric in hidden:
            return f"{title} {demand} between groups, and {'does' if finding.met else 'does not'}."
        if math.isnan(finding.value):
            return f"{title} {demand} between groups, but is defined in fewer than two groups."
        lowest, highest = map(style.name, finding.part)
        low_rows, high_rows = (counted(rows, "row") for rows in finding.rows)
        ends = f"the groups {lowest} (lowest; {low_rows}) and {highest} (highest; {high_rows})"
        between = "groups" if lowest == highest else ends
        text = f"{title} differs by {value} between {between}, and {demand}"
    elif finding.scope == "group" and metric in hidden:
        return f"{title} {demand} in each group, and {'is' if finding.met else 'is not'}."
    elif finding.scope:
        where = f"in the {'' if math.isnan(finding.value) else 'worst '}{finding.scope} {style.name(finding.part)}"
        if finding.rows:
            where += f" ({counted(finding.rows[0], 'row')})"
        text = f"{title} is {value} {where}, and {demand} in each {finding.scope}"
    else:
        text = f"{title} is {value}, and {demand}"
    if finding.confidence and not math.isnan(finding.value):
        if math.isnan(finding.bound):
            bound = finding.method  # It says why there is no interval.
        return f"{text} with {stated_percent(finding.confidence)} confidence (its bound is {bound})."
    if finding.met and not math.isnan(finding.bound) and finding.requirement.shortfall(finding.bound):
        return f"{text}, but its 95% interval reaches {bound}."
    return f"{text}."


def finding_line(finding: Finding) -> str:
    """A line of a printed verdict. A miss has its interval, which shows whether it could be chance."""
    line = f"{'met' if finding.met else 'missed'}: {finding_sentence(finding)}"
    if finding.met or finding.confidence or math.isnan(finding.low) or math.isnan(finding.high):
        return line
    limit = finding.requirement.value
    low, high = (_value_text(end, limit, _python_figures(finding).limit) for end in (finding.low, finding.high))
    return f"{line} Its 95% interval is {low} to {high}."


def group_sentences(
    groups: FailingGroups,
    style: Style = PYTHON,
    hidden: Sequence[str] = (),
    noun: str = "group",
    stated: Sequence[Finding] = (),
) -> list[str]:
    """Name the groups or classes that miss the goal or cannot be judged. `hidden` metrics' values are left out.

    The `stated` findings have their own sentences, which these do not repeat.
    """
    others = groups.without([one for one in stated if one.scope == noun and one.requirement.metric not in hidden])
    also = "also " if len(others.below_limit) < len(groups.below_limit) else ""
    groups = others

    def describe(finding: Finding) -> str:
        word = style.metric_word(finding.requirement.metric)
        if finding.requirement.metric in hidden:
            return word
        where = f" for {style.name(finding.part)}" if finding.scope == "class" and noun == "group" else ""
        value, _, bound = style.figures(finding)
        if not (finding.requirement.shortfall(finding.value) or math.isnan(finding.bound)):
            value += f" with a bound of {bound}"
        return f"{word} {value}{where}"

    def subject(names: list[str]) -> str:
        return f"The {noun if len(names) == 1 else PLURALS[noun]} {join_words(names, style.most_names)}"

    sentences = []
    if below_limit := groups.below_limit:
        names = [style.name(group) for group in below_limit]
        for place, group in enumerate(below_limit[:MAX_GROUPS_IN_DETAIL]):
            size = f"; {counted(groups.rows[group], 'row')}" if groups.rows else ""
            names[place] += f" ({', '.join(map(describe, groups.failed[group]))}{size})"
        sentences.append(f"{subject(names)} {also}{'misses' if len(names) == 1 else 'miss'} the goal.")
    if groups.unjudged:
        names = [style.name(group) for group in groups.unjudged]
        metrics = " or ".join(map(style.metric_word, groups.undefined))
        sentences.append(f"{subject(names)} cannot be judged, as {metrics} is undefined there.")
    return sentences


def crossed_sentence(columns: Sequence[Any], combinations: int, style: Style = PYTHON) -> str:
    names = join_words([style.name(column) for column in columns], most=len(columns))
    return f"The goal judges the {counted(combinations, 'combination')} of {names}, however small."


def trivial_sentence(behaviour: str) -> str:
    return f"At this threshold the model {behaviour}, which makes the groups alike but is of little use."


def tuned_sentence(subject: str = "The threshold was", *, for_peak_f1: bool = False) -> str:
    """Warn that metrics are optimistic on the rows that the threshold was tuned on."""
    purpose = ", for peak F1" if for_peak_f1 else ""
    return f"{subject} picked on these rows{purpose}, so results on new rows will likely be a little worse."


def goal_met_sentence(share: float) -> str:
    return f"The rows that a resample left out met the goal {share:.0%} of the time."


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
