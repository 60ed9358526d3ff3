"""Put counted rows at a decision's threshold, once it is clear that the decision fits them."""

import math
from dataclasses import replace

from cutline.decision.goals import Goal
from cutline.decision.record import AppliedDecision, DecisionRecord, edit_warnings
from cutline.decision_file.arguments import needs_scores
from cutline.decision_file.capture import is_weighted, scale_of
from cutline.decision_file.fingerprint import fingerprint_method, rows_fingerprint
from cutline.decision_file.groups import matched_to_groups
from cutline.decision_file.scales import scale_mismatch, scale_warning, typical_scores
from cutline.errors import InputError, input_error, python_or_cli
from cutline.formatting import stated_percent
from cutline.lazy.counting import AUC_ERROR
from cutline.tasks.task import Task, ThresholdArgument


def apply_decision(task: Task, record: DecisionRecord, threshold: ThresholdArgument, goal: Goal | None) -> Task:
    """The counted rows at the decision's threshold and prevalence, with the result of `decided_goal`."""
    warnings = (*edit_warnings(record.source), *_check_scale(task, record), *_weight_warnings(task, record))
    if record.is_per_group and task.rows.groups is not None:
        record = matched_to_groups(record, task.rows.groups)
    saved = task.resolve(record.validated_threshold) if record.threshold is not None else None
    if threshold is not None and task.resolve(threshold) != saved:
        fix = python_or_cli("Leave it out. To try another threshold, call .at() on the result.", "Leave it out.")
        has = "has none" if saved is None else f"has {record.threshold!r:.80}"
        raise input_error("threshold", f"it is {threshold!r:.80}, but the decision {has}.", fix)
    task = _projected(task.at(saved, goal), record)
    return replace(task, decision=AppliedDecision(record, _are_same_rows(task, record), warnings))


def with_decision_of(whole: Task, part: Task) -> Task:
    """The rows that `--where` selects are the ones to test against the decision."""
    if (applied := whole.decision) is None:
        return part
    part = _projected(part, applied.record)
    is_same = applied.is_on_same_rows or _are_same_rows(part, applied.record)
    return replace(part, decision=replace(applied, is_on_same_rows=is_same))


def _projected(task: Task, record: DecisionRecord) -> Task:
    """A limit on a metric such as precision means something else at another prevalence."""
    if record.prevalence is None:
        return task
    try:
        return task.at_prevalence(record.prevalence)
    except InputError:
        problem = f"it projects rows to {stated_percent(record.prevalence)} positives, but these are all of one class."
        fix = 'Pass rows of both classes, or set "prevalence" to null in the file.'
        raise input_error("decision", problem, fix) from None


def _are_same_rows(task: Task, record: DecisionRecord) -> bool:
    """Other rows can share a fingerprint that comes from counts, so their metrics must agree too."""
    source = record.source
    if source.fingerprint_method != fingerprint_method(task) or source.fingerprint != rows_fingerprint(task):
        return False
    if source.fingerprint_method == "rows":
        return True
    tolerances = {"roc_auc": 2 * max(task.auc_error, AUC_ERROR), "accuracy": 1e-9, "recall": 1e-9, "coverage": 1e-9}
    now = task.values(task.threshold, tolerances.keys() & source.metrics.keys() & task.metric_table.keys())
    return all(
        math.isnan(value) or abs(value - source.metrics[name]) <= tolerances[name] for name, value in now.items()
    )


def _check_scale(task: Task, record: DecisionRecord) -> list[str]:
    """Refuse scores that are clearly on another scale, and return a warning if they only may be."""
    if record.threshold is not None and record.scale != "none" and not task.has_scores:
        raise needs_scores()
    fix = "Pass the same kind of scores, or save a new decision on these."
    if scale_of(task) == "margins" and record.scale != "margins":
        problem = f"its two columns hold margins or logits, but the decision was made on {record.scale}."
        raise input_error("score", problem, fix)
    if record.threshold is None or not task.has_scores:
        return []
    mismatch = scale_mismatch(record, task.sweep.extent, task.rows.size, lambda: typical_scores(task.sweep))
    if mismatch and mismatch.is_clear:
        raise input_error("score", f"{mismatch.problem}.", fix)
    return [scale_warning(mismatch)] if mismatch else []


def _weight_warnings(task: Task, record: DecisionRecord) -> list[str]:
    """The opposite case is refused earlier, unless the user has stated in the file that new rows need no weights."""
    if is_weighted(task) and not record.source.is_weighted:
        return ["These rows are weighted, but those that the decision was made on were not."]
    return []
