"""The precision, recall and F1 of each class or label."""

from cutline.formatting import count_text
from cutline.metrics.binary import BINARY
from cutline.page.options import Options
from cutline.page.wording import value_text
from cutline.panels.panel import Panel, Privacy, Table
from cutline.tasks.multiclass import Multiclass
from cutline.tasks.multilabel import Multilabel
from cutline.tasks.task import Task

MAX_STATIC_CLASSES = 100


def static_table(task: Task, options: Options) -> Table:
    table, caption = task.per_class(), "Each class against the rest"
    if len(table) > MAX_STATIC_CLASSES:
        table = table.nsmallest(MAX_STATIC_CLASSES, "f1")
        caption = f"The {MAX_STATIC_CLASSES} classes with the lowest F1"
    metrics = [options.aliases.rename(BINARY[name]) for name in ("precision", "recall", "f1")]
    rows = [
        [str(name), count_text(row["support"]), *(value_text(metric, row[metric.name]) for metric in metrics)]
        for name, row in table.iterrows()
    ]
    return Table(caption, ["Class", "Rows", *(metric.title for metric in metrics)], rows)


PANEL: Panel[Task] = Panel(
    name="classes",
    subject=(Multiclass, Multilabel),
    order=100,
    at_rows_0=Privacy.UNCHANGED,
    static_table=static_table,
    rule="Averages run over the classes that occur, and an undefined precision, recall or F1 counts as 0. "
    "An undefined AUC is left out.",
)
