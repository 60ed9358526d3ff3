"""The few plain sentences that open a report. They hold at the author's threshold, whatever the reader drags."""

import math
from functools import singledispatch
from typing import Any

import numpy as np

from cutline.decision.results import OperatingPoint
from cutline.decision.verdicts import FailingGroups, Finding, examine
from cutline.formatting import count_text, percent, stated_percent
from cutline.page.codes import ends
from cutline.page.goal import watched
from cutline.page.options import Options
from cutline.page.privacy import withheld
from cutline.page.wording import amount, in_text, joined, limit_text, lower, roughly, value_text
from cutline.tasks.binary import Binary
from cutline.tasks.evaluation import Evaluation
from cutline.tasks.multiclass import Multiclass
from cutline.tasks.multilabel import Multilabel
from cutline.tasks.regression import Regression


def summary(ev: Evaluation, options: Options) -> dict[str, Any]:
    values = ev.metrics()
    lines = [outcome(ev), _costs(ev), _baselines(ev, options), _origin(ev)]
    table = None
    if isinstance(point := ev.explicit_threshold, OperatingPoint) and not ev.is_tuned:
        names = [
            name for name in [*options.headline_of(ev), "cost_per_row"] if name in point.metrics and name in values
        ]
        metrics = [ev.metric_table[name] for name in dict.fromkeys(names)]
        table = [
            ["Rows", *(metric.title for metric in metrics)],
            ["Where it was chosen", *(_value(ev, metric.name, point.metrics[metric.name]) for metric in metrics)],
            ["In this report", *(_value(ev, metric.name, values[metric.name]) for metric in metrics)],
        ]
    return {"verdict": _verdict(ev, options), "lines": [line for line in lines if line], "table": table}


def _value(ev: Evaluation, name: str, value: float) -> str:
    return value_text(ev.metric_table[name], value, ev.limits_on(name))


@singledispatch
def outcome(ev: Evaluation) -> str:
    """What the model does, in a sentence or two."""
    values = ev.metrics()
    figures = [f"{lower(ev.metric_table[name])} is {_value(ev, name, values[name])}" for name in ev.headline]
    return f"On these {ev.size_text()}, {joined(figures)}."


@outcome.register
def _(ev: Binary) -> str:
    cells, values = ev.matrix(), ev.metrics()
    recall = _value(ev, "recall", values["recall"])
    if ev.rows.has_no_answer:
        found = f"It flags {percent(values['recall'])} of the {in_text(ev.labels[0])} rows."
        return f"{_answered(ev).capitalize()} {found}"
    if ev.has_zone:
        low, high = map(roughly, ends(ev.threshold))
        found = f"It flags {recall} of the {in_text(ev.labels[0])} rows by itself."
        return f"With scores from {low} up to {high} left for review, {_answered(ev)} {found}"
    start = "The model" if ev.threshold is None else f"At a threshold of {roughly(ev.threshold)}, the model"
    share = "" if math.isnan(values["recall"]) else f" ({recall})"
    caught = (
        f"catches {count_text(cells.tp)} of the {count_text(cells.tp + cells.fn)} {in_text(ev.labels[0])} rows{share}"
    )
    if not cells.tp + cells.fp:
        return f"{start} flags nothing, and so {caught}."
    flagged = _value(ev, "flagged", values["flagged"])
    return (
        f"{start} {caught}. It flags {flagged} of all rows, and {count_text(cells.fp)} of those "
        f"{count_text(cells.tp + cells.fp)} ({percent(cells.fp / (cells.tp + cells.fp))}) by mistake."
    )


@outcome.register
def _(ev: Multiclass) -> str:
    pairs = ev.pairs(ev.threshold)
    right, total = pairs.count[pairs.actual == pairs.predicted].sum(), pairs.count.sum()
    accuracy = _value(ev, "accuracy", right / total)
    text = f"The model gets {count_text(right)} of {count_text(total)} rows right ({accuracy})."
    if ev.threshold is not None:
        text = f"At a confidence of {roughly(ev.threshold)} or more, {_answered(ev)}"
    elif ev.rows.has_no_answer:
        text = _answered(ev).capitalize()
    if (mistakes := ev.confusions()).empty:
        return text
    actual, predicted, count, *_ = next(mistakes.itertuples(index=False))
    rows = f"{count_text(count)} row{'' if count == 1 else 's'}"
    return f"{text} Its commonest mistake is to take {in_text(actual)} for {in_text(predicted)} ({rows})."


@outcome.register
def _(ev: Multilabel) -> str:
    values, cut = ev.metrics(), ev.threshold
    start = (
        "The"
        if cut is None
        else f"At a threshold of {roughly(cut)}, the"
        if ends(cut)
        else "With a threshold for each label, the"
    )
    text = f"{start} model finds {_value(ev, 'recall_micro', values['recall_micro'])} of the labels that apply"
    text += (
        ""
        if math.isnan(values["precision_micro"])
        else f", and {_value(ev, 'precision_micro', values['precision_micro'])} of those that it gives are right"
    )
    return f"{text}. {_value(ev, 'exact_match', values['exact_match'])} of the rows have every label right."


@outcome.register
def _(ev: Regression) -> str:
    values, constant = ev.metrics(), ev.baseline()["mae"]
    error, within = (_value(ev, name, values[name]) for name in ("mae", "within_tolerance"))
    return (
        f"A prediction is off by {error} on average, where always answering the mean is off by "
        f"{amount(constant)}. {within} are off by no more than {roughly(ev.threshold)}."
    )


def _answered(ev: Evaluation) -> str:
    values = ev.metrics()
    if not values["coverage"]:
        return "the model answers no row."
    coverage, precision = (_value(ev, name, values[name]) for name in ("coverage", "answer_precision"))
    return f"the model answers {coverage} of the rows, and {precision} of its answers are right."


def _costs(ev: Evaluation) -> str:
    if not ev.prices:
        return ""
    values, constant = ev.metrics(), ev.baseline()["cost"]
    saving = constant - values["cost"]
    against = f"{amount(abs(saving))} {'less' if saving > 0 else 'more'} than" if saving else "the same as"
    text = f"Its answers cost {_value(ev, 'cost', values['cost'])}. That is {against} {_cheapest_answer(ev)}."
    if "amount_caught" in values:
        text += f" It catches {_value(ev, 'amount_caught', values['amount_caught'])} of the amount at stake."
    return text


def _cheapest_answer(ev: Evaluation) -> str:
    if not isinstance(ev, Binary) or ev.has_zone:
        return "the best constant answer"
    every, none = ev.values_at(["cost"], np.array([-np.inf, np.inf]))["cost"]
    return f"flagging {'every row' if every < none else 'no row'}, the cheaper of the two constant answers"


def _baselines(ev: Evaluation, options: Options) -> str:
    values, baseline, beaten = ev.metrics(), ev.baseline(), []
    metrics = [
        ev.metric_table[name] for name in watched(ev, options) if name != "cost"
    ]  # Costs have their own sentence.
    for metric in (metric for metric in metrics if metric.better != "zero"):
        higher, constant = metric.better == "higher", baseline[metric.name]
        aced = metric.percent and constant == higher  # Flagging every row has a recall of 100%: no model beats that.
        if not aced and (values[metric.name] - constant) * (1 if higher else -1) < 1e-12:
            own, other = (_value(ev, metric.name, value) for value in (values[metric.name], constant))
            beaten.append(f"{lower(metric)} ({own} against {other})")
    return f"It does not beat the best constant answer on {joined(beaten)}." if beaten else ""


def _origin(ev: Evaluation) -> str:
    if ev.projected_prevalence:
        share = stated_percent(ev.projected_prevalence)
        return f"These figures are a projection to {share} {in_text(ev.labels[0])}, not a measurement."
    if ev.is_at_peak_f1:
        return "The threshold was picked on these rows, for peak F1, so new rows will likely do a little worse."
    if ev.is_tuned and not ev.shares_threshold:
        return "The threshold was picked on these rows, so new rows will likely do a little worse."
    return "The threshold was chosen on other rows:" if isinstance(ev.explicit_threshold, OperatingPoint) else ""


def _verdict(ev: Evaluation, options: Options) -> dict[str, Any] | None:
    if ev.goal is None or not ev.goal._requirements:
        return None
    findings = examine(ev, ev.goal._requirements, ev.threshold, 0.95)
    met = all(found.met for found in findings)
    reasons = [_reason(ev, found) for found in findings if found.met == met]
    groups = _failing_groups(ev, withheld(ev, "group", options)) if met else []
    return {"met": met, "title": f"The goal is {'met' if met else 'not met'}.", "text": " ".join([*reasons, *groups])}


def _failing_groups(ev: Evaluation, hidden: list[str]) -> list[str]:
    groups, sentences = FailingGroups.of(ev, hidden), []
    if missing := groups.missing:
        told = [
            f"{in_text(name)} ({_misses(ev, groups.failed[name], hidden)})" if len(missing) <= 3 else in_text(name)
            for name in missing
        ]
        who = f"The groups {joined(told)} miss" if len(told) > 1 else f"The group {joined(told)} misses"
        sentences.append(f"{who} the goal.")
    if told := [in_text(name) for name in groups.unjudged]:
        who = f"The group{'s' * (len(told) > 1)} {joined(told)}"
        metrics = " or ".join(lower(ev.metric_table[name]) for name in groups.undefined)
        sentences.append(f"{who} cannot be judged, as {metrics} is undefined there.")
    return sentences


def _misses(ev: Evaluation, missed: list[Finding], hidden: list[str]) -> str:
    values = [(ev.metric_table[found.requirement.metric], found.value) for found in missed]
    return ", ".join(
        lower(one) if one.name in hidden else f"{lower(one)} {_value(ev, one.name, value)}" for one, value in values
    )


def _reason(ev: Evaluation, found: Finding) -> str:
    metric, rule = ev.metric_table[found.requirement.metric], found.requirement.rule.replace("_", " ")
    limit = limit_text(metric, found.requirement.value)
    text = f"{metric.title} is {_value(ev, metric.name, found.value)}, and must be {rule} {limit}"
    bound = _value(ev, metric.name, found.bound)
    if found.confidence:
        return f"{text} with {stated_percent(found.confidence)} confidence; its bound is {bound}."
    if found.met and not math.isnan(found.bound) and found.requirement.shortfall(found.bound):
        return f"{text}, but that could be luck: its 95% interval reaches {bound}."
    return f"{text}."
