"""Write a decision file. `docs/reference/decision-file.md` specifies the format."""

import codecs
import json
import math
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from cutline.atomic import write_atomically
from cutline.decision.goals import Goal
from cutline.decision.record import DecisionRecord
from cutline.decision_file.checksums import checksums
from cutline.decision_file.labels import decode_label, encode_group, encode_label
from cutline.errors import input_error, listed, warn
from cutline.inputs.columns.labels import NO_ANSWER
from cutline.version import __version__

FORMAT = "cutline decision"
VERSION = 1
# What a threshold with several numbers has one for, in each kind of task.
THRESHOLD_UNITS = {"binary": "group", "multiclass": "class", "multilabel": "label"}
WIDTH = 100
OPENING = f'{{\n  "format": "{FORMAT}"'.encode()
SEARCHED_BYTES = 1_000_000  # A formatter may have sorted the fields, so that `format` is not the first.


def write_decision(record: DecisionRecord, path: Any, argument: str = "path") -> Path:
    if not isinstance(path, str | os.PathLike):
        raise input_error(argument, f"got a {type(path).__name__}.", 'Pass a file name, such as "decision.json".')
    target = Path(path).expanduser()
    text = _as_text(_document(record)) + "\n"
    try:
        _check_target(target, argument)
        write_atomically(target, text)
    except OSError as error:
        raise input_error(argument, f"cannot write {str(target)!r} ({error.strerror}).", "Name another file.") from None
    if changed := [one for one in dict.fromkeys(record.classes.names) if decode_label(encode_label(one)) != one]:
        warn(f"JSON cannot hold the type of the classes {listed(changed)}, so predict() will return them as text.")
    return target


def _check_target(target: Path, argument: str) -> None:
    if target.is_dir():
        fix = f"Name a file, such as {str(target / 'decision.json')!r}."
        raise input_error(argument, f"{str(target)!r} is a folder.", fix)
    if not target.parent.is_dir():
        raise input_error(argument, f"there is no folder {str(target.parent)!r}.", "Create it first.")
    if target.is_file() and _holds_something_else(target):
        fix = "Name another file, or delete that one first."
        raise input_error(argument, f"{str(target)!r} already exists, and is not a decision file.", fix)


def _holds_something_else(target: Path) -> bool:
    """Whether it may be the user's data or model. A decision file that is damaged can be replaced."""
    with target.open("rb") as file:
        start = file.read(SEARCHED_BYTES).strip()
    if FORMAT.encode() in start or OPENING.startswith(start):
        return False
    return target.suffix.lower() != ".json" or start.removeprefix(codecs.BOM_UTF8).startswith((b"{", b"["))


def _document(record: DecisionRecord) -> dict[str, Any]:
    classes, source = record.classes, record.source
    rule = {"threshold": _threshold(record), "goal": None if record.goal is None else _goal(record.goal)}
    return {
        "format": FORMAT,
        "version": VERSION,
        "name": record.name,
        "task": record.task,
        "classes": [encode_label(one) for one in classes.ids],
        "class_names": None if classes.names == classes.ids else [encode_label(one) for one in classes.names],
        "positive": None if record.positive is None else encode_label(record.positive),
        "score_scale": record.scale,
        "uses_predicted_labels": record.uses_predicted_labels,
        "needs": list(record.needs),
        **rule,
        "prevalence": record.prevalence,
        "source": {
            "date": source.date.isoformat(),
            "rows": source.rows,
            "weighted": source.is_weighted,
            "clusters": source.clusters,
            "typical_scores": source.typical_scores,
            "fingerprint": source.fingerprint,
            "fingerprint_method": source.fingerprint_method,
            "threshold_picked_on_these_rows": source.is_tuned,
            "projected_prevalence": source.prevalence,
            "checksums": checksums(rule),
            "cutline": __version__,
        },
        "metrics": encode_metrics(source.metrics),
        "expected": encode_metrics(source.expected) or None,
    }


def _threshold(record: DecisionRecord) -> dict[str, Any]:
    match record.threshold:
        case None:
            return {"kind": "none"}
        case (low, high):
            return {"kind": "zone", "low": low, "high": high}
        case dict(values) if record.is_per_group:
            entries = [{"group": encode_group(key), "value": value} for key, value in values.items()]
            return {
                "kind": "per_group",
                "columns": record.group_columns and list(record.group_columns),
                "values": entries,
            }
        case dict(values):
            unit, ids = THRESHOLD_UNITS[record.task], dict(zip(record.classes.names, record.classes.ids, strict=True))
            entries = [{unit: encode_label(ids[key]), "value": value} for key, value in values.items()]
            return {"kind": f"per_{unit}", "values": entries}
        case value:
            return {"kind": "tolerance" if record.task == "regression" else "single", "value": value}


def _goal(goal: Goal) -> dict[str, Any]:
    return {
        "at_least": dict(goal.at_least),
        "at_most": dict(goal.at_most),
        "max_gap": dict(goal.max_gap),
        "each": goal.each,
        "confidence": None if goal.confidence is None else float(goal.confidence),
        "beta": float(goal.beta),
        "costs": [_cost(cell, price) for cell, price in (goal.costs or {}).items()],
    }


def _cost(cell: Any, price: float | str) -> dict[str, Any]:
    amount = {"column": price} if isinstance(price, str) else {"cost": price if type(price) is int else float(price)}
    if isinstance(cell, str):
        return {"cell": cell, **amount}
    actual, predicted = cell
    return {
        "actual": encode_label(actual),
        "predicted": None if predicted is NO_ANSWER else encode_label(predicted),
        **amount,
    }


def encode_metrics(values: Mapping[str, float]) -> dict[str, float | str | None]:
    """JSON has no NaN or infinity. An undefined metric is null, and an infinite one is the text "inf" or "-inf"."""
    return {
        name: None if math.isnan(value) else str(value) if math.isinf(value) else value
        for name, value in values.items()
    }


def _as_text(value: Any, depth: int = 0) -> str:
    """JSON with one line for each field, class or threshold, except where all of them fit on one line."""
    line = json.dumps(value, ensure_ascii=False, allow_nan=False)
    if len(line) <= WIDTH or not isinstance(value, dict | list):
        return line
    indent = "  " * (depth + 1)
    if isinstance(value, list):
        items, (start, end) = [_as_text(item, depth + 1) for item in value], "[]"
    else:
        items, (start, end) = [f"{json.dumps(key)}: {_as_text(item, depth + 1)}" for key, item in value.items()], "{}"
    return f"{start}\n" + ",\n".join(indent + item for item in items) + f"\n{indent[2:]}{end}"
