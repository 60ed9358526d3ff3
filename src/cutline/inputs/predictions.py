"""The door: a classifier's arguments, checked once, into the record that the core trusts."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from cutline.errors import InputError, counted, listed
from cutline.inputs.arrays import Column, Floats, Ints, Mask
from cutline.inputs.labels import Classes, Coded, recoded
from cutline.inputs.lineup import Lineup
from cutline.inputs.rows import Rows
from cutline.inputs.scores import Block, classes_of_columns, columns_by_class, order_doubts, squash
from cutline.inputs.spelling import folded
from cutline.inputs.table import Table
from cutline.inputs.tree import Tree

AS_PREDICTED = "If these are predicted labels, pass them as predicted=."
TOTALS = {"total", "totals", "grand total"}


@dataclass(frozen=True, eq=False)
class Predictions(Rows):
    """Classified rows. Classes are codes into `classes`; when `binary`, code 0 is the positive class."""

    actual: Ints
    predicted: Ints | None = None  # None when a threshold on the score decides.
    score: Floats | None = None  # Binary: of the positive class. Otherwise: of the predicted class.
    class_scores: Floats | None = None  # One column for each class.
    prevalence: float | None = None  # The share of positives that the weights were scaled to.
    tree: Tree | None = None

    def differs(self, other: "Predictions") -> Mask:
        return np.asarray(self.actual != self.codes_of(other)[other.actual])

    def rescaled(self, factors: Floats, prevalence: float) -> "Predictions":
        """With each class's weights multiplied by its factor."""
        by_row = factors[self.actual]
        squares = None if self.squares is None else self.squares * by_row**2
        return replace(self, weight=self.weighted(by_row), squares=squares, prevalence=prevalence)

    def as_binary(self, positive: Any) -> "Predictions":
        """Two-class predictions with the positive class first."""
        classes = self.classes.positive_first(positive)
        flip = classes.ids[0] != self.classes.ids[0]
        return replace(
            self,
            classes=classes,
            binary=True,
            actual=self.actual ^ flip,
            predicted=None if self.predicted is None else self.predicted ^ flip,
            score=self.score if self.class_scores is None else self.class_scores[:, int(flip)].copy(),
            class_scores=None,
        )

    def one_vs_rest(self, code: int) -> "Predictions":
        """One class against the rest: on its own column of scores, or else on the predicted labels."""
        classes = self.classes.take([code]).plus(f"not {self.classes.names[code]}")
        rest = replace(self, classes=classes, binary=True, actual=(self.actual != code).view(np.int8), tree=None)
        if self.class_scores is None:
            return replace(rest, predicted=np.asarray(self.predicted != code).view(np.int8), score=None)
        return replace(rest, predicted=None, score=self.class_scores[:, code].copy(), class_scores=None)


def check_predictions(
    actual: Any,
    score: Any,
    predicted: Any,
    lineup: Lineup,
    *,
    positive: Any,
    labels: Any,
    weight: Any,
    parts: Mapping[str, Any],
    amounts: Sequence[str],
    task: str | None,
    logits: bool,
    hierarchy: Any,
) -> Predictions:
    if hierarchy is not None and (task == "binary" or positive is not None):
        raise InputError("hierarchy: a binary task has none. Leave out hierarchy, or positive and task.")
    table = lineup.table

    given = {"actual": actual} if predicted is None else {"actual": actual, "predicted": predicted}
    columns = {argument: table.column(values, argument) for argument, values in given.items()}
    coded = {argument: Coded.of(column, argument) for argument, column in columns.items()}
    for argument, column in columns.items():
        lineup.add(argument, given[argument], column, coded[argument].codes < 0)
    block = None if score is None else Block.of(score, table, "score")
    numbers = [lineup.numbers("score", score, c, AS_PREDICTED) for c in block.columns] if block else []
    common = lineup.finish(weight, parts, amounts)
    if (kept := common["source"].kept) is not None:
        coded = {argument: one.take(kept) for argument, one in coded.items()}
        columns = {argument: column.iloc[kept] for argument, column in columns.items()}
        numbers = [values[kept] for values in numbers]

    if labels is None:
        table.check_spelling(columns)
    coded = _typed(coded, table)
    refuse_scores_as_labels(coded)
    if labels is None and predicted is None:
        _refuse_few_ids(coded["actual"].values, table.count(columns["actual"]), len(numbers))
    seen = (value for one in coded.values() for value in one.values)
    classes = Classes.found(seen) if labels is None else Classes.listed(labels)
    if block and len(numbers) > 1:
        classes = classes_of_columns(block.header, classes, table) if labels is None else classes
        numbers = [numbers[position] for position in columns_by_class(block.header, classes, table)]
    codes = {name: _class_codes(name, columns[name], one, classes, table) for name, one in coded.items()}

    rows = Predictions(classes, False, codes["actual"], codes.get("predicted"), **common)
    if hierarchy is not None:
        rows, task = replace(rows, tree=Tree.of(hierarchy, classes)), task or "multiclass"
    if numbers:
        scores = numbers[0][:, None] if len(numbers) == 1 else np.array(numbers).T
        scores = squash(scores) if logits else scores
        rows = replace(rows, score=scores[:, 0]) if len(numbers) == 1 else replace(rows, class_scores=scores)
    totals = _totals_doubts(columns["actual"], coded["actual"], table) if labels is None else []
    return settle_task(replace(rows, doubts=(*totals, *_doubts(coded, block, rows))), task, positive)


def settle_task(rows: Predictions, task: str | None, positive: Any) -> Predictions:
    """Decide between binary and multi-class, and give the rows that task's shape."""
    classes, scores = rows.classes, rows.class_scores
    if rows.predicted is None and scores is None:
        if len(classes) > 2 or task == "multiclass":
            raise InputError(
                f"score: one column cannot choose among {counted(len(classes), 'class')} ({listed(classes.names, 5)}). "
                f"Pass one score column for each class, or mend a misspelt label. {AS_PREDICTED}"
            )
        return rows.as_binary(positive)

    both = rows.predicted is not None and (rows.score is not None or scores is not None)
    if task == "binary" or positive is not None:
        argument = "task" if positive is None else "positive"
        if len(classes) > 2 or task == "multiclass":
            raise InputError(
                f"{argument}: this is a task with {counted(len(classes), 'class')} ({listed(classes.names, 5)}). "
                f"Leave {argument} out, and call .one_vs_rest(label) for one class against the rest."
            )
        if both:
            raise InputError("predicted: in a binary task the threshold predicts. Pass score= or predicted=.")
    elif task == "multiclass" or len(classes) > 2 or both or (scores is None and not classes.usual_pair):
        if scores is None:
            return rows
        predicted = scores.argmax(axis=1).astype(np.int16) if rows.predicted is None else rows.predicted
        return replace(rows, predicted=predicted, score=scores[np.arange(len(scores)), predicted])
    if positive is None and scores is not None and not classes.usual_pair:
        positive = classes.names[1]  # Each class has its own column, so no choice can invert the curve.
        if (share := np.average(rows.actual == 1, weights=rows.weight)) > 2 / 3:
            doubt = (
                f"The positive class was taken to be {positive!r}, which is {share:.0%} of the rows, so precision and "
                f"recall are about that class. Pass positive={classes.names[0]!r} or positive={positive!r}."
            )
            rows = replace(rows, doubts=(*rows.doubts, doubt))
    return rows.as_binary(positive)


def _typed(coded: dict[str, Coded], table: Table) -> dict[str, Coded]:
    """Read all label columns alike: "7" stays text in one where another holds "x"."""
    values = iter(table.labels([value for one in coded.values() for value in one.values]))
    return {name: one.read_as([next(values) for _ in one.values]) for name, one in coded.items()}


def refuse_scores_as_labels(coded: dict[str, Coded]) -> None:
    for argument, one in coded.items():
        for value in one.values:
            if isinstance(value, float) and not value.is_integer():
                raise InputError(
                    f"{argument}: {value!r} is a fraction, not a label. Scores go in score=, after the "
                    "actual labels. If it is a label, convert the column to text; "
                    'if an estimate, pass task="regression".'
                )


def _refuse_few_ids(values: list[Any], rows: int, score_columns: int) -> None:
    """With more classes than score columns, one of the two is wrong. It is the labels where nearly all rows differ."""
    if len(values) > max(score_columns, 3, 0.75 * rows):
        raise InputError(
            f"actual: has {len(values):,} distinct values in {rows:,} rows ({listed(values, 3)}). It looks like an ID, "
            "a score or an amount: pass the labels themselves. If they are classes, pass one score column for each; "
            "if the scores are predicted labels, pass them as predicted=."
        )


def _totals_doubts(column: Column, coded: Coded, table: Table) -> list[str]:
    return [
        f"One row has the actual label {value!r}, which is counted as a class. "
        "If it is a row of totals, delete it; if not, list every class with labels=."
        for code, value in enumerate(coded.values)
        if folded(value).rstrip(":") in TOTALS and table.count(column[coded.codes == code]) == 1
    ]


def _class_codes(argument: str, column: Column, coded: Coded, classes: Classes, table: Table) -> Ints:
    codes = [classes.get(value) for value in coded.values]
    if None in codes:
        first = np.array([code is None for code in codes])[coded.codes].argmax()
        blame = table.blame(argument, column, coded.codes == coded.codes[first])
        raise InputError(f"{blame}, which is not among labels ({listed(classes.ids)}). Add it to labels.")
    return recoded(coded.codes, codes)


def _doubts(coded: dict[str, Coded], block: Block | None, rows: Predictions) -> tuple[str, ...]:
    doubts = []
    if rows.predicted is not None:
        true, given = (set(map(rows.classes.get, one.values)) for one in coded.values())
        if len(rows.classes) > 2 and true.isdisjoint(given):
            actual, predicted = (listed(one.values, 3) for one in coded.values())
            doubts.append(
                f"No predicted label ({predicted}) is an actual one ({actual}). Check their spelling. "
                "If they are scores, pass them as score=."
            )
        if rows.score is not None and len(rows.classes) == 2:
            doubts.append(
                "Beside predicted=, score is read as the confidence in the predicted class. "
                "If it is the score of the positive class, leave predicted= out."
            )
    elif block and rows.score is not None:
        first = block.columns[0].iloc[0]
        if isinstance(first, int | np.integer | np.bool_) and np.isin(rows.score, (0, 1)).all():
            doubts.append(f"Every score is 0 or 1, so there is no threshold to choose. {AS_PREDICTED}")
    if block and block.names is None and rows.class_scores is not None:
        doubts += order_doubts(rows.classes, rows.class_scores, rows.actual)
    return tuple(doubts)
