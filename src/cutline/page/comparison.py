"""The heading, the summary and the models of a comparison's page, and the pairs of models that it tests."""

import math
from itertools import combinations
from typing import Any

from cutline.comparison.comparison import ComparedModels
from cutline.comparison.lead import LEVEL, could_be_chance, is_significant
from cutline.comparison.wording import ComparisonStyle, interval_text, signed_text, unit_text
from cutline.decision.findings import Finding
from cutline.decision.goals import gap_requirements_of, has_limits, requirements_of
from cutline.decision.wording import Style
from cutline.errors import counted
from cutline.formatting import join_words, stated_percent
from cutline.page import schema
from cutline.page.breakdown_privacy import withheld
from cutline.page.options import Options
from cutline.page.summary import page_style
from cutline.page.wording import amount_text, cluster_facts, limit_text, title_in_sentence, value_text
from cutline.tasks.binary import Binary
from cutline.tasks.check import failing_groups, failures
from cutline.tasks.task import Task
from cutline.thresholds.kinds import encode

FEW_MODELS = 6  # With more, a page tests fewer pairs, and does not resample each threshold.
MAX_GROUP_NAMES = 2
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
        "limited": has_limits(comparison.goal),
        "leader": comparison.lead.leader,
        "rival": comparison.lead.rival,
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
                "status": goal_status(comparison.models[str(name)], options),
                "against": against_leader(comparison, str(name), options),
                "beats": beats_baseline_text(comparison, str(name), row["beats_baseline"]),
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
    """The pairs on the same rows. With many models, the summary's, and those with the baseline or else the first."""
    names = list(comparison.models)
    pairs = list(combinations(names, 2))
    if len(names) > FEW_MODELS:
        reference, summarised = comparison.baseline or names[0], {comparison.lead.leader, comparison.lead.rival}
        pairs = [pair for pair in pairs if reference in pair or set(pair) == summarised]
    return [pair for pair in pairs if comparison.share_rows(*pair)]


def _selection_facts(comparison: ComparedModels, options: Options) -> list[str]:
    """Which rows `where` selected: once if that is the same for all models, and otherwise for each."""
    by_model = {name: task.rows.selection_facts(options.private) for name, task in comparison.models.items()}
    first, *others = by_model.values()
    if all(one == first for one in others):
        return first
    return [f"{name}: {fact}" for name, facts in by_model.items() for fact in facts]


def comparison_facts(comparison: ComparedModels, options: Options) -> list[str]:
    first = first_model(comparison)
    first_name, *other_names = comparison.models
    facts = [f"{len(comparison.models)} models"]
    if all(comparison.share_rows(first_name, name) for name in other_names):
        facts.append(f"the same {first.size_text()}")
    else:
        facts.append("not known to share their rows")
    facts += _selection_facts(comparison, options) + cluster_facts(first.rows)
    if isinstance(first, Binary) and first.has_scores:
        facts.append(f"the positive class is {first.labels[0]}")
    limits = []
    for requirement in requirements_of(comparison.goal) if comparison.goal else ():
        metric = options.aliases.rename(first.metric_table[requirement.metric])
        sign = "≥" if requirement.rule == "at_least" else "≤"
        limits.append(f"{title_in_sentence(metric)} {sign} {limit_text(metric, requirement.value)}")
    goal = comparison.goal
    if goal and goal.each and limits:
        limits[-1] += f" in each {goal.each}"
    for requirement in gap_requirements_of(goal):
        metric = options.aliases.rename(first.metric_table[requirement.metric])
        limits.append(f"gap in {title_in_sentence(metric)} ≤ {limit_text(metric, requirement.value)}")
    if goal and limits:
        confidence = f" with {stated_percent(goal.confidence)} confidence" if goal.confidence else ""
        facts.append(f"goal: {', '.join(limits)}{confidence}")
    return facts


def comparison_summary(comparison: ComparedModels, options: Options) -> schema.Summary:
    """Which models meet the goal, which to choose, and how sure that is."""
    style = comparison_style(options)
    met, title, misses, lines = comparison.conclusion(style)
    summary: schema.Summary = {
        "verdict": {"met": met, "title": title, "text": misses} if title else None,
        "lines": lines,
        "table": None,
    }
    if (recommended := comparison.lead.recommended) is not None and len(comparison.models) > 1:
        summary["emphasis"] = f"Choose {style.name(recommended)}"
    return summary


def comparison_style(options: Options) -> ComparisonStyle:
    return ComparisonStyle(
        name=lambda name: f"“{name}”",
        value=value_text,
        amount=amount_text,
        verdict=lambda task: page_style(task, options),
        hidden=lambda task: withheld(task, task.parts("group").values(), options),
        for_page=True,
    )


def goal_status(task: Task, options: Options) -> schema.GoalStatus:
    """What a model's "met" or "missed" leaves unsaid: the groups that miss the goal, or the limits that it misses."""
    style = page_style(task, options)
    if missed := failures(task):
        return {"caution": False, "note": join_words(list(dict.fromkeys(_miss(one, style) for one in missed)), 3)}
    groups = failing_groups(task, withheld(task, task.parts("group").values(), options))
    if groups.below_limit:
        return {"caution": True, "note": f"but not in {_groups(groups.below_limit)}"}
    if groups.unjudged:
        return {"caution": True, "note": f"but {_groups(groups.unjudged)} cannot be judged"}
    return {"caution": False, "note": ""}


def against_leader(comparison: ComparedModels, name: str, options: Options) -> schema.Against | None:
    """The model's primary metric minus the leader's. None for the leader, or if either has no value."""
    if (lead := comparison.lead.differences.get(name)) is None or not math.isfinite(lead.value):
        return None
    found, metric, style = lead.reversed(), comparison.primary_metric, comparison_style(options)
    low, high = found.interval(LEVEL)
    verdict = "could be chance"
    if is_significant(found):
        verdict = "clearly better" if metric.merit(found.first) > metric.merit(found.second) else "clearly worse"
    elif not could_be_chance(found):
        verdict = "not tested"
    return {
        "value": found.value,
        "low": low,
        "high": high,
        "p_value": found.p_value,
        "text": signed_text(metric, found.value, style) + unit_text(metric, style, abs(found.value)),
        "interval": "" if math.isnan(low) else interval_text(metric, found, style, unit=False),
        "verdict": verdict if found.value else "the same",
    }


def beats_baseline_text(comparison: ComparedModels, name: str, beats: bool) -> str:
    if name == comparison.baseline:
        return "baseline"
    found = comparison.lead.over_baseline.get(name)
    return "could be chance" if found and could_be_chance(found) else "yes" if beats else "no"


def _miss(finding: Finding, style: Style) -> str:
    """A missed limit in a few words. The bound is given where it, and not the value, misses."""
    word, (value, _, bound) = style.metric_word(finding.requirement.metric), style.figures(finding)
    if finding.requirement.rule == "max_gap":
        return f"gap in {word}"
    if finding.scope:
        return f"in {finding.part}"
    if finding.confidence and not finding.requirement.shortfall(finding.value):
        return f"bound on {word} {bound}"
    return f"{word} {value}"


def _groups(names: list[Any]) -> str:
    return join_words(list(map(str, names))) if len(names) <= MAX_GROUP_NAMES else counted(len(names), "group")
