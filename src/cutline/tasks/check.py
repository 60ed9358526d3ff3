"""Check a task, and each of its groups, against the goal."""

from collections.abc import Iterable, Sequence

from cutline.decision.findings import FailingGroups, Finding, examine_classes, examine_goal
from cutline.decision.goals import class_requirements_of, group_requirements_of, has_limits
from cutline.decision.groups import crossed_advice, trivial_behaviour
from cutline.decision.record import same_rows_sentence
from cutline.decision.verdicts import Verdict, finding_table
from cutline.decision.wording import (
    NO_LIMIT_ON_EACH,
    finding_line,
    goal_sentence,
    group_sentences,
    projection_sentence,
    trivial_sentence,
    tuned_sentence,
)
from cutline.errors import Message, input_error, python_or_cli
from cutline.formatting import stated_percent
from cutline.metrics.tables import METRICS
from cutline.tasks.task import Task
from cutline.thresholds.kinds import as_python


def verdict_on(task: Task) -> Verdict:
    if task.goal is None or not has_limits(task.goal):
        raise input_error("goal", "there is no limit to check.", 'Pass one such as Goal(at_least={"recall": 0.8}).')
    task.validate_goal(task.goal)
    of_classes = [requirement.metric for requirement in class_requirements_of(task.goal)]
    require_explicit_threshold(task, [*task.limited_metrics, *of_classes])
    findings = examine_goal(task, 0.95)
    met = all(found.met for found in findings)
    groups = failing_groups(task)
    threshold = "" if task.threshold is None else as_python(task.threshold) + task.threshold_note
    lines = [goal_sentence(met, threshold), *map(finding_line, findings)]
    lines += [*group_sentences(failing_classes(task), noun="class"), *group_sentences(groups)]
    if task.goal.each == "group" and not (group_requirements_of(task.goal) or task.goal.max_gap):
        lines.append(NO_LIMIT_ON_EACH)
    lines += crossed_advice(task, findings)
    if met and (behaviour := trivial_behaviour(task, task.goal)):
        lines.append(trivial_sentence(behaviour))
    lines += _decision_sentences(task)
    if task.decision and task.decision.is_on_same_rows:
        lines.append(same_rows_sentence())
    elif met and task.explicit_threshold is not None and task.is_tuned:
        lines.append(tuned_sentence())
    if task.projected_prevalence:
        lines.append(projection_sentence(task.projected_prevalence, "positives"))
    return Verdict(finding_table([(task.name, found) for found in findings]), tuple(groups.failed), tuple(lines))


def _decision_sentences(task: Task) -> list[str]:
    """The warnings that go with a verdict on a saved decision. Warnings are easy to miss in a build's log."""
    if task.decision is None:
        return []
    sentences, prevalence = list(task.decision.warnings), task.decision.record.source.prevalence
    if prevalence and prevalence != task.projected_prevalence:
        sentences.append(f"The decision was made on a projection to {stated_percent(prevalence)} positives.")
    return sentences


def failures(task: Task) -> list[Finding]:
    """The requirements that the task fails at its threshold."""
    return [found for found in examine_goal(task) if not found.met]


def meets_goal(task: Task) -> bool:
    return not failures(task)


def failing_groups(task: Task, hidden: Sequence[str] = ()) -> FailingGroups:
    """The groups that fail the goal, the worst first."""
    parts = task.parts("group")
    rows = {name: part.rows.size for name, part in parts.items()}
    return FailingGroups.of({name: failures(part) for name, part in parts.items()}, rows, hidden)


def failing_classes(task: Task) -> FailingGroups:
    """The classes that fail a goal with `each="class"`, the worst first."""
    return FailingGroups.of(examine_classes(task), {})


def require_explicit_threshold(task: Task, metrics: Iterable[str]) -> None:
    """Refuse to check these metrics at a default threshold that was picked on the same rows."""
    if task.explicit_threshold is None and task.is_tuned and any(METRICS[name].formula for name in metrics):
        raise input_error(
            "threshold",
            f"{task.why_no_default}, and a threshold picked on these rows would give optimistic results.",
            Message(
                "Pass {threshold}, such as {}.",
                python_or_cli(
                    "the .best() of other rows", "the one that `cutline metrics --threshold best` finds on other rows"
                ),
            ),
        )
