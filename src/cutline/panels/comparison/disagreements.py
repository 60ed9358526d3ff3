"""For each pair of models, the rows that one gets right and the other gets wrong."""

from dataclasses import replace

from cutline.comparison.comparison import ComparedModels
from cutline.inputs.columns.arrays import Ints
from cutline.page import schema
from cutline.page.comparison import tested_pairs
from cutline.page.options import Options
from cutline.page.rows.ranking import lowest
from cutline.page.rows.table import row_table, task_column
from cutline.panels.panel import ComparisonContent, Panel
from cutline.tasks.classifier import Classifier

MAX_ROWS = 3_000  # Over all pairs.


def data(comparison: ComparedModels, options: Options) -> ComparisonContent:
    pairs = tested_pairs(comparison)
    options = replace(options, rows=min(options.rows, MAX_ROWS // (2 * len(pairs))))
    return ComparisonContent(pairs=[_describe_pair(comparison, *pair, options) for pair in pairs])


def _describe_pair(comparison: ComparedModels, first: str, second: str, options: Options) -> schema.ModelPair:
    only_first, only_second = comparison.only_right(first, second)
    test = comparison.test(first, second)
    return {
        "test": {str(name): value for name, value in test.rename({test.index[0]: "difference"}).items()},
        "sides": (
            _describe_side(comparison, first, second, only_first, options),
            _describe_side(comparison, second, first, only_second, options),
        ),
    }


def _describe_side(
    comparison: ComparedModels, right: str, wrong: str, positions: Ints, options: Options
) -> schema.Side:
    """The rows that only the model `right` gets right, with the other model's most confident mistakes first."""
    loser = comparison.models[wrong]
    shown = positions[: options.rows]
    if isinstance(loser, Classifier) and loser.has_scores and options.rows:
        shown = lowest(positions, -loser.confidence(positions, loser.threshold), options.rows)
    columns = []
    for name in (right, wrong):
        model = comparison.models[name]
        for field, values in model.row_columns(shown, model.threshold).items():
            if field == "predicted":
                columns.append(task_column(f"{name} says", values))
            elif field != "actual":
                columns.append(task_column(f"Its {field}", values))
            elif name == right:  # Both models have the same actual values.
                columns.insert(0, task_column("Actual", values))
    rows = row_table(loser, shown, options, columns)
    return {"right": right, "wrong": wrong, "count": len(positions), "rows": rows}


PANEL = Panel(
    name="disagreements",
    subject=ComparedModels,
    applies=lambda comparison: bool(tested_pairs(comparison)),
    order=70,
    data=data,
    at_rows_0=lambda comparison, options: data(comparison, replace(options, rows=0)),
)
