"""Apply a decision to scores that have no actual labels, by the same steps that `evaluate` takes."""

from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from cutline.decision.record import DecisionRecord, Range
from cutline.decision_file.arguments import explained_by
from cutline.decision_file.groups import matched_to_groups
from cutline.decision_file.scales import TYPICAL_SHARES, scale_mismatch, scale_warning
from cutline.errors import InputError, input_error, listed, warn
from cutline.inputs.columns.arrays import Floats, Ints, to_python, top_classes
from cutline.inputs.columns.groups import as_labels, crossed, group_columns, group_names, with_missing_value
from cutline.inputs.columns.labels import NO_ANSWER, EncodedColumn
from cutline.inputs.columns.row_index import RowIndex
from cutline.inputs.columns.table import Table
from cutline.inputs.predictions import margins_of
from cutline.inputs.probabilities import are_probabilities
from cutline.inputs.scores import ClassColumns, Header, class_names, columns_by_class, per_label, to_probabilities
from cutline.thresholds.apply import binary_answers, class_answers, is_zone, label_thresholds
from cutline.thresholds.kinds import PerGroup
from cutline.thresholds.validation import check_per_group, check_single_or_per_class, check_single_or_per_label


def predict(record: DecisionRecord, score: Any, group: Any, data: Any = None) -> Any:
    _check_applies(record)
    if record.task == "binary" and data is None and isinstance(to_python(score), Real):
        groups = dict(enumerate([one] for one in group)) if isinstance(group, tuple) else [group]
        return to_python(predict(record, [score], None if group is None else groups)[0])
    table = _open_table(data)
    rows = RowIndex(table)
    scores = _read_scores(record, score, table, rows)
    if record.task == "multilabel":
        return _label_sets(record, scores, rows)
    if record.task == "binary":
        return _binary(record, scores, group, table, rows)
    return _multiclass(record, scores)


def _check_applies(record: DecisionRecord) -> None:
    test = "To test new rows against it, pass it to evaluate() as decision=."
    if record.task == "regression":
        raise input_error("predict", "a regression's tolerance judges errors, and predicts nothing.", test)
    if record.uses_predicted_labels:
        raise input_error("predict", "the decision was made on the model's own labels, which scores do not give.", test)


def _open_table(data: Any) -> Table:
    try:
        return Table.of(data)
    except InputError:
        fix = "Pass a pandas, Polars or Arrow table. Read a file, or collect a lazy table, first."
        raise input_error("data", f"got a {type(data).__name__}.", fix) from None


def _read_scores(record: DecisionRecord, score: Any, table: Table, rows: RowIndex) -> Floats:
    """One column for each of the decision's classes or, in a binary task, possibly just the positive class's."""
    classes, is_multilabel = record.classes, record.task == "multilabel"
    if score is None or (isinstance(score, Real) and not table.has(score)):
        raise input_error("score", f"got {score!r:.60}.", "Pass the scores themselves, with one entry for each row.")
    if isinstance(score, list | tuple) and score and table.frame is None and all(map(_is_name, score)):
        table.find(score[0], "score")  # It raises the error that asks for the table.
    if isinstance(score, list | tuple) and not score:
        score = np.empty((0, len(classes)))
    given = ClassColumns.of(per_label(score) if is_multilabel else score, table, "score")
    columns, header = given.columns, given.header
    if is_multilabel and all(classes.get(name) is None for name in class_names(header, classes, table)):
        header = Header(header.width)
    elif (
        header.width > 1
        and header.names
        and all(classes.get(one) is None for one in class_names(header, classes, table))
    ):
        problem = f"its columns {listed(header.names)} are not named after the classes {listed(classes.names)}."
        one_column = "the column of the positive class's scores, or " if record.task == "binary" else ""
        raise input_error("score", problem, f"Pass {one_column}a dict of {{class: column}}.")
    if len(columns) > 1 or record.task != "binary":
        with explained_by(record):
            columns = [columns[place] for place in columns_by_class(header, classes, table)]
    numbers = np.empty((len(columns), len(columns[0])))
    for target, column in zip(numbers, columns, strict=True):
        rows.check("score", score, len(column))
        target[:] = table.numbers(column, "score")
        if (missing := ~np.isfinite(target)).any():
            raise table.row_error("score", column, missing, "Fix it, or leave that row out.")
    return numbers.T


def _is_name(value: Any) -> bool:
    return isinstance(value, str) and bool(pd.isna(pd.to_numeric(value, errors="coerce")))


def _binary(record: DecisionRecord, scores: Floats, group: Any, table: Table, rows: RowIndex) -> Any:
    positive = record.positive_code(record.classes)
    if record.scale == "logits":
        scores = to_probabilities(scores)
    if scores.shape[1] == 1:
        score = scores[:, 0]
    elif record.scale == "margins":
        score = margins_of(scores[:, positive], scores[:, 1 - positive])
    elif record.scale == "percentages" or (record.scale != "numbers" and are_probabilities(*_extent(scores))):
        score = scores[:, positive]
    else:
        problem = f"its two columns are not on the scale of the {record.scale} that the decision was made on."
        raise input_error("score", problem, "Pass the same kind of scores that the decision was made on.")
    _warn_of_scale(record, score)
    threshold, groups = record.validated_threshold, None
    if isinstance(threshold, PerGroup):
        groups = _read_groups(group, table, rows)
        threshold = check_per_group(matched_to_groups(record, groups).threshold, groups, allow_absent=True)
    names = record.classes.take([positive, 1 - positive]).names
    return _named(names, binary_answers(threshold, score, groups), may_withhold=is_zone(threshold))


def _read_groups(group: Any, table: Table, rows: RowIndex) -> EncodedColumn:
    if group is None:
        raise input_error("group", "the decision has a threshold for each group.", "Pass each row's group.")
    if isinstance(group, str) and table.frame is None:
        fix = "Pass each row's group, or a column's name with its table as data=."
        raise input_error("group", f"got only {group!r}.", fix, value=group)
    given = group_columns(group, table)
    columns = []
    for values in given.values() if isinstance(given, dict) else [given]:
        column = table.column(values, "group")
        rows.check("group", values, len(column))
        columns.append(as_labels(with_missing_value(EncodedColumn.of(column, "group")), table))
    return crossed(columns, group_names(given))


def _multiclass(record: DecisionRecord, scores: Floats) -> Any:
    classes, threshold = record.classes, None
    if record.scale == "logits":
        scores = to_probabilities(scores)
    confidence = scores.max(axis=1)
    if record.threshold is not None:
        threshold = check_single_or_per_class(record.threshold, classes)
        _warn_of_scale(record, confidence)
    answers = class_answers(threshold, top_classes(scores), confidence, len(classes))
    return _named(classes.names, answers, may_withhold=threshold is not None)


def _label_sets(record: DecisionRecord, scores: Floats, rows: RowIndex) -> pd.DataFrame:
    classes = record.classes
    if record.scale == "logits":
        scores = np.array([to_probabilities(column[:, None])[:, 0] for column in scores.T]).T
    _warn_of_scale(record, scores)
    thresholds = label_thresholds(check_single_or_per_label(record.threshold, classes), len(classes))
    assert thresholds is not None
    return pd.DataFrame(scores >= thresholds, rows.index, pd.Index(list(classes.names), tupleize_cols=False))


def _warn_of_scale(record: DecisionRecord, scores: Floats) -> None:
    """A batch in production need not be a sample of all rows, so even a clear mismatch is no error here."""

    def typical() -> Range:
        low, high = np.quantile(scores, TYPICAL_SHARES).tolist()
        return low, high

    if mismatch := scale_mismatch(record, _extent(scores), len(scores), typical):
        warn(scale_warning(mismatch))


def _extent(scores: Floats) -> Range:
    return (float(scores.min()), float(scores.max())) if scores.size else (0.0, 0.0)


def _named(names: tuple[Any, ...], answers: Ints, *, may_withhold: bool) -> Any:
    """The array's type depends on the decision only, never on which answers these rows happen to get."""
    choices = pd.Index([*names, NO_ANSWER] if may_withhold else list(names), tupleize_cols=False)
    return choices.to_numpy(None if len(set(map(type, names))) == 1 and choices.dtype.kind in "biuf" else object)[
        answers
    ]
