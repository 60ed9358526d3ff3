"""The confusion matrix. The page draws it as a table of buttons, and `cl.chart` as a heatmap."""

from cutline.charts.figures.heatmap import confusion_heatmap
from cutline.formatting import count_text
from cutline.page.options import Options
from cutline.panels.panel import Panel, Privacy, Table
from cutline.tasks.binary import Binary
from cutline.tasks.classifier import Classifier
from cutline.tasks.multiclass import Multiclass

MAX_STATIC_CLASSES = 30
MAX_STATIC_MISTAKES = 20


def static_table(task: Classifier, options: Options) -> Table:
    """The whole matrix or, where that is too large to read, its largest cells off the diagonal."""
    note = " (weighted counts)" if task.has_weighted_counts else ""
    if len(task.labels) <= MAX_STATIC_CLASSES:
        counts = task.matrix().counts
        rows = [[str(name), *map(count_text, row)] for name, row in zip(counts.index, counts.to_numpy(), strict=True)]
        return Table(f"Confusion matrix{note}", ["Actual ↓ Predicted →", *map(str, counts.columns)], rows)
    mistakes = task.confusions().head(MAX_STATIC_MISTAKES).itertuples(index=False)
    rows = [[str(actual), str(predicted), count_text(count)] for actual, predicted, count, *_ in mistakes]
    return Table(f"Most common mistakes{note}", ["Actual", "Predicted", "Rows"], rows)


PANEL: Panel[Classifier] = Panel(
    name="matrix",
    subject=(Binary, Multiclass),
    order=20,
    at_rows_0=Privacy.UNCHANGED,
    altair_charts={"matrix": lambda task, style: confusion_heatmap(task)},
    static_table=static_table,
)
