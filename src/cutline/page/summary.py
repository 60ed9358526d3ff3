"""The few plain sentences that open a report. They hold at the author's threshold, whatever the reader drags."""

import math
from functools import singledispatch

import numpy as np

from cutline.decision.findings import Finding, examine
from cutline.decision.goals import requirements_of
from cutline.decision.operating_point import OperatingPoint
from cutline.decision.wording import (
    Figures,
    Style,
    finding_sentence,
    goal_sentence,
    group_sentences,
    projection_sentence,
    tuned_sentence,
)
from cutline.formatting import count_text, join_words, percent
from cutline.page import schema
from cutline.page.goal import watched
from cutline.page.options import Options
from cutline.page.privacy import withheld
from cutline.page.wording import amount, in_text, limit_text, lower, roughly, value_text
from cutline.tasks.binary import Binary
from cutline.tasks.check import failing_groups
from cutline.tasks.multiclass import Multiclass
from cutline.tasks.multilabel import Multilabel
from cutline.tasks.regression import Regression
from cutline.tasks.task import Task
from cutline.thresholds.apply import ends
from cutline.thresholds.kinds import in_brief


def summary(task: Task, options: Options) -> schema.Summary:
    values = task.metrics()
    lines = [outcome(task), _costs(task), _baselines(task, options), _origin(task)]
    table = None
    if isinstance(point := task.explicit_threshold, OperatingPoint) and not task.is_tuned:
        names = [
            name for name in [*options.headline_of(task), "cost_per_row"] if name in point.metrics and name in values
        ]
        metrics = [task.metric_table[name] for name in dict.fromkeys(names)]
        table = [
            ["Rows", *(metric.title for metric in metrics)],
            ["Where it was chosen", *(_value(task, metric.name, point.metrics[metric.name]) for metric in metrics)],
            ["In this report", *(_value(task, metric.name, values[metric.name]) for metric in metrics)],
        ]
    return {"verdict": _verdict(task, options), "lines": [line for line in lines if line], "table": table}


def _value(task: Task, name: str, value: float) -> str:
    return value_text(task.metric_table[name], value, task.limits_on(name))


@singledispatch
def outcome(task: Task) -> str:
    """What the model does, in a sentence or two."""
    values = task.metrics()
    figures = [f"{lower(task.metric_table[name])} is {_value(task, name, values[name])}" for name in task.headline]
    return f"On these {task.size_text()}, {join_words(figures)}."


@outcome.register
def _(task: Binary) -> str:
    cells, values = task.matrix(), task.metrics()
    recall = _value(task, "recall", values["recall"])
    if task.rows.has_no_answer:
        found = f"It flags {percent(values['recall'])} of the {in_text(task.labels[0])} rows."
        return f"{_answered(task).capitalize()} {found}"
    if task.has_zone:
        low, high = map(roughly, ends(task.threshold))
        found = f"It flags {recall} of the {in_text(task.labels[0])} rows by itself."
        return f"With scores from {low} up to {high} left for review, {_answered(task)} {found}"
    start = (
        "The model" if task.threshold is None else f"At a threshold of {in_brief(task.threshold, roughly)}, the model"
    )
    share = "" if math.isnan(values["recall"]) else f" ({recall})"
    caught = (
        f"catches {count_text(cells.tp)} of the {count_text(cells.tp + cells.fn)} {in_text(task.labels[0])} rows{share}"
    )
    if not cells.tp + cells.fp:
        return f"{start} flags nothing, and so {caught}."
    flagged = _value(task, "flagged", values["flagged"])
    return (
        f"{start} {caught}. It flags {flagged} of all rows, and {count_text(cells.fp)} of those "
        f"{count_text(cells.tp + cells.fp)} ({percent(cells.fp / (cells.tp + cells.fp))}) by mistake."
    )


@outcome.register
def _(task: Multiclass) -> str:
    pairs = task.pairs(task.threshold)
    right, total = pairs.count[pairs.actual == pairs.predicted].sum(), pairs.count.sum()
    accuracy = _value(task, "accuracy", right / total)
    text = f"The model gets {count_text(right)} of {count_text(total)} rows right ({accuracy})."
    if task.threshold is not None:
        text = f"At a confidence of {in_brief(task.threshold, roughly)} or more, {_answered(task)}"
    elif task.rows.has_no_answer:
        text = _answered(task).capitalize()
    if (mistakes := task.confusions()).empty:
        return text
    actual, predicted, count, *_ = next(mistakes.itertuples(index=False))
    rows = f"{count_text(count)} row{'' if count == 1 else 's'}"
    return f"{text} Its commonest mistake is to take {in_text(actual)} for {in_text(predicted)} ({rows})."


@outcome.register
def _(task: Multilabel) -> str:
    values, cut = task.metrics(), task.threshold
    start = (
        "The"
        if cut is None
        else f"At a threshold of {in_brief(cut, roughly)}, the"
        if ends(cut)
        else "With a threshold for each label, the"
    )
    text = f"{start} model finds {_value(task, 'recall_micro', values['recall_micro'])} of the labels that apply"
    text += (
        ""
        if math.isnan(values["precision_micro"])
        else f", and {_value(task, 'precision_micro', values['precision_micro'])} of those that it gives are right"
    )
    return f"{text}. {_value(task, 'exact_match', values['exact_match'])} of the rows have every label right."


@outcome.register
def _(task: Regression) -> str:
    values, constant = task.metrics(), task.baseline()["mae"]
    error, within = (_value(task, name, values[name]) for name in ("mae", "within_tolerance"))
    return (
        f"A prediction is off by {error} on average, where always answering the mean is off by "
        f"{amount(constant)}. {within} are off by no more than {in_brief(task.threshold, roughly)}."
    )


def _answered(task: Task) -> str:
    values = task.metrics()
    if not values["coverage"]:
        return "the model answers no row."
    coverage, precision = (_value(task, name, values[name]) for name in ("coverage", "answer_precision"))
    return f"the model answers {coverage} of the rows, and {precision} of its answers are right."


def _costs(task: Task) -> str:
    if not task.prices:
        return ""
    values, constant = task.metrics(), task.baseline()["cost"]
    saving = constant - values["cost"]
    against = f"{amount(abs(saving))} {'less' if saving > 0 else 'more'} than" if saving else "the same as"
    text = f"Its answers cost {_value(task, 'cost', values['cost'])}. That is {against} {_cheapest_answer(task)}."
    if "amount_caught" in values:
        text += f" It catches {_value(task, 'amount_caught', values['amount_caught'])} of the amount at stake."
    return text


def _cheapest_answer(task: Task) -> str:
    if not isinstance(task, Binary) or task.has_zone:
        return "the best constant answer"
    every, none = task.values_at_each(["cost"], np.array([-np.inf, np.inf]))["cost"]
    return f"flagging {'every row' if every < none else 'no row'}, the cheaper of the two constant answers"


def _baselines(task: Task, options: Options) -> str:
    values, baseline, beaten = task.metrics(), task.baseline(), []
    metrics = [
        task.metric_table[name] for name in watched(task, options) if name != "cost"
    ]  # Costs have their own sentence.
    for metric in (metric for metric in metrics if metric.better != "zero"):
        higher, constant = metric.better == "higher", baseline[metric.name]
        aced = metric.percent and constant == higher  # Flagging every row has a recall of 100%: no model beats that.
        if not aced and (values[metric.name] - constant) * (1 if higher else -1) < 1e-12:
            own, other = (_value(task, metric.name, value) for value in (values[metric.name], constant))
            beaten.append(f"{lower(metric)} ({own} against {other})")
    return f"It does not beat the best constant answer on {join_words(beaten)}." if beaten else ""


def _origin(task: Task) -> str:
    if task.projected_prevalence:
        return projection_sentence(task.projected_prevalence, in_text(task.labels[0]))
    if task.is_tuned and not task.shares_threshold:
        return tuned_sentence(for_peak_f1=task.is_at_peak_f1)
    return "The threshold was chosen on other rows:" if isinstance(task.explicit_threshold, OperatingPoint) else ""


def _verdict(task: Task, options: Options) -> schema.SummaryVerdict | None:
    if task.goal is None or not requirements_of(task.goal):
        return None
    findings = examine(task, requirements_of(task.goal), task.threshold, 0.95)
    met = all(found.met for found in findings)
    style = _page_style(task)
    sentences = [finding_sentence(found, style) for found in findings if found.met == met]
    if met:
        hidden = withheld(task, "group", options)
        sentences += group_sentences(failing_groups(task, hidden), style, hidden)
    return {"met": met, "title": goal_sentence(met), "text": " ".join(sentences)}


def _page_style(task: Task) -> Style:
    table = task.metric_table

    def figures(finding: Finding) -> Figures:
        name, _, limit = finding.requirement
        return Figures(
            _value(task, name, finding.value), limit_text(table[name], limit), _value(task, name, finding.bound)
        )

    return Style(lambda name: table[name].title, lambda name: lower(table[name]), in_text, figures, most_names=6)
