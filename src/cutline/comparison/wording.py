"""The sentences that say which model to choose and how sure that is, for `repr`, the command line and the page."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple

import pandas as pd

from cutline.comparison.difference import Difference
from cutline.comparison.lead import LEVEL, Lead, could_be_chance, is_significant
from cutline.decision.findings import Finding, examine_goal
from cutline.decision.goals import has_limits
from cutline.decision.wording import PYTHON, Style, finding_sentence, group_sentences, tuned_sentence
from cutline.formatting import beside, fixed, join_words, significant, stated_percent, terminal_text
from cutline.metrics.metric import Metric
from cutline.tasks.check import failing_groups, failures
from cutline.tasks.task import Task

MAX_MODELS_IN_DETAIL = 3
MAX_REASONS = 3


class ComparisonStyle(NamedTuple):
    """How a comparison's names and numbers are written."""

    name: Callable[[str], str]
    value: Callable[[Metric, float, Sequence[float]], str]  # With the digits that tell it apart from some others.
    amount: Callable[[float], str]  # A secondary metric.
    verdict: Callable[[Task], Style]
    hidden: Callable[[Task], Sequence[str]]  # The metrics whose values in a group must not be shown.
    for_page: bool  # Whether shares differ by percentage points, and a minus sign is typographic.


IN_PYTHON = ComparisonStyle(
    repr,
    lambda metric, value, others: terminal_text(value, others),
    lambda amount: significant(amount, 3),
    lambda task: PYTHON,
    lambda task: (),
    for_page=False,
)


class Conclusion(NamedTuple):
    met: bool  # Whether any model meets the goal.
    title: str  # How many do. It is empty if the goal has no limit.
    misses: str  # Why the others miss it.
    lines: list[str]

    @property
    def sentences(self) -> list[str]:
        return [*filter(None, [f"{self.title} {self.misses}".strip()]), *self.lines]


def conclude(
    models: Mapping[str, Task],
    lead: Lead,
    metric: Metric,
    table: pd.DataFrame,
    secondary: pd.DataFrame,
    baseline: str | None,
    style: ComparisonStyle,
) -> Conclusion:
    passing = [str(name) for name in table.index[table["meets_goal"]]]
    lines = []
    if lead.leader and lead.recommended and len(models) > 1:
        lines.append(_choice(models, lead, passing, secondary, style))
        if (rival := lead.rival) is not None:
            task = models[lead.leader]
            lines.append(difference_sentence(task, metric, lead.leader, rival, lead.differences[rival], style))
        lines.append(_running_costs(secondary.loc[[lead.leader, *lead.tied] if lead.tied else passing], lead, style))
    elif lead.leader:
        task = models[lead.leader]
        value = style.value(metric, table[metric.name][lead.leader], task.limits_on(metric.name))
        lines.append(f"The {style.verdict(task).metric_word(metric.name)} of {style.name(lead.leader)} is {value}.")
    if baseline is not None and len(models) > 1:
        lines.append(_baseline_sentence(baseline, lead, table, style))
    lines += group_notes({name: models[name] for name in passing}, style)
    lines.append(_caveat(models, lead))
    title = ""
    if has_limits(next(iter(models.values())).goal):
        title = f"{len(passing)} of {len(models)} models {'meets' if len(passing) == 1 else 'meet'} the goal"
        title += (
            ", but not in every group."
            if any(failing_groups(models[name], style.hidden(models[name])).below_limit for name in passing)
            else "."
        )
    failing = {name: task for name, task in models.items() if name not in passing}
    return Conclusion(bool(passing), title, _misses(failing, bool(passing), style), list(filter(None, lines)))


def difference_sentence(
    task: Task, metric: Metric, first: str, second: str, difference: Difference, style: ComparisonStyle
) -> str:
    """Say how far the model `first`, whose task is given, is ahead of `second` or behind it, and if that is chance."""
    word, limits = style.verdict(task).metric_word(metric.name), task.limits_on(metric.name)
    a, b = difference.first, difference.second
    if not difference.value:
        return f"{style.name(first)} and {style.name(second)} have the same {word}, {style.value(metric, a, limits)}."
    opening = f"Compared with {style.name(second)}, {style.name(first)} is {margin_text(metric, difference, style)}"
    values = f"its {word} is {style.value(metric, a, [b, *limits])} against {style.value(metric, b, [a, *limits])}"
    if math.isnan(difference.p_value):
        return f"{opening}: {values}. That was not tested for chance, as {difference.method.removeprefix('none: ')}."
    verdict = "could be chance" if could_be_chance(difference) else "is unlikely to be chance"
    interval = f"{stated_percent(LEVEL)} interval of the difference: {interval_text(metric, difference, style)}"
    return f"{opening}, which {verdict}: {values} ({interval}; {_p_text(difference.p_value)})."


def margin_text(metric: Metric, difference: Difference, style: ComparisonStyle) -> str:
    """The first model's margin over the second, such as "cheaper by 2%" or "worse by 1.5 points"."""
    is_ahead, size = metric.merit(difference.first) > metric.merit(difference.second), abs(difference.value)
    amount = _number(metric, size, style) + unit_text(metric, style, size)
    if metric.needs != "costs":
        return f"{'better' if is_ahead else 'worse'} by {amount}"
    if min(difference.first, difference.second) > 0:  # With gains among the costs, a percentage would mislead.
        amount = f"{significant(100 * size / difference.second, 2)}%"
    return f"{'cheaper' if is_ahead else 'more costly'} by {amount}"


def interval_text(metric: Metric, difference: Difference, style: ComparisonStyle, unit: bool = True) -> str:
    low, high = (signed_text(metric, end, style) for end in difference.interval(LEVEL))
    return f"{low} to {high}" + (unit_text(metric, style) if unit else "")


def signed_text(metric: Metric, number: float, style: ComparisonStyle) -> str:
    minus = "−" if style.for_page else "-"
    return ("+" if number > 0 else minus if number < 0 else "") + _number(metric, abs(number), style)


def group_notes(models: Mapping[str, Task], style: ComparisonStyle) -> list[str]:
    """Name the groups that miss the goal, for models that meet it as a whole."""
    models_by_text: dict[str, list[str]] = {}
    for name, task in models.items():
        hidden = style.hidden(task)
        if sentences := group_sentences(failing_groups(task, hidden), style.verdict(task), hidden):
            models_by_text.setdefault(" ".join(sentences), []).append(name)
    notes = [f"With {_names(names, style)}, {text[0].lower()}{text[1:]}" for text, names in models_by_text.items()]
    if others := [name for names in list(models_by_text.values())[MAX_MODELS_IN_DETAIL:] for name in names]:
        return [*notes[:MAX_MODELS_IN_DETAIL], f"Some groups fall short with {_names(others, style)} too."]
    return notes


def _choice(
    models: Mapping[str, Task], lead: Lead, passing: list[str], secondary: pd.DataFrame, style: ComparisonStyle
) -> str:
    assert lead.leader and lead.recommended
    chosen, task = style.name(lead.recommended), models[lead.recommended]
    rivals = [difference for name, difference in lead.differences.items() if name in passing]
    if len(passing) == 1:
        text = f"Choose {chosen}, the only model that meets the goal."
    elif lead.recommended != lead.leader:
        own, leading = secondary.T[lead.recommended], secondary.T[lead.leader]
        savings = [
            f"{name} {style.amount(own[name])} against {style.amount(leading[name])}"
            for name in own.index[own < leading]
        ]
        others = [name for name in [lead.leader, *lead.tied] if name != lead.recommended]
        is_least = (own.fillna(math.inf) <= secondary.loc[others].fillna(math.inf)).to_numpy().all()
        cheaper = "costs least to run" if is_least else f"costs less to run than {style.name(lead.leader)}"
        text = (
            f"Choose {chosen}: these rows cannot tell it apart from the best, {style.name(lead.leader)}, "
            f"and it {cheaper} ({', '.join(savings)})."
        )
    elif lead.tied:
        text = f"Choose {chosen} as a best guess: these rows cannot tell it apart from {_names(lead.tied, style)}."
    elif rivals and all(map(is_significant, rivals)):
        beaten = style.name(next(name for name in passing if name != lead.leader))
        if len(passing) > 2:
            beaten = "every other model" + (" that meets the goal" if len(passing) < len(models) else "")
        text = f"Choose {chosen}: it clearly beats {beaten}."
    else:
        text = f"Choose {chosen} as a best guess: it is ahead on these rows."
    if has_limits(task.goal):
        findings = [found for found in examine_goal(task, LEVEL) if found.met and not math.isnan(found.bound)]
        if narrow := [found for found in findings if found.requirement.shortfall(found.bound)]:
            return f"{text} It may miss the goal on new rows: {_reasons(narrow, style.verdict(task))}"
    return text


def _running_costs(secondary: pd.DataFrame, lead: Lead, style: ComparisonStyle) -> str:
    """Which of these models is lowest in each secondary metric, unless the choice already says so."""
    lowest = {}
    for name in secondary.columns:
        values = secondary[name].dropna()
        if values.nunique() > 1:
            lowest[name] = values.index[values == values.min()], style.amount(values.min())
    if lead.tied and lowest and all(lead.recommended in names for names, _ in lowest.values()):
        if lead.recommended != lead.leader:
            return ""
        return f"Of the models that cannot be told apart, {_names([str(lead.leader)], style)} also costs least to run."
    if lead.tied and lowest:
        each = [f"{_names(names, style)} in {name} ({least})" for name, (names, least) in lowest.items()]
        return f"Of the models that cannot be told apart, the one that costs least to run is {join_words(each)}."
    return " ".join(f"Lowest in {name}: {_names(names, style)} ({least})." for name, (names, least) in lowest.items())


def _baseline_sentence(baseline: str, lead: Lead, table: pd.DataFrame, style: ComparisonStyle) -> str:
    ahead = [str(name) for name in table.index[table["beats_baseline"]]]
    unsure = [name for name, difference in lead.over_baseline.items() if could_be_chance(difference)]
    untested = [name for name, difference in lead.over_baseline.items() if math.isnan(difference.p_value)]
    beating = [name for name in ahead if name not in unsure + untested]
    if ahead == unsure == [lead.leader] and lead.rival == baseline:
        return ""  # The sentence on the lead has just said so.
    claims = [f"is beaten by {_names(beating, style)}"] if beating else []
    if unsure:
        claims.append(f"trails {_names(unsure, style)} by a margin that could be chance")
    if untested:
        claims.append(f"trails {_names(untested, style)} on these rows")
    return f"The baseline, {style.name(baseline)}, {', and '.join(claims) or 'is beaten by no model'}."


def _misses(failing: Mapping[str, Task], any_passes: bool, style: ComparisonStyle) -> str:
    """Say why each model misses the goal or, if many do, why the nearest does."""
    missed = {name: failures(task) for name, task in failing.items()}

    def distance(name: str) -> float:
        return sum(float(found.requirement.shortfall(found.judged)) for found in missed[name])

    def reasons(name: str) -> str:
        return _reasons(missed[name], style.verdict(failing[name]))

    ranked = sorted(missed, key=distance)
    if not ranked:
        return ""
    if len(ranked) == 1:
        return f"It is missed by {style.name(ranked[0])}: {reasons(ranked[0])}"
    nearest = f"The nearest is {style.name(ranked[0])}: {reasons(ranked[0])}"
    return f"It is missed by {_names(failing, style)}. {nearest}" if any_passes else nearest


def _reasons(findings: Sequence[Finding], style: Style) -> str:
    """The findings as the end of a sentence."""
    inside = style._replace(metric_title=style.metric_word)
    return "; ".join(finding_sentence(found, inside).removesuffix(".") for found in findings[:MAX_REASONS]) + "."


def _caveat(models: Mapping[str, Task], lead: Lead) -> str:
    """Say that thresholds were picked on these rows, and what the tests allow for."""
    tested = [one for one in [*lead.differences.values(), *lead.over_baseline.values()] if not math.isnan(one.p_value)]
    picks = {one.threshold for one in tested}
    sentences, allowed = [], []
    if any(task.is_tuned and not task.shares_threshold for task in models.values()):
        sentences.append(tuned_sentence("Thresholds were"))
    if "picked again" in picks and "held fixed" not in picks:
        allowed.append("that")
    if any(one.clustered for one in tested):
        allowed.append("rows that belong to one cluster")
    if tested and lead.comparisons > 1:
        allowed.append(f"the {lead.comparisons:,} comparisons among {len(models)} models")
    if allowed:
        sentences.append(f"The test allows {join_words([f'for {one}' for one in allowed])}.")
    if "held fixed" in picks:
        sentences.append("The test takes those thresholds as given, so confirm a narrow lead on new rows.")
    if any(not one.paired for one in tested):
        sentences.append("Models that are not known to share their rows are tested as independent samples.")
    return " ".join(sentences)


def _p_text(p_value: float) -> str:
    if p_value < 0.001:
        return "p < 0.001"
    return "p = " + beside(p_value, [1 - LEVEL], lambda extra: fixed(p_value, (3 if p_value < 0.1 else 2) + extra))


def _number(metric: Metric, size: float, style: ComparisonStyle) -> str:
    return significant(100 * size if style.for_page and metric.percent else size, 2)


def unit_text(metric: Metric, style: ComparisonStyle, size: float = 0) -> str:
    if not (style.for_page and metric.percent):
        return ""
    return " point" if _number(metric, size, style) == "1" else " points"


def _names(models: Iterable[str], style: ComparisonStyle) -> str:
    return join_words([style.name(name) for name in models])
