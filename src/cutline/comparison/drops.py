"""Whether any model falls too far behind the baseline model."""

import math
from collections.abc import Callable, Mapping

from cutline.comparison.difference import Difference
from cutline.comparison.wording import IN_PYTHON, difference_sentence
from cutline.decision.findings import Finding
from cutline.decision.goals import Requirement, check_numbers_by_metric
from cutline.decision.verdicts import Verdict, finding_table
from cutline.decision.wording import drop_sentence, finding_line, tuned_sentence
from cutline.errors import input_error, listed
from cutline.formatting import count_text
from cutline.inputs.scalars import as_percentage
from cutline.metrics.tables import METRICS
from cutline.tasks.check import require_explicit_threshold
from cutline.tasks.task import Task


def verdict_on_drops(
    models: Mapping[str, Task],
    baseline: str,
    max_drop: Mapping[str, float],
    notes: list[str],
    difference: Callable[[str, str, str], Difference],
) -> Verdict:
    for task in models.values():  # Every model must have each metric.
        drops = check_numbers_by_metric(max_drop, task.metric_table, "max_drop")
    if not drops:
        raise input_error("max_drop", "there is no limit to check.", 'Pass one such as {"recall": 0.01}.')
    values = {name: task.values(task.threshold, drops) for name, task in models.items()}
    limits = [_limit(metric, base, drops[metric]) for metric, base in values.pop(baseline).items()]
    for task in models.values():
        require_explicit_threshold(task, drops)
    findings: list[tuple[str, Finding]] = []
    for name, reached in values.items():
        intervals = models[name].intervals_around(reached, models[name].threshold, 0.95)
        findings += [(name, Finding(limit, reached[limit.metric], *intervals[limit.metric])) for limit in limits]
    lines = [drop_sentence(all(finding.met for _, finding in findings), baseline)]
    # The limit comes from the baseline's value, which is uncertain too, so the text leaves out the model's interval.
    lines += [f"{name!r} {finding_line(Finding(finding.requirement, finding.value))}" for name, finding in findings]
    if tuned := [name for name, task in models.items() if task.explicit_threshold is not None and task.is_tuned]:
        lines.append(tuned_sentence(f"For {listed(tuned)}, the threshold was"))
    if "cost" in drops:
        lines += size_warnings(models, baseline, "Limit")
    chances = []
    for name, finding in findings:
        metric = models[name].metric_table[finding.requirement.metric]
        found = difference(name, baseline, metric.name).among(len(findings))
        if found.value and not math.isnan(found.p_value):
            chances.append(difference_sentence(models[name], metric, name, baseline, found, IN_PYTHON))
    if chances and len(findings) > 1:
        chances.append(f"The test allows for the {len(findings)} comparisons.")
    return Verdict(finding_table(findings), (), (*lines, *notes, *chances))


def size_warnings(models: Mapping[str, Task], baseline: str, verb: str) -> list[str]:
    """Warn if the models have different numbers of rows, because fewer rows have a lower total cost."""
    totals = {
        name: task.rows.size if task.rows.weight is None else task.rows.weight.sum() for name, task in models.items()
    }
    return [
        f"The cost is a total, and {name!r} has {count_text(total)} rows where {baseline!r} has "
        f"{count_text(totals[baseline])}. {verb} cost_per_row instead."
        for name, total in totals.items()
        if not math.isclose(total, totals[baseline])
    ]


def _limit(name: str, base: float, drop: float) -> Requirement:
    low, high = METRICS[name].span
    if not 0 <= drop <= high - low:
        raise input_error(
            "max_drop", f"{name} cannot drop by {drop:g}.", f"Pass 0 to {high - low:g}.{as_percentage(drop)}"
        )
    if METRICS[name].better == "zero":
        raise input_error(
            "max_drop", f"{name} is best at 0, from either side.", "Give it both limits in a Goal instead."
        )
    if METRICS[name].better == "higher":
        return Requirement(name, "at_least", base - drop)
    return Requirement(name, "at_most", base + drop)
