"""The rows that a page carries, and those that a widget fetches."""

import json
import math
from dataclasses import replace
from datetime import datetime
from typing import Any

import numpy as np
import pandas as pd

from cutline.inputs.columns.arrays import Floats, Ints, Mask, to_python
from cutline.inputs.predictions import Predictions
from cutline.page.options import Options
from cutline.page.slider.axis import at_even_ranks
from cutline.tasks.task import Task
from cutline.thresholds.apply import is_zone

BUDGET = 900_000  # Bytes of JSON.
LONGEST_TEXT = 2_000


def rows(task: Task, options: Options) -> dict[str, Any]:
    """The most confident rows of every cell at any threshold: as many as asked for, or as the budget allows."""
    data = task.rows
    if data.source is None or not options.rows:
        return {"rows": {"absent": "counts" if data.source is None else "withheld"}}
    options = replace(options, rows=task.most_listed(options.rows))
    task = task.with_listed_rows(options.columns, options.rows)
    data = task.rows
    assert isinstance(data, Predictions)
    if data.predicted is None:
        assert data.score is not None
        # Whatever the threshold, a cell's most confident rows are its class's highest or lowest scores.
        ends = [end for code in (0, 1) for end in _ends(data.actual == code, data.score, options.rows)]
        if is_zone(task.threshold):  # A review zone can lie anywhere, so it gets a sample spread by rank.
            classes = (np.flatnonzero(data.actual == code) for code in (0, 1))
            ranked = (part[data.score[part].argsort(kind="stable")] for part in classes)
            ends += [at_even_ranks(part, min(options.rows, len(part))) for part in ranked]
        found, ranks = np.concatenate(ends), np.concatenate([np.arange(len(end)) for end in ends])
        wrong = np.ones(len(found), bool)
    else:
        cells = data.actual.astype(np.int32) * (len(data.classes) + 1) + data.predicted
        found, ranks = leading(cells, None if data.score is None else -data.score, options.rows)
        wrong = data.actual[found] != data.predicted[found]
        if data.score is not None:  # Without an answer, a class lists its least confident rows first.
            least, places = leading(data.actual, data.score, options.rows)
            found, ranks = np.append(found, least), np.append(ranks, places)
            wrong = np.append(wrong, np.ones(len(least), bool))

    sample = describe_rows(task, found[:: len(found) // 50 + 1], options)
    room = BUDGET * len(sample["actual"]) // size_of(sample)
    most_wrong = _quota(ranks[wrong], room, options.rows)
    room -= int((ranks[wrong] < most_wrong).sum())
    most_right = most_wrong if data.predicted is None else _quota(ranks[~wrong], room, options.rows)
    kept = np.unique(found[ranks < np.where(wrong, most_wrong, most_right)])
    return {"rows": {"mostWrong": most_wrong, "mostRight": most_right, **describe_rows(task, kept, options)}}


def describe_rows(task: Task, found: Ints, options: Options) -> dict[str, Any]:
    given = {name: getattr(task.rows, name) for name in ("actual", "predicted", "score")}
    return own_columns(task, found, options) | {
        name: None if one is None else one[found] for name, one in given.items()
    }


def own_columns(task: Task, found: Ints, options: Options) -> dict[str, Any]:
    """These rows' index, and the columns that the user named."""
    assert task.rows.source is not None
    frame = task.rows.source.take(found, options.columns)
    return {
        "index": [one if type(one) is int and abs(one) < 2**53 else str(one) for one in frame.index.tolist()],
        "indexName": ", ".join(str(name) for name in frame.index.names if name is not None),
        "columns": [column_of(str(name), column) for name, column in frame.items()],
    }


def column_of(name: str, values: Any) -> dict[str, Any]:
    numeric = hasattr(values, "dtype") and values.dtype.kind in "iuf"
    return {"name": name, "numeric": numeric, "values": [_value(one) for one in values]}


def size_of(described: dict[str, Any]) -> int:
    return len(json.dumps(described, default=np.ndarray.tolist, separators=(",", ":")))


def first(positions: Ints, keys: Floats, count: int) -> Ints:
    """The `count` positions with the lowest keys, in order, and the earlier row first among equals."""
    if len(keys) > count:
        near = keys <= np.partition(keys, count - 1)[count - 1]
        positions, keys = positions[near], keys[near]
    return positions[np.argsort(keys, kind="stable")[:count]]


def _ends(inside: Mask, score: Floats, count: int) -> list[Ints]:
    """Of the rows `inside`, the `count` with the highest scores, and those with the lowest."""
    own = score[inside]
    if not len(own):
        return [np.zeros(0, int)] * 2
    last = min(count, len(own)) - 1
    own.partition(-1 - last)
    high = np.flatnonzero(inside & (score >= own[-1 - last]))
    own.partition(last)
    low = np.flatnonzero(inside & (score <= own[last]))
    return [first(high, -score[high], count), first(low, score[low], count)]


def leading(groups: Ints, keys: Floats | None, count: int) -> tuple[Ints, Ints]:
    """The positions of each group's `count` lowest keys, and their ranks within the group."""
    keys = np.zeros(len(groups)) if keys is None else keys
    order = np.arange(len(groups))
    if len(groups) > 10 * count:
        # A group that the first tenth of the rows has filled takes only later rows that beat its last.
        tenth = len(groups) // 10
        early, ranks = leading(groups[:tenth], keys[:tenth], count)
        last = early[ranks == count - 1]
        full, limit = np.zeros(int(groups.max()) + 1, bool), np.zeros(int(groups.max()) + 1)
        full[groups[last]], limit[groups[last]] = True, keys[last]
        later = ~full[groups[tenth:]] | (keys[tenth:] < limit[groups[tenth:]])
        order = np.append(early, tenth + np.flatnonzero(later))
    order = order[np.lexsort((keys[order], groups[order]))]
    ranks = np.arange(len(order)) - groups[order].searchsorted(groups[order])
    return order[ranks < count], ranks[ranks < count]


def _quota(ranks: Ints, room: int, most: int) -> int:
    """How many rows each cell can keep, for all of them to fit into `room`."""
    return int(np.bincount(ranks[ranks < most], minlength=most).cumsum().searchsorted(room, "right"))


def _value(value: Any) -> float | str | None:
    """Fractions stay numbers, for the page to format. All else is text, since JavaScript would round a long ID."""
    value = to_python(value)
    if pd.isna(value) is True:
        return None
    if isinstance(value, float) and math.isfinite(value):
        return value
    text = str(value).removesuffix(" 00:00:00") if isinstance(value, datetime) else str(value)
    return text if len(text) <= LONGEST_TEXT else text[:LONGEST_TEXT] + "…"
