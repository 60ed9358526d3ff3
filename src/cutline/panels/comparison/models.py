"""The table of models: each one's threshold, its metrics, whether it meets the goal and how it compares."""

import numpy as np

from cutline.comparison.comparison import ComparedModels
from cutline.decision.goals import has_limits
from cutline.page.comparison import against_leader, beats_baseline_text, first_model, goal_status
from cutline.page.options import Options
from cutline.page.slider.digits import starting_threshold_text
from cutline.page.wording import amount_text, value_text
from cutline.panels.panel import Panel, Privacy, Table
from cutline.tasks.check import meets_goal
from cutline.tasks.task import Task


def static_table(comparison: ComparedModels, options: Options) -> Table:
    table, first, leader = comparison.table(), first_model(comparison), comparison.lead.leader
    wanted = dict.fromkeys([comparison.primary, *options.headline_of(first)])
    metrics = [options.aliases.rename(first.metric_table[name]) for name in wanted if name in table]
    rows = []
    for name, task in comparison.models.items():
        row = [name, starting_threshold_text(task, options)]
        row += [value_text(metric, table[metric.name][name], task.limits_on(metric.name)) for metric in metrics]
        row += ["" if np.isnan(value) else amount_text(value) for value in comparison.secondary.loc[name].to_numpy()]
        rows.append(row)
    columns = ["Model", "Threshold", *(metric.title for metric in metrics), *comparison.secondary.columns]
    added = {}
    if has_limits(comparison.goal):
        added["Goal"] = [_goal_text(task, options) for task in comparison.models.values()]
    if leader is not None and len(table) > 1:
        added["Against the best"] = [_against_text(comparison, name, options) for name in comparison.models]
    added["Beats a constant answer" if comparison.baseline is None else "Beats baseline"] = [
        beats_baseline_text(comparison, name, table["beats_baseline"][name]) for name in comparison.models
    ]
    return Table(
        "Models", [*columns, *added], [[*row, *more] for row, *more in zip(rows, *added.values(), strict=True)]
    )


def _goal_text(task: Task, options: Options) -> str:
    note = goal_status(task, options)["note"]
    return f"missed: {note}" if not meets_goal(task) else f"met, {note}" if note else "met"


def _against_text(comparison: ComparedModels, name: str, options: Options) -> str:
    if (against := against_leader(comparison, name, options)) is None:
        return "the best" if name == comparison.lead.leader else ""
    interval = f" ({against['interval']})" if against["interval"] else ""
    return f"{against['text']}{interval}, {against['verdict']}"


PANEL = Panel(
    name="models",
    subject=ComparedModels,
    order=10,
    at_rows_0=Privacy.UNCHANGED,  # A threshold that `compare` chose stays, as the manual says.
    static_table=static_table,
)
