"""Validate the arguments for a lazy table, express them as columns in its engine, and decode what it returns."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import narwhals as nw
import numpy as np
import pandas as pd

from cutline.errors import input_error
from cutline.inputs.aligner import ColumnAligner
from cutline.inputs.arguments import Arguments, check_unknown
from cutline.inputs.classification import UndecidedRows, read_predictions
from cutline.inputs.columns.arrays import Column, Ints, to_python
from cutline.inputs.columns.dates import read_days
from cutline.inputs.columns.groups import as_labels, group_names, with_missing_value
from cutline.inputs.columns.labels import EncodedColumn
from cutline.inputs.columns.parts import assemble
from cutline.inputs.columns.periods import encode_days
from cutline.inputs.columns.table import Table
from cutline.inputs.predictions import MAX_MARGIN, Predictions
from cutline.inputs.rows import Source
from cutline.inputs.scores import columns_by_class
from cutline.lazy.scores import at_predicted_labels, with_margin, with_softmax, with_top_class
from cutline.lazy.summary import TableSummary, label_keys, label_texts, summarise
from cutline.lazy.table import LazyTable, fetch, is_finite, needs_rows
from cutline.lazy.vectors import with_elements


@dataclass(frozen=True, eq=False)
class Query:
    """`frame` has the rows that count. It has the user's columns, and those that `keys` and `numbers` name."""

    table: LazyTable
    frame: Any
    keys: tuple[str, ...]  # Those that are given of actual, predicted, fold, the groups and time.
    numbers: tuple[str, ...]  # Those that are given of score and weight.
    class_columns: tuple[str, ...]  # With several classes, each one's scores.
    extent: tuple[float, float]  # No score of any class lies outside it.
    size: int  # How many rows count.
    cells: int  # At most this many combinations of the keys occur.
    checked: Predictions  # The summary's rows, validated.
    codes: Mapping[str, Mapping[Any, int]]  # The class of each value of actual and predicted.
    summary: TableSummary
    names: Mapping[str, Any]  # For each key that is one of the user's columns, its name.
    undecided: UndecidedRows  # The summary's rows before their task was decided.
    steps: tuple[Callable[[Any], Any], ...] = ()  # Transformations to apply to any rows that are fetched.

    @property
    def part_keys(self) -> tuple[str, ...]:
        """The keys of the folds, the groups and the dates."""
        return tuple(key for key in self.keys if key in self.undecided.arguments.parts)

    def then(self, step: Callable[[Any], Any]) -> "Query":
        return replace(self, steps=(*self.steps, step))

    def of_class(self, code: int) -> "Query":
        """The binary query of one class against the rest, on that class's score column."""
        own = self.among("actual", [value for value, found in self.codes["actual"].items() if found == code])
        frame = self.frame.with_columns(score=nw.col(self.class_columns[code]), actual=(~own).cast(nw.Int32))
        rest = replace(self.checked, predicted=self.checked.actual, class_scores=None).one_vs_rest(code)
        names = {kind: self.names[kind] for kind in self.part_keys}
        return replace(self, frame=frame, class_columns=(), codes={"actual": {0: 0, 1: 1}}, names=names).by_actual(rest)

    def pooled(self) -> "Query":
        """The same binary query without its groups, folds and dates."""
        return replace(self, keys=()).by_actual(replace(self.checked, parts={}))

    def by_actual(self, checked: Predictions) -> "Query":
        """Group by the actual class only, for a binary task in which the threshold makes the predictions."""
        cells = _combinations(checked.actual, parts=checked.parts)
        return replace(self, keys=("actual", *self.part_keys), checked=checked, cells=cells)

    def pick(self, key: str) -> nw.Expr:
        """Each row's score for its actual, or its predicted, class. With no answer, it is the highest."""
        columns = [*map(nw.col, self.class_columns), nw.max_horizontal(*self.class_columns)]
        cases = [nw.when(self.among(key, [value])).then(columns[code]) for value, code in self.codes[key].items()]
        return nw.coalesce(*cases) if len(cases) > 1 else cases[0]

    def among(self, key: str, values: Sequence[Any]) -> nw.Expr:
        """Whether a row's actual, or its predicted, label is one of these."""
        if key in self.names and (texts := self.summary.texts.get(key)):
            return nw.col(f"{key}_text").is_in([texts[value] for value in values])
        return nw.col(key).is_in(list(values))

    def with_labels(self, found: pd.DataFrame) -> pd.DataFrame:
        """Convert the keys that the engine returned to the types that they have in the summary."""
        keys = (key for key in self.keys if key in self.names)
        return found.assign(**{key: self.table.as_labels(found[key], self.names[key]) for key in keys})

    def fields(self, found: pd.DataFrame) -> dict[str, Any]:
        """The fields of `Predictions` except the weights, from rows or groups of rows that the engine returned."""
        encoded = {key: EncodedColumn.of(found[key], key) for key in self.keys if key not in self.part_keys}
        fields: dict[str, Any] = vars(self.checked) | dict.fromkeys(["predicted", "class_scores", "weight"])
        for key, codes in self.codes.items():
            if (encoded[key].codes < 0).any() or not codes.keys() >= set(encoded[key].values):
                raise input_error(key, "the table has changed since it was checked.", "Evaluate it again.")
            fields[key] = np.array([codes[value] for value in encoded[key].values], np.int16)[encoded[key].codes]
        score = found["score"].to_numpy(np.float64) if "score" in self.numbers else None
        source = replace(fields["source"], index=pd.RangeIndex(len(found)))
        return fields | {"score": score, "parts": self.parts_of(found), "source": source}

    def parts_of(self, found: pd.DataFrame) -> dict[str, EncodedColumn]:
        """The fold, the group and the day of each row that the engine returned."""
        columns = {
            key: self._days(found[key])
            if key == "time"
            else as_labels(with_missing_value(EncodedColumn.of(found[key], key)), self.summary)
            for key in self.part_keys
        }
        return assemble(columns, group_names(self.undecided.arguments.group))

    @cached_property
    def part_values(self) -> pd.DataFrame:
        """The combinations of the `part_keys` that occur, and each value as the engine writes it, in `{key}_text`."""
        texts = {f"{key}_text": nw.col(key).cast(nw.String) for key in self.part_keys}
        found = fetch(self.frame.select(*self.part_keys).unique().with_columns(**texts), "listing the groups")
        return found.assign(**{key: self.table.as_labels(found[key], self.names[key]) for key in self.part_keys})

    def _days(self, dates: Column) -> EncodedColumn:
        """Read some of the dates beside all of them, since another may show whether the day or the month is first."""
        every = self.summary.frame[self.names["time"]].dropna().drop_duplicates()
        return encode_days(read_days(pd.concat([every, dates], ignore_index=True), Table())[len(every) :])

    def derived(self, rows: Any) -> Any:
        for step in self.steps:
            rows = step(rows)
        return rows


def check_query(arguments: Arguments, table: LazyTable) -> Query:
    """Summarise the table in one pass, validate the summary as rows in memory would be, and build the query."""
    _refuse_unsupported(arguments)
    table, score, scores = _score_columns(table, arguments.score)
    arguments = replace(arguments, score=score)
    numbers = [("score", name) for name in scores]
    numbers += arguments.given("weight").items()
    numbers += [("costs", name) for name in arguments.cost_columns]

    summary = summarise(table, arguments, numbers)
    aligner = ColumnAligner(arguments, summary)
    undecided = read_predictions(aligner)
    assert undecided.rows.source
    kept = undecided.rows.source.kept
    if kept is None:
        kept = np.arange(len(summary.sizes))
    source = Source(table, pd.RangeIndex(0), None, int(summary.sizes[aligner.dropped].sum()))
    undecided = replace(undecided, rows=replace(undecided.rows, weight=summary.weights[kept], source=source))

    query = _query_of_labels(table, summary, undecided, kept)
    query = replace(query, frame=_rows_that_count(query, aligner, numbers, kept))
    if arguments.accepts_unknown or undecided.is_binary_with_labels:
        query = _with_predicted_codes(query)
    if scores:
        query = _with_scores(query, scores, kept)
    return replace(query, checked=undecided.with_warnings(query.checked))


def _refuse_unsupported(arguments: Arguments) -> None:
    if arguments.flatten:
        raise needs_rows("flatten", "taking each element as a row")
    if arguments.cluster is not None:
        raise needs_rows("cluster", "resampling whole clusters", "the label, score and cluster columns")
    check_unknown(arguments)
    if arguments.task == "regression":
        raise needs_rows("data", "a regression")
    if arguments.task == "multilabel" or isinstance(arguments.actual, list | tuple | Mapping):
        raise needs_rows("data", "a multi-label task")


def _query_of_labels(table: LazyTable, summary: TableSummary, undecided: UndecidedRows, kept: Ints) -> Query:
    """The query before its rows are filtered and its scores are added. `kept` has the summary's rows that count."""
    arguments = undecided.arguments
    names = arguments.label_columns
    # The threshold that gives the predicted labels depends on all the scores, so the engine finds it later.
    checked = undecided.rows.as_binary(arguments.positive) if undecided.is_binary_with_labels else undecided.decide()
    codes = {}
    for key, name in arguments.given("actual", "predicted").items():
        values = map(to_python, summary.frame[name].iloc[kept])
        codes[key] = dict(zip(values, getattr(checked, key).tolist(), strict=True))
    frame = table.frame.with_columns(**label_keys(table, names))
    if texts := label_texts(table, names):
        frame = frame.with_columns(**texts)
    return Query(
        table=table,
        frame=frame,
        keys=(*codes, *arguments.parts),
        numbers=tuple(arguments.given("score", "weight")),
        class_columns=(),
        extent=(0.0, 1.0),
        size=int(summary.sizes[kept].sum()),
        cells=len(kept),
        checked=checked,
        codes=codes,
        summary=summary,
        names=names,
        undecided=undecided,
    )


def _rows_that_count(query: Query, aligner: ColumnAligner, numbers: Sequence[tuple[str, Any]], kept: Ints) -> Any:
    """Filter the frame as the aligner filtered the summary, and add the column `weight`."""
    frame, table, arguments = query.frame, query.table, aligner.arguments
    if len(kept) < len(query.summary.sizes):
        has_numbers = [is_finite(table.number(name, argument)) for argument, name in numbers]
        if _has_optional_confidence(query):
            answers = [value for value, code in query.codes["predicted"].items() if code < len(query.checked.classes)]
            has_numbers[0] |= ~query.among("predicted", answers).fill_null(False)
        has_labels = [~nw.col(key).is_null() for key in arguments.required_columns]
        frame = frame.filter(*has_numbers, *has_labels)
    if aligner.ignored is not None:
        frame = frame.filter(query.among("actual", list(query.codes["actual"])))
    if arguments.weight is not None:
        frame = frame.with_columns(weight=table.number(arguments.weight, "weight")).filter(nw.col("weight") > 0)
    return frame


def _has_optional_confidence(query: Query) -> bool:
    """Whether the one score column is a confidence, which a row with no answer may lack."""
    rows = query.undecided.rows
    return rows.has_no_answer and rows.score is not None


def _score_columns(table: LazyTable, score: Any) -> tuple[LazyTable, Any, list[Any]]:
    """Return the table with any vectors split up, `score` as a name or a dict, and the score columns."""
    if isinstance(score, list | tuple | pd.Index) and len(score) and isinstance(score[0], str):
        score = {name: name for name in score}
    if score is None or isinstance(score, Mapping):
        return table, score, list((score or {}).values())
    table, elements = with_elements(table, score)
    return table, score, elements or [score]


def _with_predicted_codes(query: Query) -> Query:
    """Replace the predicted labels with their classes' codes. Any other value gets the code of no answer."""
    no_answer = len(query.checked.classes)
    values: dict[int, list[Any]] = {}
    for value, code in query.codes["predicted"].items():
        values.setdefault(code, []).append(value)
    cases = [
        nw.when(query.among("predicted", one)).then(nw.lit(code, nw.Int32))
        for code, one in values.items()
        if code != no_answer
    ]
    other = nw.lit(no_answer, nw.Int32)
    assert query.checked.predicted is not None
    return replace(
        query,
        frame=query.frame.with_columns(predicted=nw.coalesce(*cases, other) if cases else other),
        codes={**query.codes, "predicted": {code: code for code in values}},
        names={key: name for key, name in query.names.items() if key != "predicted"},
        cells=_combinations(query.checked.actual, query.checked.predicted, parts=query.checked.parts),
    )


def _with_scores(query: Query, scores: list[Any], kept: Ints) -> Query:
    """Add the column `score`: of the positive class in a binary task, and otherwise of the predicted class."""
    checked, undecided, summary = query.checked, query.undecided, query.summary
    if len(scores) > 1:
        assert undecided.score_columns
        positions = columns_by_class(undecided.score_columns.header, undecided.rows.classes, summary)
        scores = [scores[positions[code]] for code in undecided.rows.codes_of(checked)]
    own = tuple(f"s{code}" for code in range(len(scores)))
    columns = {column: query.table.number(name, "score") for column, name in zip(own, scores, strict=True)}
    frame = query.frame.with_columns(**columns)
    all_lows, all_highs = (ends[scores].iloc[kept] for ends in (summary.lows, summary.highs))
    lows, highs = all_lows[np.isfinite(all_lows)].min().tolist(), all_highs[np.isfinite(all_highs)].max().tolist()
    if _has_optional_confidence(query):
        frame = frame.with_columns(s0=nw.when(is_finite(nw.col("s0"))).then(nw.col("s0")).otherwise(lows[0]))
    if undecided.arguments.logits:
        frame, lows, highs = with_softmax(frame, own), [0.0], [1.0]

    if not checked.binary and len(own) > 1:
        query = replace(query, class_columns=own, extent=(min(lows), max(highs)), cells=query.cells * len(own))
        if "predicted" not in query.codes:
            codes = {**query.codes, "predicted": {code: code for code in range(len(own))}}
            return replace(query, frame=with_top_class(frame, own), codes=codes, keys=(*codes, *query.part_keys))
        return replace(query, frame=frame.with_columns(score=query.pick("predicted")))
    if checked.margins:
        frame = with_margin(frame, *own)
        extent = max(lows[0] - highs[1], -MAX_MARGIN), min(highs[0] - lows[1], MAX_MARGIN)
    else:
        frame, extent = frame.with_columns(score=nw.col(own[0])), (lows[0], highs[0])
    if not undecided.is_binary_with_labels:
        return replace(query, frame=frame, extent=extent)
    frame, checked, extent = at_predicted_labels(frame, checked, may_be_confidence=len(own) == 1)
    return replace(query, frame=frame, extent=extent, codes={"actual": query.codes["actual"]}).by_actual(checked)


def _combinations(*codes: Ints, parts: Mapping[str, EncodedColumn]) -> int:
    return int(np.unique([*codes, *(part.codes for part in parts.values())], axis=1).shape[1])
