"""What `cutline check` prints."""

import json
from collections.abc import Sequence
from typing import Any

from cutline.cli.json_values import finite
from cutline.decision.record import AppliedDecision, compared_metrics
from cutline.decision.verdicts import Verdict
from cutline.decision_file.labels import encode_label
from cutline.formatting import aligned, terminal_text
from cutline.tasks.task import Task
from cutline.thresholds.kinds import to_value


def check_text(task: Task, verdicts: Sequence[Verdict]) -> str:
    tables = [_then_and_now(task, task.decision)] if task.decision else []
    return "\n\n".join([*map(str, verdicts), *tables])


def check_json(task: Task, verdicts: Sequence[Verdict]) -> str:
    threshold = to_value(task.threshold)
    found: dict[str, Any] = {
        "met": all(verdicts),
        "threshold": {str(key): one for key, one in threshold.items()} if isinstance(threshold, dict) else threshold,
        "limits": [finite(line) for one in verdicts for line in one.table.reset_index().to_dict("records")],
        "groups": [encode_label(group) for one in verdicts for group in one.groups],
        "metrics": finite(task.values(task.threshold)),
    }
    if task.decision:
        source, (then, expected) = task.decision.record.source, task.decision.figures(task.goal)
        found["decision"] = {
            "date": source.date.isoformat(),
            "rows": source.rows,
            "fingerprint": source.fingerprint,
            "same_rows": task.decision.is_on_same_rows,
            "metrics": finite(then),
            "expected": finite(expected) or None,
            "warnings": list(task.decision.warnings),
        }
    return json.dumps(found, indent=2, allow_nan=False, default=str)


def _then_and_now(task: Task, decision: AppliedDecision) -> str:
    names, (then, expected) = (
        compared_metrics(task.headline_with_goal(), task.metric_table),
        decision.figures(task.goal),
    )
    columns = {f"then ({decision.record.source.date})": then, "expected": expected}
    columns = {title: values for title, values in columns.items() if values.keys() & names}
    columns["now"] = task.values(task.threshold, names)
    lines = [
        [name, *(terminal_text(one[name], task.limits_on(name)) if name in one else "" for one in columns.values())]
        for name in names
    ]
    return aligned([["", *columns], *lines])
