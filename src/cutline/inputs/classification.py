"""Validate a classifier's arguments, where each row has one class."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import chain
from typing import Any

import numpy as np

from cutline.errors import InputError, Message, input_error, listed, python_or_cli, with_hint
from cutline.inputs.aligner import ColumnAligner
from cutline.inputs.arguments import Arguments
from cutline.inputs.columns.arrays import Column, Floats, Ints, Mask, as_matrix, to_python
from cutline.inputs.columns.labels import NO_ANSWER, Classes, EncodedColumn, distinct_values, recoded, refuse_fractions
from cutline.inputs.columns.limits import check_class_count
from cutline.inputs.columns.table import Table
from cutline.inputs.diagnostics import labels as label_checks
from cutline.inputs.diagnostics.nesting import text_list_warning
from cutline.inputs.diagnostics.scores import probabilities_as_logits, sample_of, score_warning
from cutline.inputs.hierarchy import Tree
from cutline.inputs.predictions import Predictions
from cutline.inputs.probabilities import are_percentages
from cutline.inputs.scores import (
    AS_PREDICTED,
    ClassColumns,
    classes_of_columns,
    columns_by_class,
    score_dtype,
    to_probabilities,
)
from cutline.inputs.task_choice import choose_task


@dataclass(frozen=True, eq=False)
class UndecidedRows:
    """Valid rows that are not yet binary or multi-class. Any score columns are in the order of their classes."""

    rows: Predictions
    arguments: Arguments
    score_columns: ClassColumns | None
    padding_hint: str | None  # The likely cause of any error about the classes.
    warnings: tuple[str, ...]  # All except the one about the scores' values.

    @property
    def is_binary_with_labels(self) -> bool:
        """Whether the task is binary, and has both scores and predicted labels."""
        is_binary = self.arguments.asks_for_binary and self.task != "multiclass" and len(self.rows.classes) <= 2
        return is_binary and self.score_columns is not None and self.rows.predicted is not None

    @property
    def task(self) -> str | None:
        return self.arguments.task if self.rows.tree is None else "multiclass"

    def decide(self) -> Predictions:
        with _with_likely_cause(self.padding_hint):
            return choose_task(self.rows, self.task, self.arguments.positive)

    def score_warning(self, undecided: Predictions, decided: Predictions) -> str | None:
        """Check the scores' values, given the same rows before and after `decide`."""
        if self.score_columns is None:
            return None
        return score_warning(undecided, decided, self.score_columns, self.arguments)

    def with_warnings(self, decided: Predictions, about_scores: str | None = None) -> Predictions:
        """Lists that were written as text cause any other warning too, so that warning then stands alone."""
        is_explicit = self.arguments.task is not None or self.arguments.labels is not None
        if not is_explicit and (warning := text_list_warning(decided.classes)):
            return replace(decided, warnings=(warning,))
        return replace(decided, warnings=tuple(filter(None, (*self.warnings, about_scores, *decided.warnings))))


@dataclass(frozen=True, eq=False)
class _LabelColumns:
    """The actual labels and any predicted ones, by argument."""

    columns: dict[str, Column]
    encoded: dict[str, EncodedColumn]  # Free text is left out: it is encoded once the classes are known.

    def take(self, positions: Ints) -> "_LabelColumns":
        columns = {argument: column.iloc[positions] for argument, column in self.columns.items()}
        return _LabelColumns(columns, {argument: one.take(positions) for argument, one in self.encoded.items()})

    def typed(self, table: Table) -> "_LabelColumns":
        """Give all the labels one type: "7" stays text in one column if the other holds "x"."""
        labels = iter(table.labels([value for one in self.encoded.values() for value in one.values]))
        typed = {name: one.relabeled([next(labels) for _ in one.values]) for name, one in self.encoded.items()}
        return replace(self, encoded=typed)

    def distinct(self, argument: str) -> list[Any]:
        values = self.encoded[argument].values if argument in self.encoded else []
        return [value for value in values if value is not NO_ANSWER]


def check_predictions(arguments: Arguments, table: Table) -> Predictions:
    undecided = read_predictions(ColumnAligner(arguments, table))
    decided = undecided.decide()
    return undecided.with_warnings(decided, undecided.score_warning(undecided.rows, decided))


def read_predictions(aligner: ColumnAligner) -> UndecidedRows:
    """Make every check that does not depend on whether the task is binary."""
    arguments, table = aligner.arguments, aligner.table
    if arguments.hierarchy is not None and arguments.asks_for_binary:
        fix = Message("Leave out {hierarchy:name}, or {positive:name} and {task:name}.")
        raise input_error("hierarchy", "a binary task has none.", fix)

    labels = _add_labels(aligner)
    score_columns, scores = _add_scores(aligner, labels)
    shared = aligner.finish()
    if (kept := shared["source"].kept) is not None:
        labels, scores = labels.take(kept), [column[kept] for column in scores]
    labels = _check_labels(labels, len(scores), arguments, table)

    predicted_values = labels.distinct("predicted")
    padding_hint = label_checks.padding(labels.distinct("actual"), predicted_values)
    with _with_likely_cause(padding_hint):
        classes = _find_classes(labels, score_columns, arguments, table)
        if score_columns and len(scores) > 1:
            scores = [scores[position] for position in columns_by_class(score_columns.header, classes, table)]
        codes = {argument: _class_codes(argument, labels, classes, table) for argument in labels.encoded}
        if arguments.accepts_unknown:
            codes["predicted"], predicted_values = _answer_codes(labels.columns["predicted"], classes, table)
        tree = None if arguments.hierarchy is None else Tree.of(arguments.hierarchy, classes)

    has_no_answer = arguments.accepts_unknown or any(NO_ANSWER in one.values for one in labels.encoded.values())
    rows = Predictions(
        classes, False, codes["actual"], codes.get("predicted"), tree=tree, has_no_answer=has_no_answer, **shared
    )
    if len(scores) == 2 and not arguments.logits:
        rows = replace(rows, percentages=_are_percentages(scores, labels.columns["actual"], table))
    rows = _with_scores(rows, scores, arguments.logits)
    warnings = _label_warnings(rows, labels, predicted_values, padding_hint, aligner)
    if score_columns:
        warnings += score_columns.warnings
        if arguments.logits:
            warnings.append(probabilities_as_logits(scores, labels.columns["actual"], table))
    return UndecidedRows(rows, arguments, score_columns, padding_hint, tuple(filter(None, warnings)))


def _add_labels(aligner: ColumnAligner) -> _LabelColumns:
    arguments, table = aligner.arguments, aligner.table
    columns = {"actual": table.column(arguments.actual, "actual")}
    encoded = {"actual": EncodedColumn.of(columns["actual"], "actual")}
    aligner.add_actual(columns["actual"], encoded["actual"])
    if arguments.predicted is not None:
        columns["predicted"] = column = table.column(arguments.predicted, "predicted")
        if arguments.accepts_unknown:
            aligner.add("predicted", arguments.predicted, column)
        else:
            encoded["predicted"] = EncodedColumn.of(column, "predicted")
            aligner.add("predicted", arguments.predicted, column, encoded["predicted"].codes < 0)
    return _LabelColumns(columns, encoded)


def _add_scores(aligner: ColumnAligner, labels: _LabelColumns) -> tuple[ClassColumns | None, list[Floats]]:
    score, table = aligner.arguments.score, aligner.table
    if score is None:
        return None, []
    given = ClassColumns.of(score, table, "score")
    if len(given.columns) > 1 or "predicted" not in labels.columns:
        return given, aligner.add_scores(score, given, AS_PREDICTED)

    # A row with no answer needs no confidence. It gets the lowest one, which no metric reads.
    (column,) = given.columns
    aligner.add("score", score, column)
    confidence = table.numbers(column, "score", AS_PREDICTED)
    known = np.isfinite(confidence)
    if known.any() and not known.all():
        unanswered = _unanswered_rows(labels, aligner.arguments, table)
        confidence[~known & unanswered] = confidence[known].min()
    aligner.add("score", score, column, ~np.isfinite(confidence))
    return given, [confidence]


def _unanswered_rows(labels: _LabelColumns, arguments: Arguments, table: Table) -> Mask:
    if not arguments.accepts_unknown:
        predicted = labels.encoded["predicted"]
        return np.array([*(value is NO_ANSWER for value in predicted.values), False])[predicted.codes]
    actual = labels.encoded["actual"]
    typed = _LabelColumns({}, {"actual": EncodedColumn(actual.codes, table.labels(actual.values))})
    classes = _find_classes(typed, None, arguments, table)
    return np.asarray(_answer_codes(labels.columns["predicted"], classes, table)[0] == len(classes))


def _check_labels(labels: _LabelColumns, score_count: int, arguments: Arguments, table: Table) -> _LabelColumns:
    if arguments.labels is None:
        table.check_spelling({argument: labels.columns[argument] for argument in labels.encoded})
    labels = labels.typed(table)
    for argument, encoded in labels.encoded.items():
        refuse_fractions(encoded.values, argument)
    if arguments.labels is None and arguments.predicted is None:
        check_class_count(labels.encoded["actual"].values, table.count(labels.columns["actual"]), score_count)
    return labels


def _find_classes(
    labels: _LabelColumns, score_columns: ClassColumns | None, arguments: Arguments, table: Table
) -> Classes:
    if arguments.labels is not None:
        classes = Classes.listed(arguments.labels)
    else:
        classes = Classes.found(chain(labels.distinct("actual"), labels.distinct("predicted")))
    if score_columns and score_columns.header.width > 1:
        return classes_of_columns(score_columns.header, classes, table) if arguments.labels is None else classes
    knows_positive = classes.conventional_pair or arguments.positive is not None
    if arguments.accepts_unknown and len(classes) == 1 and knows_positive:
        return classes.positive_first(arguments.positive)  # The class that no row has is still a valid answer.
    return classes


def _are_percentages(scores: list[Floats], rows: Column, table: Table) -> bool:
    if max(scores[0][0], scores[1][0]) < 2:  # Probabilities are the usual case, and need no pass over the rows.
        return False
    return are_percentages(min(column.min() for column in scores), table.sum_range(scores, rows))


def _with_scores(rows: Predictions, columns: list[Floats], logits: bool) -> Predictions:
    if not columns:
        return rows
    dtype = np.float64 if logits else score_dtype(columns)
    scores = columns[0][:, None] if len(columns) == 1 else as_matrix(columns, dtype=dtype)
    if logits:
        rows, scores = replace(rows, from_logits=True), to_probabilities(scores)
    return replace(rows, score=scores[:, 0]) if len(columns) == 1 else replace(rows, class_scores=scores)


@contextmanager
def _with_likely_cause(hint: str | None) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        if hint is None:
            raise
        raise with_hint(error, hint) from None


def _class_codes(argument: str, labels: _LabelColumns, classes: Classes, table: Table) -> Ints:
    encoded = labels.encoded[argument]
    if argument == "actual" and NO_ANSWER in encoded.values:
        fix = Message("To leave those rows out, pass it as {ignore}.")
        raise input_error("actual", "NO_ANSWER is a prediction, not a class.", fix)
    codes = [len(classes) if value is NO_ANSWER else classes.get(value) for value in encoded.values]
    if None not in codes:
        return recoded(encoded.codes, codes)

    first = np.array([code is None for code in codes])[encoded.codes].argmax()
    add = python_or_cli("Add it to labels", "Add it with --label")
    if argument == "actual":
        fix = Message("{}, or leave those rows out with {ignore}.", add)
    else:
        fix = Message("{}, or pass {unknown}.", add, unknown="no_answer")
    detail = Message("which is not among {} ({})", python_or_cli("labels", "the --label values"), listed(classes.ids))
    raise table.row_error(argument, labels.columns[argument], encoded.codes == encoded.codes[first], fix, detail)


def _answer_codes(column: Column, classes: Classes, table: Table) -> tuple[Ints, list[Any]]:
    """Return each row's class or the code of no answer, and the distinct values that are not classes."""
    positions, distinct = distinct_values(column, "predicted")
    no_answer = len(classes)
    codes, unknown = [], []
    for value in map(to_python, distinct):
        code = no_answer if value is NO_ANSWER else classes.get(value)
        if code is None:
            code = classes.get(table.labels([value])[0])
        if code is None:
            unknown.append(value)
        codes.append(no_answer if code is None else code)
    return np.array([*codes, no_answer], np.int16)[positions], unknown  # A missing value has the position -1.


def _label_warnings(
    rows: Predictions, labels: _LabelColumns, predicted: list[Any], padding_hint: str | None, aligner: ColumnAligner
) -> list[str | None]:
    """If unknown answers are accepted, `predicted` has only the values that count as no answer."""
    arguments, table = aligner.arguments, aligner.table
    actual, column = labels.distinct("actual"), labels.columns["actual"]
    if arguments.labels is not None and arguments.accepts_unknown:
        return [label_checks.look_alikes(rows.classes.ids, predicted, unknown=True)]
    if arguments.labels is not None:
        return [label_checks.no_common_label(actual, predicted, rows.classes)]

    look_alikes = label_checks.look_alikes(actual, predicted, unknown=arguments.accepts_unknown)
    totals = label_checks.totals_rows(column, labels.encoded["actual"], table)
    warnings = [*totals, padding_hint, label_checks.one_class(actual), look_alikes]
    if rows.predicted is None:
        return warnings
    # Labels that look alike already explain why none is shared.
    none_shared = None if look_alikes else label_checks.no_common_label(actual, predicted, rows.classes)
    if arguments.accepts_unknown:
        return [*warnings, none_shared] if (rows.predicted == len(rows.classes)).all() else warnings
    sample = table.sample(column, sample_of(table.count(column)))
    sizes = np.bincount(rows.actual[sample])
    codings = label_checks.different_codings(rows.classes, rows.actual[sample], rows.predicted[sample])
    if not look_alikes and not none_shared:
        codings = codings or label_checks.abbreviations(actual, predicted)
    return [*warnings, codings or none_shared or label_checks.free_text(actual, predicted, sizes[sizes > 0].min())]
