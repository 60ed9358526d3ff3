"""The metric tables of all tasks, and the lookup of a metric by the name that the user gives."""

from collections.abc import Mapping

from cutline.errors import Message, input_error, listed, nearest, python_or_cli
from cutline.metrics.binary import BINARY
from cutline.metrics.metric import Metric
from cutline.metrics.multiclass import MULTICLASS
from cutline.metrics.multilabel import MULTILABEL
from cutline.metrics.regression import REGRESSION
from cutline.metrics.zone import ZONE

# The keys are the values of `Task.table_name`.
TABLES = {"binary": BINARY, "zone": ZONE, "multiclass": MULTICLASS, "multilabel": MULTILABEL, "regression": REGRESSION}
# Every name that a goal may use. A name that is in several tables has the same direction and range in each.
METRICS = {name: metric for table in reversed(TABLES.values()) for name, metric in table.items()}
ALIASES = {"sensitivity": "recall", "tpr": "recall", "ppv": "precision"}
NEEDS = {
    "costs": python_or_cli(
        'a goal with costs, such as Goal(costs={"fp": 1, "fn": 20})', "costs, such as --cost fp=1 --cost fn=20"
    ),
    "goal": python_or_cli("a goal with beta, such as Goal(beta=2), on a binary task", "--beta, on a binary task"),
    "amounts": python_or_cli(
        'a goal with a column for the cost of a miss, such as Goal(costs={"fn": "amount"}), on a binary task',
        "a column for the cost of a miss, such as --cost fn=amount, on a binary task",
    ),
    "confidence": "rows that can get no answer: several classes with scores, "
    + python_or_cli(
        'a binary task at threshold=(low, high), or predicted labels with unknown="no_answer"',
        "--threshold LOW:HIGH, or --unknown no_answer",
    ),
    "hierarchy": python_or_cli("hierarchy= in evaluate()", "--hierarchy"),
    "probabilities": "a binary task with scores from 0 to 1 and a single threshold",
}
COSTS_BY_CLASS = python_or_cli(
    "a goal with costs, such as Goal(costs={(actual, predicted): cost})", "costs, such as --cost ACTUAL,PREDICTED=COST"
)
WHERE_LISTED = python_or_cli(
    "An evaluation's .metrics() lists those of its task.", "`cutline metrics` lists those of the file's task."
)


def find_metric(name: str, table: Mapping[str, Metric], argument: str) -> Metric:
    """The metric of that name or alias, in any letter case."""
    stem, _, average = str(name).lower().partition("_")
    spelling = "_".join(filter(None, [ALIASES.get(stem, stem), average]))
    if spelling in table:
        return table[spelling]
    unknown = f"there is no metric {name!r}."
    if table is METRICS:  # The task is not known yet.
        raise input_error(argument, unknown + nearest(name, table), WHERE_LISTED, value=name)
    task = next(task for task, whole in TABLES.items() if all(whole.get(key) is table[key] for key in table))
    if spelling in METRICS and (needs := METRICS[spelling].needs) and task != "regression":
        by_class = needs == "costs" and task == "multiclass"
        raise input_error(
            argument, Message("{} needs {}.", spelling, COSTS_BY_CLASS if by_class else NEEDS[needs]), value=name
        )
    if spelling in TABLES[task]:
        hint = (
            " It needs scores, and not only predicted labels."
            if task != "multiclass"
            else " It needs a score for each class."
        )
    elif spelling in METRICS:
        averages = [f"{spelling}_{over}" for over in ("macro", "micro", "weighted") if f"{spelling}_{over}" in table]
        hint = f" Did you mean {' or '.join(map(repr, averages))}?" if averages else " It belongs to another task."
    else:
        hint = nearest(name, table)
    raise input_error(argument, unknown + hint, f"The metrics here are {listed(table, 40)}.", value=name)
