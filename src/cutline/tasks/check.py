"""Check a task, and each of its groups, against the goal."""

import math
from collections.abc import Iterable, Sequence

from cutline.decision.findings import FailingGroups, Finding, examine
from cutline.decision.goals import requirements_of
from cutline.decision.verdicts import Verdict, finding_table
from cutline.decision.wording import finding_line, goal_sentence, group_sentences, projection_sentence, tuned_sentence
from cutline.errors import Message, input_error, python_or_cli
from cutline.tasks.task import Task
from cutline.thresholds.kinds import as_python


def verdict_on(task: Task) -> Verdict:
    if task.goal is None or not (requirements := requirements_of(task.goal)):
        raise input_error("goal", "there is no limit to check.", 'Pass one such as Goal(at_least={"recall": 0.8}).')
    task.validate_goal(task.goal)
    require_explicit_threshold(task, [requirement.metric for requirement in requirements])
    findings = examine(task, requirements, task.threshold, 0.95)
    met = all(found.met for found in findings)
    groups = failing_groups(task) if met else FailingGroups({}, [])
    threshold = "" if task.threshold is None else as_python(task.threshold) + task.threshold_note
    lines = [goal_sentence(met, threshold), *map(finding_line, findings), *group_sentences(groups)]
    if met and task.explicit_threshold is not None and task.is_tuned:
        lines.append(tuned_sentence())
    if task.projected_prevalence:
        lines.append(projection_sentence(task.projected_prevalence, "positives"))
    return Verdict(finding_table([(task.name, found) for found in findings]), tuple(groups.failed), tuple(lines))


def failures(task: Task) -> list[Finding]:
    """The requirements that the task fails at its threshold."""
    if task.goal is None:
        return []
    return [found for found in examine(task, requirements_of(task.goal), task.threshold) if not found.met]


def meets_goal(task: Task) -> bool:
    return not failures(task)


def failing_groups(task: Task, hidden: Sequence[str] = ()) -> FailingGroups:
    """The groups that fail the goal. An undefined `hidden` metric counts as a miss, so that it reveals nothing."""
    failed = {name: found for name, part in task.parts("group").items() if (found := failures(part))}
    unjudged = [
        name
        for name, found in failed.items()
        if all(math.isnan(finding.value) and finding.requirement.metric not in hidden for finding in found)
    ]
    return FailingGroups(failed, unjudged)


def require_explicit_threshold(task: Task, metrics: Iterable[str]) -> None:
    """Refuse to check these metrics at a default threshold that was picked on the same rows."""
    if task.explicit_threshold is None and task.is_tuned and any(task.metric_table[name].formula for name in metrics):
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
