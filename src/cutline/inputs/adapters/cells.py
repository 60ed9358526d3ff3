"""Convert one cell of another tool's output to a list or dict: a vector, labels with scores, or either as text."""

import ast
import json
import re
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import numpy as np

from cutline.inputs.columns.arrays import Floats, from_tensor, is_sequence

_OPENING = re.compile(r"\s*(?:[\[({]|(?:array|tensor|set|frozenset|DenseVector)\()")
_PRINTED = re.compile(
    r"""(?P<quoted>'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*")"""
    r"|(?P<wrapper>\b[A-Za-z][\w.]*(?=\()|,\s*\w+=[^,)]*)"  # np.float32(0.5), or array([1], dtype=int8).
    r"|(?P<missing>-?\b(?:nan|inf)\b)"
    r"""|(?P<space>(?<=[\w.'"\])}])\s+(?=[-\w.'"\[({]))"""  # NumPy prints no commas.
)
_REPLACEMENTS = {"wrapper": "", "missing": "None", "space": ","}


def from_text(cell: Any) -> Any:
    """Parse a list, tuple, set or dict that JSON, Python or NumPy wrote as text. Any other cell is unchanged."""
    if not (isinstance(cell, str) and _OPENING.match(cell)):
        return cell
    with suppress(ValueError, RecursionError):
        return json.loads(cell)
    literal = _PRINTED.sub(lambda part: _REPLACEMENTS.get(part.lastgroup or "", part[0]), cell.strip())
    with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
        value = ast.literal_eval(literal)
        # NumPy leaves out the middle of a long array, and prints three dots for it.
        if isinstance(value, list | tuple | set | dict) and ... not in value:
            return value
    return cell


def row_of_scores(cell: Any) -> Any:
    """One row's scores as a vector or as `{class: score}`. A cell in no known form is unchanged."""
    cell = from_tensor(from_text(cell))
    if is_sequence(cell) and len(cell) and isinstance(cell[0], float | np.floating):
        return cell
    while is_sequence(cell) and len(cell) == 1 and is_sequence(cell[0]) and not _is_pair(cell[0]):
        cell = cell[0]  # A model that is called on one row returns a batch of one.
    for adapter in (_spark_vector, _zero_shot, _labels_with_scores, _pairs):
        if (row := adapter(cell)) is not None:
            return row
    return cell


def class_number(label: Any) -> Any:
    """Transformers calls class 3 "LABEL_3" where a model has no names, and JSON writes the key 3 as "3"."""
    found = re.fullmatch(r"(?:LABEL_)?(0|[1-9][0-9]*)", label) if isinstance(label, str) else None
    return int(found[1]) if found else label


def _spark_vector(cell: Any) -> Any:
    """A Spark ML vector: as an object, as a struct in Parquet or JSON, or as a sparse one is printed."""
    if hasattr(cell, "toArray"):
        return cell.toArray()
    if isinstance(cell, Mapping) and "type" in cell and is_sequence(cell.get("values")):
        return cell["values"] if cell["type"] == 1 else _dense_vector(cell["size"], cell["indices"], cell["values"])
    if isinstance(cell, tuple) and list(map(type, cell)) == [int, list, list]:
        return _dense_vector(*cell)
    return None


def _dense_vector(size: int, indices: Any, values: Any) -> Floats:
    vector = np.zeros(int(size))
    vector[np.asarray(indices, np.intp)] = values
    return vector


def _zero_shot(cell: Any) -> dict[Any, Any] | None:
    """`{"labels": [...], "scores": [...]}`, from a zero-shot pipeline."""
    if isinstance(cell, Mapping) and is_sequence(cell.get("labels")) and is_sequence(cell.get("scores")):
        return _scores_by_name(list(zip(cell["labels"], cell["scores"], strict=True)))
    return None


def _labels_with_scores(cell: Any) -> dict[Any, Any] | None:
    """`{"label": "a", "score": 0.9}` or a list of those, from a classification pipeline."""
    records = cell if is_sequence(cell) else [cell]
    if len(records) and all(isinstance(one, Mapping) and "label" in one and "score" in one for one in records):
        return _scores_by_name([(one["label"], one["score"]) for one in records])
    return None


def _pairs(cell: Any) -> dict[Any, Any] | None:
    """`[("a", 0.9), ("b", 0.1)]`, which is how Arrow holds a map."""
    return _scores_by_name(cell) if is_sequence(cell) and len(cell) and all(map(_is_pair, cell)) else None


def _is_pair(item: Any) -> bool:
    return is_sequence(item) and len(item) == 2 and isinstance(item[0], str)


def _scores_by_name(pairs: Any) -> dict[Any, Any]:
    row = dict(pairs)
    if len(row) < len(pairs):
        raise ValueError("a label is there twice")
    return row
