"""The heading, the summary and the models of a comparison's page, and the pairs of models that it tests."""

from collections.abc import Iterable
from itertools import combinations

import pandas as pd

from cutline.comparison.comparison import ComparedModels
from cutline.decision.goals import requirements_of
from cutline.decision.wording import (
    tuned_sentence,
)
from cutline.formatting import join_words
from cutline.page import schema
from cutline.page.options import Options
from cutline.page.wording import amount_text, limit_text, title_in_sentence, value_text
from cutline.tasks.binary import Binary
from cutline.tasks.task import Task
from cutline.thresholds.kinds import encode

MAX_MODELS_FOR_ALL_PAIRS = 6
AUC_METRICS = ("roc_auc", "average_precision", "roc_auc_macro")


def first_model(comparison: ComparedModels) -> Task:
    """It stands for all the models in what they share: the kind of task, the classes and the goal."""
    return next(iter(comparison.models.values()))


def describe_models(comparison: ComparedModels, options: Options) -> schema.Comparison:
    """The page's `comparison`, with empty lists for its panels to fill."""
    table, first = comparison.table(), first_model(comparison)
    wanted = dict.fromkeys([comparison.primary, *options.headline_of(first), *AUC_METRICS])
    metrics = [name for name in wanted if name in table]
    return {
        "primary": comparison.primary,
        "metrics": metrics,
        "baseline": comparison.baseline,
        "tested": first.tested_metric,
        "limited": bool(first.limited_metrics),
        "secondary": [str(name) for name in comparison.secondary.columns],
        "models": [
            {
                "name": str(name),
                "chosen": row["chosen"],
                "meets_goal": row["meets_goal"],
                "beats_baseline": row["beats_baseline"],
                "pareto": row["pareto"],
                "threshold": encode(comparison.models[str(name)].threshold),
                "secondary": list(row[comparison.secondary.columns]),
                "values": {metric: row[metric] for metric in metrics},
            }
            for name, row in table.iterrows()
        ],
        "thresholds": [
            {"model": name, **task.values(task.threshold, ["fpr", "recall", "precision"])}
            for name, task in comparison.models.items()
            if task.rows.binary
        ],
        "pairs": [],
        "curves": [],
        "tradeoffs": [],
    }


def tested_pairs(comparison: ComparedModels) -> list[tuple[str, str]]:
    """The pairs on the same rows. With many models, only those that include the baseline, or else the first model."""
    names = list(comparison.models)
    pairs = list(combinations(names, 2))
    if len(names) > MAX_MODELS_FOR_ALL_PAIRS:
        reference = comparison.baseline or names[0]
        pairs = [pair for pair in pairs if reference in pair]
    return [pair for pair in pairs if comparison.share_rows(*pair)]


def comparison_facts(comparison: ComparedModels, options: Options) -> list[str]:
    first = first_model(comparison)
    first_name, *other_names = comparison.models
    facts = [f"{len(comparison.models)} models"]
    if all(comparison.share_rows(first_name, name) for name in other_names):
        facts.append(f"the same {first.size_text()}")
    else:
        facts.append("not known to share their rows")
    if isinstance(first, Binary) and first.has_scores:
        facts.append(f"the positive class is {first.labels[0]}")
    limits = []
    for requirement in requirements_of(comparison.goal) if comparison.goal else ():
        metric = options.aliases.rename(first.metric_table[requirement.metric])
        sign = "≥" if requirement.rule == "at_least" else "≤"
        limits.append(f"{title_in_sentence(metric)} {sign} {limit_text(metric, requirement.value)}")
    if limits:
        facts.append(f"goal: {', '.join(limits)}")
    return facts


def comparison_summary(comparison: ComparedModels, options: Options) -> schema.Summary:
    """Which models meet the goal and, among those, which is best and which is lowest in each secondary metric."""
    table, first = comparison.table(), first_model(comparison)
    primary, passing = options.aliases.rename(first.metric_table[comparison.primary]), table[table["meets_goal"]]
    lines = []
    scores = passing[primary.name].dropna()
    if len(scores):
        best = scores.max() if primary.better == "higher" else scores.min()
        start = "Among those that meet it, the" if len(passing) < len(table) else "The"
        best_text = value_text(primary, best, first.limits_on(primary.name))
        lines.append(
            f"{start} best {title_in_sentence(primary)} is {best_text}, from {_names(scores.index[scores == best])}."
        )
    lowest = []
    for name in comparison.secondary.columns:
        values = passing[name].dropna()
        if len(values) > 1:
            lowest.append(
                f"Lowest in {name}: {_names(values.index[values == values.min()])} ({amount_text(values.min())})."
            )
    if lowest:
        lines.append(" ".join(lowest))
    if comparison.baseline is not None:
        winners = _names(table.index[table["beats_baseline"]]) or "no model"
        lines.append(f"The baseline, “{comparison.baseline}”, is beaten by {winners}.")
    if any(task.is_tuned and not task.shares_threshold for task in comparison.models.values()):
        lines.append(tuned_sentence("Thresholds were"))
    return {"verdict": _verdict(table) if first.limited_metrics else None, "lines": lines, "table": None}


def _verdict(table: pd.DataFrame) -> schema.SummaryVerdict:
    passing, failing = int(table["meets_goal"].sum()), table.index[~table["meets_goal"]]
    return {
        "met": passing > 0,
        "title": f"{passing} of {len(table)} models {'meets' if passing == 1 else 'meet'} the goal.",
        "text": f"It is missed by {_names(failing)}." if passing and len(failing) else "",
    }


def _names(models: Iterable[str]) -> str:
    return join_words([f"“{name}”" for name in models])
