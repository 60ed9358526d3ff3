"""The sentences that open a report. They describe the author's threshold, and do not follow the slider."""

import math
from functools import singledispatch

import numpy as np

from cutline.decision.findings import Finding, examine_goal
from cutline.decision.goals import has_limits
from cutline.decision.groups import crossed_columns, trivial_behaviour
from cutline.decision.operating_point import OperatingPoint
from cutline.decision.wording import (
    Figures,
    Style,
    crossed_sentence,
    finding_sentence,
    goal_sentence,
    group_sentences,
    projection_sentence,
    trivial_sentence,
    tuned_sentence,
)
from cutline.formatting import count_text, join_words, percent
from cutline.metrics.tables import METRICS
from cutline.page import schema
from cutline.page.breakdown_privacy import withheld
from cutline.page.breakdowns.findings import finding_sentences
from cutline.page.goal import is_perfect, watched
from cutline.page.options import Options
from cutline.page.provenance import decision_sentence, metric_rows, then_and_now
from cutline.page.slider.digits import shown_values, starting_threshold_text
from cutline.page.slider.stability import stability_sentences
from cutline.page.wording import (
    amount_text,
    in_points,
    limit_text,
    name_in_sentence,
    threshold_text,
    title_in_sentence,
    value_text,
)
from cutline.tasks.binary import Binary
from cutline.tasks.check import failing_classes, failing_groups
from cutline.tasks.multiclass import Multiclass
from cutline.tasks.multilabel import Multilabel
from cutline.tasks.regression import Regression
from cutline.tasks.task import Task
from cutline.thresholds.apply import ends, has_value_for_each


def summary(task: Task, options: Options) -> schema.Summary:
    findings = examine_goal(task, 0.95)
    missed = [found for found in findings if not found.met]
    lines = [_outcome(task, options), _cost_sentence(task), _baseline_sentence(task, options)]
    lines += [*finding_sentences(task, options, missed or findings), _caveat(task, options)]
    return {
        "verdict": _verdict(task, options, findings),
        "lines": [line for line in lines if line],
        "table": _validation_table(task, options),
    }


def _validation_table(task: Task, options: Options) -> list[list[str]] | None:
    """If the threshold was chosen on other rows, the headline metrics on those rows and on these."""
    if task.decision and not task.decision.is_on_same_rows:
        return then_and_now(task, task.decision, options)
    point = task.explicit_threshold
    if not isinstance(point, OperatingPoint) or task.is_tuned:
        return None
    chosen = {str(name): value for name, value in point.metrics.items()}
    return metric_rows(task, options, {"Where it was chosen": chosen, "In this report": task.values(task.threshold)})


def _value(task: Task, name: str, value: float) -> str:
    return value_text(task.metric_table[name], value, task.limits_on(name))


@singledispatch
def _outcome(task: Task, options: Options) -> str:
    """What the model does, in a sentence or two."""
    values = task.metrics()
    figures = [
        f"{title_in_sentence(task.metric_table[name])} is {_value(task, name, values[name])}" for name in task.headline
    ]
    return f"On these {task.size_text()}, {join_words(figures)}."


@_outcome.register
def _(task: Binary, options: Options) -> str:
    cells, values, positive = task.matrix(), task.metrics(), name_in_sentence(task.labels[0])
    recall = _value(task, "recall", values["recall"])
    if task.rows.has_no_answer:
        return f"{_answered(task).capitalize()} It flags {percent(values['recall'])} of the {positive} rows."
    if task.has_zone:
        low, high = map(threshold_text, shown_values(task, np.array(ends(task.threshold)), options))
        return (
            f"With scores from {low} up to {high} left for review, {_answered(task)} "
            f"It flags {recall} of the {positive} rows without review."
        )
    caught = f"catches {count_text(cells.tp)} of the {count_text(cells.tp + cells.fn)} {_weighted(task)}{positive} rows"
    if not math.isnan(values["recall"]):
        caught += f" ({recall})"
    flagged = cells.tp + cells.fp
    if not flagged:
        return f"{_opening(task, options)} flags nothing, and so {caught}."
    by_weight = " by weight" if task.has_weighted_counts else ""
    return (
        f"{_opening(task, options)} {caught}. "
        f"It flags {_value(task, 'flagged', values['flagged'])} of all rows{by_weight}, and "
        f"{count_text(cells.fp)} of those {count_text(flagged)} ({percent(cells.fp / flagged)}) by mistake."
    )


@_outcome.register
def _(task: Multiclass, options: Options) -> str:
    if has_value_for_each(task.threshold):
        text = f"With a threshold for each class, {_answered(task)}"
    elif task.threshold is not None:
        text = f"At a confidence of {starting_threshold_text(task, options)} or more, {_answered(task)}"
    elif task.rows.has_no_answer:
        text = _answered(task).capitalize()
    else:
        pairs = task.pairs(None)
        right, total = pairs.count[pairs.actual == pairs.predicted].sum(), pairs.count.sum()
        accuracy = _value(task, "accuracy", right / total)
        text = f"The model gets {count_text(right)} of {count_text(total)} {_weighted(task)}rows right ({accuracy})."
    mistakes = task.confusions()
    if mistakes.empty:
        return text
    actual, predicted, count, *_ = next(mistakes.itertuples(index=False))
    rows = f"{count_text(count)} {_weighted(task)}{'row' if count == 1 else 'rows'}"
    mistake = f"predicting {name_in_sentence(predicted)} for an actual {name_in_sentence(actual)}"
    return f"{text} Its most common mistake is {mistake} ({rows})."


@_outcome.register
def _(task: Multilabel, options: Options) -> str:
    values = task.metrics()
    recall, precision, exact_match = (
        _value(task, name, values[name]) for name in ("recall_micro", "precision_micro", "exact_match")
    )
    text = f"{_opening(task, options)} finds {recall} of the labels that apply"
    if not math.isnan(values["precision_micro"]):
        text += f", and {precision} of those that it predicts are right"
    return f"{text}. {exact_match} of the rows have every label right."


@_outcome.register
def _(task: Regression, options: Options) -> str:
    values, baseline = task.metrics(), task.baseline()["mae"]
    error, within = (_value(task, name, values[name]) for name in ("mae", "within_tolerance"))
    tolerance = starting_threshold_text(task, options)
    return (
        f"A prediction is off by {error} on average, compared with {amount_text(baseline)} for always predicting the "
        f"mean. {within} of the predictions are off by no more than {tolerance}."
    )


def _weighted(task: Task) -> str:
    """The word that goes between a count and its noun, if the count is a sum of weights."""
    return "weighted " if task.has_weighted_counts else ""


def _opening(task: Task, options: Options) -> str:
    if task.threshold is None:
        return "The model"
    if has_value_for_each(task.threshold):
        each = {"binary": "group", "multiclass": "class"}.get(task.kind, "label")
        return f"With a threshold for each {each}, the model"
    return f"At a threshold of {starting_threshold_text(task, options)}, the model"


def _answered(task: Task) -> str:
    values = task.metrics()
    if not values["coverage"]:
        return "the model answers no row."
    coverage, precision = (_value(task, name, values[name]) for name in ("coverage", "answer_precision"))
    return f"the model answers {coverage} of the rows, and {precision} of its answers are right."


def _cost_sentence(task: Task) -> str:
    if not task.prices:
        return ""
    values = task.metrics()
    saving = task.baseline()["cost"] - values["cost"]
    difference = "the same as"
    if saving:
        difference = f"{amount_text(abs(saving))} {'less' if saving > 0 else 'more'} than"
    text = f"Its answers cost {_value(task, 'cost', values['cost'])}. That is {difference} {_cheapest_answer(task)}."
    if "amount_caught" in values:
        text += f" It catches {_value(task, 'amount_caught', values['amount_caught'])} of the amount at stake."
    return text


def _cheapest_answer(task: Task) -> str:
    if not isinstance(task, Binary):
        return "the best constant answer"
    costs = task.metric_table["cost"](task.constant_answers())
    if len(costs) > 2 and costs[2] < min(costs[:2]):
        cheapest = "sending every row to review"
    else:
        cheapest = "flagging every row" if costs[0] < costs[1] else "flagging no row"
    return f"{cheapest}, the {'cheaper of the two' if len(costs) == 2 else 'cheapest of the three'} constant answers"


def _baseline_sentence(task: Task, options: Options) -> str:
    values, baselines, not_beaten = task.metrics(), task.baseline(), []
    for name in watched(task, options):
        metric, value, baseline = options.aliases.rename(task.metric_table[name]), values[name], baselines[name]
        if name == "cost" or metric.better == "zero":  # The cost has its own sentence.
            continue
        gain = value - baseline if metric.better == "higher" else baseline - value
        if not is_perfect(metric, baseline) and gain < 1e-12:
            not_beaten.append(
                f"{title_in_sentence(metric)} ({_value(task, name, value)} against {_value(task, name, baseline)})"
            )
    return f"It does not beat the best constant answer on {join_words(not_beaten)}." if not_beaten else ""


def _caveat(task: Task, options: Options) -> str:
    """Says whether the figures are a projection, or else on which rows the threshold was chosen."""
    if task.projected_prevalence:
        projection = projection_sentence(task.projected_prevalence, name_in_sentence(task.labels[0]))
        return f"{projection} {decision_sentence(task)}" if task.decision else projection
    if task.decision:
        return decision_sentence(task)
    if sentences := stability_sentences(task, options):
        return sentences
    if task.is_tuned and not task.shares_threshold:
        return tuned_sentence(for_peak_f1=task.is_at_peak_f1)
    return "The threshold was chosen on other rows:" if isinstance(task.explicit_threshold, OperatingPoint) else ""


def _verdict(task: Task, options: Options, findings: list[Finding]) -> schema.SummaryVerdict | None:
    if not has_limits(task.goal):
        return None
    met = all(found.met for found in findings)
    style = page_style(task, options)
    hidden = withheld(task, task.parts("group").values(), options)
    groups, stated = failing_groups(task, hidden), [found for found in findings if found.met == met]
    # A limit that only some groups miss has to be stated too, since the sentence that names them does not give it.
    unstated = {one.requirement for found in groups.failed.values() for one in found}
    unstated -= {found.requirement for found in stated}
    overall = style._replace(metric_title=lambda name: f"Overall {style.metric_word(name)}")
    sentences = [finding_sentence(found, style, hidden) for found in stated]
    sentences += [finding_sentence(one, overall) for one in findings if one.requirement in unstated and not one.scope]
    sentences += group_sentences(failing_classes(task), style, noun="class", stated=stated)
    sentences += group_sentences(groups, style, hidden, stated=stated)
    if columns := crossed_columns(task, findings):
        sentences.append(crossed_sentence(columns, len(task.parts("group")), style))
    if met and (behaviour := trivial_behaviour(task, task.goal)):
        sentences.append(trivial_sentence(behaviour))
    return {"met": met, "title": goal_sentence(met), "text": " ".join(sentences)}


def page_style(task: Task, options: Options) -> Style:
    table = {name: options.aliases.rename(metric) for name, metric in (METRICS | task.metric_table).items()}

    def figures(finding: Finding) -> Figures:
        name, rule, limit = finding.requirement
        limits = [limit] if rule == "max_gap" else [*task.limits_on(name), limit]
        value, bound = (value_text(table[name], number, limits) for number in (finding.value, finding.bound))
        texts = (value, limit_text(table[name], limit), bound)
        return Figures(*map(in_points, texts)) if rule == "max_gap" else Figures(*texts)

    return Style(
        lambda name: table[name].title,
        lambda name: title_in_sentence(table[name]),
        name_in_sentence,
        figures,
        most_names=6,
    )
