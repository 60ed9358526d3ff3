"""The door: a classifier's arguments, checked once, into the record that the core trusts."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import chain
from typing import Any

import numpy as np

from cutline.errors import InputError, Message, Option, counted, input_error, listed, python_or_cli, with_hint
from cutline.inputs import mismatches
from cutline.inputs.adapters.confidence import implied_threshold, is_confidence
from cutline.inputs.aligner import ColumnAligner
from cutline.inputs.columns.arrays import Column, Floats, Ints, Mask, to_python
from cutline.inputs.columns.labels import NO_ANSWER, Classes, EncodedColumn, distinct_values, recoded
from cutline.inputs.columns.spelling import normalised
from cutline.inputs.columns.table import Table
from cutline.inputs.hierarchy import Tree
from cutline.inputs.probabilities import are_probabilities
from cutline.inputs.rows import Rows
from cutline.inputs.scores import ClassColumns, classes_of_columns, columns_by_class, order_warnings, to_probabilities

AS_PREDICTED = Message("If these are predicted labels, pass them as {predicted}.")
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
    has_no_answer: bool = False  # Whether `predicted` may hold the code of no answer, which is the number of classes.
    margins: bool = False  # Whether `score` is the difference of two columns of margins or logits.
    from_confidence: bool = False  # Whether `score` was worked out from the confidence in the predicted class.
    default_threshold: float | None = None  # Of a binary task, where the input itself implies one.

    def differs(self, other: "Predictions") -> Mask:
        return np.asarray(self.actual != self.codes_of(other)[other.actual])

    def if_answered(self, weight: Floats | Ints | None) -> Floats | Ints | None:
        """These weights, with 0 for each row whose given label is no answer. None stands for weights of 1."""
        if self.predicted is None or not self.has_no_answer:
            return weight
        return np.where(self.predicted < len(self.classes), 1 if weight is None else weight, 0)

    def rescaled(self, factors: Floats, prevalence: float) -> "Predictions":
        """With each class's weights multiplied by its factor."""
        by_row = factors[self.actual]
        squares = None if self.squares is None else self.squares * by_row**2
        return replace(self, weight=self.weighted(by_row), squares=squares, prevalence=prevalence)

    def as_binary(self, positive: Any) -> "Predictions":
        """Two-class predictions with the positive class first."""
        classes = self.classes.positive_first(positive)
        flip = classes.ids[0] != self.classes.ids[0]
        rows = replace(self, classes=classes, binary=True, actual=self.actual ^ flip, class_scores=None)
        if self.predicted is not None:
            predicted = self.predicted ^ flip
            if self.has_no_answer:
                predicted[self.predicted == len(self.classes)] = 2
            rows = replace(rows, predicted=predicted)
        if self.class_scores is None:
            return rows
        positives, negatives = self.class_scores[:, int(flip)], self.class_scores[:, int(not flip)]
        if are_probabilities(self.class_scores.min(), self.class_scores.max()):
            return replace(rows, score=positives.copy())
        with np.errstate(over="ignore"):  # A masked logit is the lowest float.
            margin = (positives - negatives).clip(-1e308, 1e308)  # A threshold must fit above every score.
        return replace(rows, score=margin, margins=True, default_threshold=0.0)

    def one_vs_rest(self, code: int) -> "Predictions":
        """One class against the rest: on its own column of scores, or else on the predicted labels."""
        classes = self.classes.take([code]).plus(f"not {self.classes.names[code]}")
        rest = replace(self, classes=classes, binary=True, actual=(self.actual != code).view(np.int8), tree=None)
        rest = replace(rest, has_no_answer=False)
        if self.class_scores is None:
            return replace(rest, predicted=np.asarray(self.predicted != code).view(np.int8), score=None)
        return replace(rest, predicted=None, score=self.class_scores[:, code].copy(), class_scores=None)


@dataclass(frozen=True, eq=False)
class Unsettled:
    """Checked rows whose task is not decided yet. They have any score columns in the order of their classes."""

    rows: Predictions
    block: ClassColumns | None
    task: str | None
    positive: Any
    logits: bool
    listed_labels: bool
    padding: str | None  # The likely cause of any error about the classes.
    warnings: tuple[str, ...]  # All but the one about the scores' values.

    @property
    def is_binary_with_labels(self) -> bool:
        """Whether the task is binary, and has both scores and predicted labels."""
        is_asked_for = self.task == "binary" or (self.positive is not None and self.task is None)
        return is_asked_for and len(self.rows.classes) <= 2 and bool(self.block) and self.rows.predicted is not None

    def settled(self) -> Predictions:
        with _explained_by(self.padding):
            return choose_task(self.rows, self.task, self.positive)

    def score_warning(self, given: Predictions, settled: Predictions) -> str | None:
        """`given` and `settled` are the same rows, before and after their task is decided."""
        if self.block is None:
            return None
        return _score_warning(given, settled, self.block, logits=self.logits, listed_labels=self.listed_labels)


def check_predictions(actual: Any, score: Any, predicted: Any, aligner: ColumnAligner, **options: Any) -> Predictions:
    """`options` are those of `read_predictions`."""
    unsettled = read_predictions(actual, score, predicted, aligner, **options)
    settled = unsettled.settled()
    warnings = (*unsettled.warnings, unsettled.score_warning(unsettled.rows, settled), *settled.warnings)
    return replace(settled, warnings=tuple(filter(None, warnings)))


def read_predictions(
    actual: Any,
    score: Any,
    predicted: Any,
    aligner: ColumnAligner,
    *,
    positive: Any,
    labels: Any,
    weight: Any,
    parts: Mapping[str, Any],
    amounts: Sequence[str],
    task: str | None,
    logits: bool,
    hierarchy: Any,
    unknown: str = "error",
) -> Unsettled:
    if hierarchy is not None and (task == "binary" or positive is not None):
        raise input_error("hierarchy", "a binary task has none.", "Leave out hierarchy, or positive and task.")
    table = aligner.table
    accepts_unknown = predicted is not None and unknown == "no_answer"

    columns = {"actual": table.column(actual, "actual")}
    encoded = {"actual": EncodedColumn.of(columns["actual"], "actual")}
    aligner.add_actual(actual, columns["actual"], encoded["actual"])
    if predicted is not None:
        columns["predicted"] = table.column(predicted, "predicted")
        if accepts_unknown:  # Free text may have any number of distinct values, so it is coded once classes are known.
            aligner.add("predicted", predicted, columns["predicted"], np.zeros(len(columns["predicted"]), bool))
        else:
            encoded["predicted"] = EncodedColumn.of(columns["predicted"], "predicted")
            aligner.add("predicted", predicted, columns["predicted"], encoded["predicted"].codes < 0)
    block = None if score is None else ClassColumns.of(score, table, "score")
    numbers = [aligner.numbers("score", score, c, AS_PREDICTED) for c in block.columns] if block else []
    common = aligner.finish(weight, parts, amounts)
    if (kept := common["source"].kept) is not None:
        encoded = {argument: one.take(kept) for argument, one in encoded.items()}
        columns = {argument: column.iloc[kept] for argument, column in columns.items()}
        numbers = [values[kept] for values in numbers]

    if labels is None:
        table.check_spelling({argument: columns[argument] for argument in encoded})
    encoded = _typed(encoded, table)
    refuse_scores_as_labels(encoded)
    if labels is None and predicted is None:
        _refuse_few_ids(encoded["actual"].values, table.count(columns["actual"]), len(numbers))
    seen = {name: [value for value in one.values if value is not NO_ANSWER] for name, one in encoded.items()}
    padding = mismatches.padding(seen["actual"], seen.get("predicted", []))
    with _explained_by(padding):
        classes = Classes.found(chain(*seen.values())) if labels is None else Classes.listed(labels)
        if block and len(numbers) > 1:
            classes = classes_of_columns(block.header, classes, table) if labels is None else classes
            numbers = [numbers[position] for position in columns_by_class(block.header, classes, table)]
        elif accepts_unknown and len(classes) == 1 and (classes.conventional_pair or positive is not None):
            classes = classes.positive_first(positive)  # The class that no row has is still an answer.
        codes = {name: _class_codes(name, columns[name], one, classes, table) for name, one in encoded.items()}
        if accepts_unknown:
            codes["predicted"], seen["predicted"] = _answer_codes(columns["predicted"], classes, table)

        has_no_answer = accepts_unknown or ("predicted" in encoded and NO_ANSWER in encoded["predicted"].values)
        rows = Predictions(classes, False, codes["actual"], codes.get("predicted"), **common)
        rows = replace(rows, has_no_answer=has_no_answer)
        if hierarchy is not None:
            rows, task = replace(rows, tree=Tree.of(hierarchy, classes)), task or "multiclass"
        if numbers:
            scores = numbers[0][:, None] if len(numbers) == 1 else np.array(numbers).T
            scores = to_probabilities(scores) if logits else scores
            rows = replace(rows, score=scores[:, 0]) if len(numbers) == 1 else replace(rows, class_scores=scores)

    if labels is None:
        warnings = [*_totals_warnings(columns["actual"], encoded["actual"], table), padding]
        sample = table.sample(columns["actual"], mismatches.sample_of(table.count(columns["actual"])))
        warnings += _label_warnings(rows, seen, accepts_unknown, sample)
    elif accepts_unknown:
        warnings = [mismatches.look_alikes(classes.ids, seen["predicted"], unknown=True)]
    else:
        warnings = [mismatches.no_common_label(seen["actual"], seen.get("predicted", []), classes)]
    if block:
        warnings += block.warnings
    return Unsettled(rows, block, task, positive, logits, labels is not None, padding, tuple(filter(None, warnings)))


def choose_task(rows: Predictions, task: str | None, positive: Any) -> Predictions:
    """Decide between binary and multi-class, and give the rows that task's shape."""
    classes, scores = rows.classes, rows.class_scores
    if rows.predicted is None and scores is None:
        if len(classes) > 2 or task == "multiclass":
            raise input_error(
                "score",
                f"one column cannot choose among {counted(len(classes), 'class')} ({listed(classes.names, 5)}).",
                "Pass one score column for each class, or fix a misspelt label. " + AS_PREDICTED,
            )
        return rows.as_binary(positive)

    both = rows.predicted is not None and (rows.score is not None or scores is not None)
    if task == "binary" or positive is not None:
        argument = "task" if positive is None else "positive"
        if len(classes) > 2 or task == "multiclass":
            raise input_error(
                argument,
                f"this is a task with {counted(len(classes), 'class')} ({listed(classes.names, 5)}).",
                Message(
                    "Leave {} out{}.",
                    Option(argument, bare=True),
                    python_or_cli(", and call .one_vs_rest(label) for one class against the rest", ""),
                ),
            )
        if both:
            return at_given_labels(rows.as_binary(positive), may_be_confidence=scores is None)
    elif task == "multiclass" or len(classes) > 2 or both or (scores is None and not classes.conventional_pair):
        if scores is None:
            return rows
        predicted = scores.argmax(axis=1).astype(np.int16) if rows.predicted is None else rows.predicted
        chosen = (
            np.where(predicted < len(classes), predicted, scores.argmax(axis=1)) if rows.has_no_answer else predicted
        )
        return replace(rows, predicted=predicted, score=scores[np.arange(len(scores)), chosen])
    if positive is None and scores is not None and not classes.conventional_pair:
        rows = rows.as_binary(classes.names[1])  # Each class has its own column, so no choice can invert the curve.
        return replace(rows, warnings=(*rows.warnings, *assumed_positive_warnings(rows)))
    return rows.as_binary(positive)


def assumed_positive_warnings(rows: Predictions) -> tuple[str, ...]:
    """Warn when a positive class that the user did not choose is the clear majority."""
    share = np.average(rows.actual == 0, weights=rows.weight)
    if share <= 2 / 3:
        return ()
    positive, negative = rows.classes.names
    return (
        f"The positive class was taken to be {positive!r}, which is {share:.0%} of the rows, so precision and "
        "recall are about that class. "
        + Message("Pass {} or {}.", Option("positive", negative), Option("positive", positive)),
    )


def at_given_labels(rows: Predictions, may_be_confidence: bool) -> Predictions:
    """Binary rows with both scores and predicted labels, as scores at the threshold that gives those labels."""
    assert rows.score is not None and rows.predicted is not None
    if (rows.predicted == 2).any():
        raise input_error(
            "predicted",
            "in a binary task the threshold predicts, so no answer cannot be given beside a score.",
            Message("Pass {score} or {predicted}, or leave {positive:name} out to keep both as they are."),
        )
    flagged = rows.predicted == 0
    flipped = may_be_confidence and is_confidence(rows.score, flagged)
    score = np.where(flagged, rows.score, 1 - rows.score) if flipped else rows.score
    threshold = implied_threshold(score, flagged)
    warnings = rows.warnings
    if (score[~flagged] == threshold).any():
        warnings += (
            f"Rows with the score {threshold:g} have both predicted labels. "
            "A threshold flags them all, so the matrix differs from that of the given labels. "
            + Message("To count those, leave {score:name} out."),
        )
    changes: dict[str, Any] = {"score": score, "predicted": None, "has_no_answer": False, "warnings": warnings}
    return replace(rows, **changes, from_confidence=flipped, default_threshold=threshold)


@contextmanager
def _explained_by(cause: str | None) -> Iterator[None]:
    """Add a likely cause to any error about the classes."""
    try:
        yield
    except InputError as error:
        if cause is None:
            raise
        raise with_hint(error, cause) from None


def _typed(encoded: dict[str, EncodedColumn], table: Table) -> dict[str, EncodedColumn]:
    """Read all label columns alike: "7" stays text in one where another holds "x"."""
    values = iter(table.labels([value for one in encoded.values() for value in one.values]))
    return {name: one.relabeled([next(values) for _ in one.values]) for name, one in encoded.items()}


def refuse_scores_as_labels(encoded: dict[str, EncodedColumn]) -> None:
    for argument, one in encoded.items():
        for value in one.values:
            if isinstance(value, float) and not value.is_integer():
                raise input_error(
                    argument,
                    f"{value!r} is a fraction, not a label.",
                    Message(
                        "Scores go in {score}, after the actual labels. "
                        "If it is a label, convert the column to text; if an estimate, pass {task}.",
                        task="regression",
                    ),
                    value=value,
                )


def _refuse_few_ids(values: list[Any], rows: int, score_columns: int) -> None:
    """With more classes than score columns, one of the two is wrong. It is the labels where nearly all rows differ."""
    if len(values) > max(score_columns, 3, 0.75 * rows):
        raise input_error(
            "actual",
            f"has {len(values):,} distinct values in {rows:,} rows ({listed(values, 3)}).",
            Message(
                "It looks like an ID, a score or an amount: pass the labels themselves. If they are classes, pass "
                "one score column for each; if the scores are predicted labels, pass them as {predicted}."
            ),
        )


def _class_codes(argument: str, column: Column, encoded: EncodedColumn, classes: Classes, table: Table) -> Ints:
    if argument == "actual" and NO_ANSWER in encoded.values:
        raise input_error(
            "actual",
            "NO_ANSWER is a prediction, not a class.",
            Message("To leave those rows out, pass it as {ignore}."),
        )
    codes = [len(classes) if value is NO_ANSWER else classes.get(value) for value in encoded.values]
    if None in codes:
        first = np.array([code is None for code in codes])[encoded.codes].argmax()
        add = python_or_cli("Add it to labels", "Add it with --label")
        if argument == "actual":
            fix = Message("{}, or leave those rows out with {ignore}.", add)
        else:
            fix = Message("{}, or pass {unknown}.", add, unknown="no_answer")
        detail = Message(
            "which is not among {} ({})", python_or_cli("labels", "the --label values"), listed(classes.ids)
        )
        raise table.row_error(argument, column, encoded.codes == encoded.codes[first], fix, detail)
    return recoded(encoded.codes, codes)


def _answer_codes(column: Column, classes: Classes, table: Table) -> tuple[Ints, list[Any]]:
    """Each row's class, or the code of no answer; and the distinct values that are no class."""
    places, distinct = distinct_values(column, "predicted")
    codes, unknown = [], []
    for value in map(to_python, distinct):
        code = len(classes) if value is NO_ANSWER else classes.get(value)
        if code is None:
            code = classes.get(table.labels([value])[0])
        if code is None:
            unknown.append(value)
        codes.append(len(classes) if code is None else code)
    return np.array([*codes, len(classes)], np.int16)[places], unknown  # A missing value has the place -1.


def _totals_warnings(column: Column, encoded: EncodedColumn, table: Table) -> list[str]:
    return [
        f"One row has the actual label {value!r}, which is counted as a class. "
        + Message("If it is a row of totals, delete it; if not, list every class with {labels}.")
        for code, value in enumerate(encoded.values)
        if normalised(value).rstrip(":") in TOTALS and table.count(column[encoded.codes == code]) == 1
    ]


def _label_warnings(
    rows: Predictions, seen: Mapping[str, list[Any]], accepts_unknown: bool, sample: slice | Ints
) -> list[str | None]:
    """With `accepts_unknown`, `seen` has only those predicted values that count as no answer."""
    actual, predicted = seen["actual"], seen.get("predicted", [])
    warnings = [mismatches.one_class(actual), mismatches.look_alikes(actual, predicted, unknown=accepts_unknown)]
    if rows.predicted is None:
        return warnings
    if accepts_unknown:
        none_answered = (rows.predicted == len(rows.classes)).all() and not warnings[-1]
        return [*warnings, mismatches.no_common_label(actual, predicted, rows.classes) if none_answered else None]
    sizes = np.bincount(rows.actual[sample])
    coding = mismatches.different_codings(rows.classes, rows.actual[sample], rows.predicted[sample])
    if not coding and not warnings[-1]:
        coding = mismatches.no_common_label(actual, predicted, rows.classes)
    return [*warnings, coding or mismatches.free_text(actual, predicted, rarest=sizes[sizes > 0].min())]


def _score_warning(
    given: Predictions, settled: Predictions, block: ClassColumns, *, logits: bool, listed_labels: bool
) -> str | None:
    """`given` has the rows before their task is settled, and so a score column for each class."""
    sample = mismatches.sample_of(given.size)
    actual, scores = settled.actual[sample], settled.class_scores
    if logits and (settled.binary or scores is not None):
        columns = np.asarray([settled.score]) if scores is None else scores.T
        if saturated := mismatches.saturation((actual == code, one[sample]) for code, one in enumerate(columns)):
            return saturated
    if given.class_scores is not None:
        if block.names is not None:
            return None
        if listed_labels:
            return next(iter(order_warnings(given.classes, given.class_scores, given.actual)), None)
        return mismatches.guessed_columns(given.classes, given.actual[sample], given.class_scores[sample])
    assert given.score is not None
    if given.predicted is not None:
        if settled.binary or len(given.classes) != 2 or given.score.min() >= 0.5:
            return None
        return Message(
            "Beside {predicted}, score is read as the confidence in the predicted class. "
            "If it is the score of the positive class, leave {predicted} out, or pass {positive}."
        )
    if logits:
        return None
    if isinstance(block.columns[0].iloc[0], int | np.integer | np.bool_) and np.isin(given.score, (0, 1)).all():
        return "Every score is 0 or 1, so there is no threshold to choose. " + AS_PREDICTED
    return mismatches.confidence_as_score(actual == 0, given.score[sample]) if given.score.min() >= 0.5 else None
