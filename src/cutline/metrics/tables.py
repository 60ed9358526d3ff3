"""The metric tables, and a metric in them by the name that the user gives."""

from collections.abc import Mapping

from cutline.errors import InputError, listed, nearest
from cutline.metrics.binary import BINARY
from cutline.metrics.metric import Metric
from cutline.metrics.multiclass import MULTICLASS
from cutline.metrics.multilabel import MULTILABEL
from cutline.metrics.regression import REGRESSION
from cutline.metrics.zone import ZONE

# By an evaluation's `_table_name`.
TABLES = {"binary": BINARY, "zone": ZONE, "multiclass": MULTICLASS, "multilabel": MULTILABEL, "regression": REGRESSION}
# Every name that a goal may use. Where tables share one, its direction and its range are the same.
METRICS = {name: metric for table in reversed(TABLES.values()) for name, metric in table.items()}
ALIASES = {"sensitivity": "recall", "tpr": "recall", "ppv": "precision"}
NEEDS = {
    "costs": 'a goal with costs, such as Goal(costs={"fp": 1, "fn": 20})',
    "goal": "a goal with beta, such as Goal(beta=2), on a binary task",
    "amounts": 'a goal with a column for the cost of a miss, such as Goal(costs={"fn": "amount"}), on a binary task',
    "confidence": "several classes with scores, or a binary task at threshold=(low, high)",
    "hierarchy": "hierarchy= in evaluate()",
}


def find_metric(name: str, table: Mapping[str, Metric], argument: str) -> Metric:
    """The metric of that name or alias, in any letter case."""
    stem, _, average = str(name).lower().partition("_")
    spelling = "_".join(filter(None, [ALIASES.get(stem, stem), average]))
    if spelling in table:
        return table[spelling]
    if spelling in METRICS and (needs := METRICS[spelling].needs):
        raise InputError(f"{argument}: {spelling} needs {NEEDS[needs]}.")
    known = f"The metrics here are {listed(table, 40)}."
    raise InputError(f"{argument}: there is no metric {name!r}.{nearest(name, table)} {known}")
