"""The headline metrics, each with its interval and its baseline."""

from cutline.page.goal import is_perfect
from cutline.page.options import Options
from cutline.page.wording import value_text
from cutline.panels.panel import Panel, Privacy, Table
from cutline.tasks.binary import Binary
from cutline.tasks.multilabel import Multilabel
from cutline.tasks.regression import Regression
from cutline.tasks.task import Task


def metrics_table(task: Task, options: Options) -> Table:
    values, baselines = task.metrics(), task.baseline()
    rows = []
    for name, metric in task.metric_table.items():
        value, baseline = (value_text(metric, column[name], task.limits_on(name)) for column in (values, baselines))
        rows.append(
            [options.aliases.rename(metric).title, value, "" if is_perfect(metric, baselines[name]) else baseline]
        )
    return Table("Metrics", ["Metric", "Value", "Baseline"], rows)


PANEL: Panel[Task] = Panel(
    name="metrics",
    subject=(Binary, Multilabel, Regression),
    order=30,
    at_rows_0=Privacy.UNCHANGED,
    static_table=metrics_table,
)
