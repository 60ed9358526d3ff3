"""The door for a lazy table: checked arguments as columns in the engine, and the way back from what it returns."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import narwhals as nw
import numpy as np
import pandas as pd

from cutline.errors import InputError
from cutline.inputs.arrays import plain
from cutline.inputs.labels import Coded
from cutline.inputs.lazy import LazyTable, is_known, needs_rows
from cutline.inputs.lineup import Lineup
from cutline.inputs.predictions import Predictions, check_predictions
from cutline.inputs.rows import Source
from cutline.inputs.scores import Header, columns_by_class
from cutline.inputs.survey import Survey, label_texts, survey


@dataclass(frozen=True, eq=False)
class Query:
    """`frame` has the rows that count. Beside the user's columns it has those that `keys` and `numbers` name."""

    table: LazyTable
    frame: Any
    keys: tuple[str, ...]  # Of actual, predicted, group and fold.
    numbers: tuple[str, ...]  # Of score and weight.
    class_columns: tuple[str, ...]  # With several classes, each one's scores.
    extent: tuple[float, float]  # No score of any class lies outside it.
    size: int  # How many rows count.
    cells: int  # At most this many combinations of the keys occur.
    checked: Predictions  # The survey's rows.
    codes: Mapping[str, Mapping[Any, int]]  # The class of each value of actual and predicted.
    survey: Survey
    names: Mapping[str, Any]  # The user's column for each key that is one.
    steps: tuple[Callable[[Any], Any], ...] = ()  # What has been derived from the rows since.

    def then(self, step: Callable[[Any], Any]) -> "Query":
        return replace(self, steps=(*self.steps, step))

    def of_class(self, code: int) -> "Query":
        """One class's column against the rest."""
        own = self.among("actual", [value for value, found in self.codes["actual"].items() if found == code])
        frame = self.frame.with_columns(score=nw.col(self.class_columns[code]), actual=(~own).cast(nw.Int32))
        rest = replace(self.checked, predicted=self.checked.actual, class_scores=None).one_vs_rest(code)
        names = {kind: self.names[kind] for kind in rest.parts}
        return replace(self, frame=frame, class_columns=(), codes={"actual": {0: 0, 1: 1}}, names=names)._by_actual(
            rest
        )

    def pooled(self) -> "Query":
        """A binary task without its groups and folds."""
        return self._by_actual(replace(self.checked, parts={}))

    def _by_actual(self, checked: Predictions) -> "Query":
        kinds = [checked.actual, *(part.codes for part in checked.parts.values())]
        cells = np.unique(kinds, axis=1).shape[1]
        return replace(self, keys=("actual", *checked.parts), checked=checked, cells=cells)

    def pick(self, key: str) -> nw.Expr:
        """Each row's score for its actual, or its predicted, class."""
        cases = [
            nw.when(self.among(key, [value])).then(nw.col(self.class_columns[code]))
            for value, code in self.codes[key].items()
        ]
        return nw.coalesce(*cases) if len(cases) > 1 else cases[0]

    def among(self, key: str, values: Sequence[Any]) -> nw.Expr:
        """Whether a row's actual, or its predicted, label is one of these."""
        if key in self.names and (texts := self.survey.texts.get(key)):
            return nw.col(f"{key}_text").is_in([texts[value] for value in values])
        return nw.col(key).is_in(list(values))

    def with_labels(self, found: pd.DataFrame) -> pd.DataFrame:
        """What the engine returned, with its keys in the types that the survey has."""
        keys = (key for key in self.keys if key in self.names)
        return found.assign(**{key: self.table.as_labels(found[key], self.names[key]) for key in keys})

    def fields(self, found: pd.DataFrame) -> dict[str, Any]:
        """What `Predictions` needs, but for the weights, from rows or groups of rows that the engine returned."""
        coded = {key: Coded.of(found[key], key) for key in self.keys}
        fields: dict[str, Any] = vars(self.checked) | dict.fromkeys(["predicted", "class_scores", "weight"])
        for key, codes in self.codes.items():
            if (coded[key].codes < 0).any() or not codes.keys() >= set(coded[key].values):
                raise InputError(f"{key}: the table has changed since it was checked. Evaluate it again.")
            fields[key] = np.array([codes[value] for value in coded[key].values], np.int16)[coded[key].codes]
        parts = {kind: coded[kind].read_as(self.survey.labels(coded[kind].values)) for kind in fields["parts"]}
        score = found["score"].to_numpy(np.float64) if "score" in self.numbers else None
        source = replace(fields["source"], index=pd.RangeIndex(len(found)))
        return fields | {"score": score, "parts": parts, "source": source}

    def derived(self, rows: Any) -> Any:
        for step in self.steps:
            rows = step(rows)
        return rows


def check_query(actual: Any, score: Any, predicted: Any, table: LazyTable, missing: str, **options: Any) -> Query:
    """`options` are those of `check_predictions`."""
    if options["task"] in ("multilabel", "regression") or isinstance(actual, list | tuple | Mapping):
        raise needs_rows("data", "a regression" if options["task"] == "regression" else "a multi-label task")
    labels = {"actual": actual, "predicted": predicted, **options["parts"]}
    labels = {argument: name for argument, name in labels.items() if name is not None}
    if isinstance(score, list | tuple | pd.Index) and len(score) and isinstance(score[0], str):
        score = {name: name for name in score}
    scores = [] if score is None else list(score.values()) if isinstance(score, Mapping) else [score]
    weight = options["weight"]
    numbers = [("score", name) for name in scores] + ([] if weight is None else [("weight", weight)])
    numbers += [("costs", name) for name in options["amounts"]]

    seen = survey(table, labels, numbers)
    checked = check_predictions(actual, score, predicted, lineup := Lineup(seen, missing), **options)
    assert checked.source
    kept = np.arange(len(seen.sizes)) if checked.source.kept is None else checked.source.kept
    dropped = int(seen.sizes[np.logical_or.reduce(lineup.gaps)].sum()) if lineup.gaps else 0
    checked = replace(checked, source=Source(table, pd.RangeIndex(0), None, dropped))
    codes = {
        key: dict(zip(map(plain, seen.frame[labels[key]].iloc[kept]), getattr(checked, key).tolist(), strict=True))
        for key in ("actual", "predicted")
        if key in labels
    }

    frame = table.frame.with_columns(**{key: table.label(name, key) for key, name in labels.items()})
    frame = frame.with_columns(**texts) if (texts := label_texts(table, labels)) else frame
    if len(kept) < len(seen.sizes):
        frame = frame.filter(*(is_known(table.number(name, one)) for one, name in numbers), *map(_filled, labels))
    if weight is not None:
        frame = frame.with_columns(weight=table.number(weight, "weight")).filter(nw.col("weight") > 0)
    if len(scores) > 1:
        scores = [scores[n] for n in columns_by_class(Header(len(score), list(score)), checked.classes, seen)]
    own = tuple(f"s{code}" for code in range(len(scores)))
    extent = 0.0, 1.0
    if scores:
        frame = frame.with_columns(**{s: table.number(name, "score") for s, name in zip(own, scores, strict=True)})
        if options["logits"]:
            frame = _squashed(frame, own)
        else:
            used = scores[:1] if checked.binary else scores
            extent = seen.lows[used].to_numpy()[kept].min().item(), seen.highs[used].to_numpy()[kept].max().item()
        if checked.binary or len(own) == 1:
            frame, own = frame.with_columns(score=nw.col(own[0])), ()
        elif predicted is None:
            frame, codes["predicted"] = _with_top(frame, own), {code: code for code in range(len(own))}
    given = ("score",) * bool(scores) + ("weight",) * (weight is not None)
    size, cells = int(seen.sizes[kept].sum()), len(kept) * max(len(own), 1)
    query = Query(table, frame, (*codes, *checked.parts), given, own, extent, size, cells, checked, codes, seen, labels)
    if own and predicted is not None:
        return replace(query, frame=frame.with_columns(score=query.pick("predicted")))
    return query


def _filled(key: str) -> nw.Expr:
    return ~nw.col(key).is_null()


def _with_top(frame: Any, columns: Sequence[str]) -> Any:
    """Among equal scores, the first class is the answer."""
    tops = (nw.when(nw.col(own) == nw.col("score")).then(nw.lit(code)) for code, own in enumerate(columns))
    return frame.with_columns(score=nw.max_horizontal(*columns)).with_columns(predicted=nw.coalesce(*tops))


def _squashed(frame: Any, columns: Sequence[str]) -> Any:
    """The softmax. That of one logit and 0 is the sigmoid."""
    every = [*columns, *["zero"] * (len(columns) == 1)]
    frame = frame.with_columns(zero=nw.lit(0, nw.Float64)).with_columns(top=nw.max_horizontal(*every))
    frame = frame.with_columns(**{own: (nw.col(own) - nw.col("top")).exp() for own in every})
    frame = frame.with_columns(total=nw.sum_horizontal(*every))
    return frame.with_columns(**{own: nw.col(own) / nw.col("total") for own in columns})
