"""Read and validate a decision file. Every later release must read the versions that this one does."""

import datetime
import json
import math
import os
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, get_args

from cutline.decision.costs import CELLS
from cutline.decision.goals import Goal
from cutline.decision.record import NEEDS, DecisionRecord, Provenance, Range, Scale, without_costs
from cutline.decision_file.checksums import checksums
from cutline.decision_file.fields import Field, InvalidField
from cutline.decision_file.scales import HIGHEST_SCORES, fits_scale
from cutline.decision_file.writing import FORMAT, THRESHOLD_UNITS, VERSION
from cutline.errors import InputError, input_error, listed, python_or_cli
from cutline.inputs.arguments import TASKS
from cutline.inputs.columns.labels import NO_ANSWER, Classes
from cutline.metrics.tables import METRICS
from cutline.thresholds.kinds import ThresholdValue

MAX_BYTES = 50_000_000  # A larger file is most likely the predictions, given in the wrong place.
RULE_FIELDS = (
    "task",
    "classes",
    "class_names",
    "positive",
    "score_scale",
    "uses_predicted_labels",
    "needs",
    "threshold",
    "goal",
    "prevalence",
)
THRESHOLD_KINDS = {
    "binary": ("single", "zone", "per_group"),
    "multiclass": ("none", "single", "per_class"),
    "multilabel": ("single", "per_label"),
    "regression": ("tolerance",),
}
SAVE = python_or_cli("save_decision()", "--save-decision")


def read_decision(path: Any, argument: str) -> DecisionRecord:
    if not isinstance(path, str | os.PathLike):
        raise input_error(argument, f"got a {type(path).__name__}.", 'Pass a file name, such as "decision.json".')
    name = repr(os.fspath(path))
    try:
        with Path(path).expanduser().open("rb") as file:
            content = file.read(MAX_BYTES)
    except OSError as error:
        fix = "Name a file that " + SAVE + " wrote."
        raise input_error(argument, f"cannot read {name} ({error.strerror}).", fix) from None
    try:
        document = _parse(content)
        if not isinstance(document.value, dict) or document.value.get("format") != FORMAT:
            raise input_error(argument, f"{name} is not a decision file.", "Name a file that " + SAVE + " wrote.")
        if (version := document["version"].count()) > VERSION:
            problem = f"{name} has version {version} of the format, and this release reads up to version {VERSION}."
            raise input_error(argument, problem, "It was written by a newer cutline, so upgrade this one.")
        return _record(document)
    except InvalidField as error:
        fix = "Restore it, or write it again with " + SAVE + "."
        raise input_error(argument, f"{name} is damaged, or is not a decision file: {error}", fix) from None


def _parse(content: bytes) -> Field:
    def without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        _refuse_repeats([key for key, _ in pairs], "one object")
        return dict(pairs)

    try:
        return Field(json.loads(content, object_pairs_hook=without_repeats))
    except json.JSONDecodeError as error:
        raise InvalidField(f"it is not valid JSON at line {error.lineno}, column {error.colno}.") from None
    except (ValueError, RecursionError):
        raise InvalidField("it cannot be read as JSON text.") from None


def _refuse_repeats(values: Sequence[Any], where: str) -> None:
    for value, count in Counter(values).items():
        if count > 1:
            raise InvalidField(f"{value!r} is in {where} twice.")


def _record(document: Field) -> DecisionRecord:
    document.allow_only("format", "version", "name", *RULE_FIELDS, "source", "metrics", "expected")
    task = document["task"].one_of(TASKS)
    classes = _classes(document, task)
    positive = None
    if task == "binary":
        positive = classes.ids[_code(document["positive"], classes)]
    elif not document["positive"].is_null:
        document["positive"].refuse(f"null in a {task} task")
    scales = [one for one in get_args(Scale) if task == "binary" or one not in ("margins", "percentages")]
    scale = document["score_scale"].one_of(["none"] if task == "regression" else scales, f" in a {task} task")
    uses_predicted_labels = document["uses_predicted_labels"].flag()
    if task != "multiclass" or scale == "none":
        document["uses_predicted_labels"].one_of(
            [scale == "none" and task != "regression"], f" where score_scale is {scale!r}"
        )
    threshold = _threshold(document["threshold"], task, scale, classes)
    is_per_group = task == "binary" and isinstance(threshold, dict)
    return DecisionRecord(
        name=None if document["name"].is_null else document["name"].text(),
        task=task,
        classes=classes,
        positive=positive,
        scale=scale,
        uses_predicted_labels=uses_predicted_labels,
        needs=tuple(item.one_of(NEEDS) for item in document["needs"].items()),
        threshold=threshold,
        group_columns=_group_columns(document["threshold"]) if is_per_group else None,
        goal=None if document["goal"].is_null else _goal(document["goal"], classes),
        prevalence=_prevalence(document["prevalence"], task),
        source=_without_outdated(_provenance(document), document),
    )


def _classes(document: Field, task: str) -> Classes:
    ids = tuple(item.label() for item in document["classes"].items())
    if task == "binary" and len(ids) != 2:
        document["classes"].refuse("two classes in a binary task")
    if bool(ids) == (task == "regression"):
        document["classes"].refuse("empty in a regression" if ids else "a list of at least one class")
    names = ids
    if not document["class_names"].is_null:
        names = tuple(item.label() for item in document["class_names"].items())
    if len(names) != len(ids):
        document["class_names"].refuse("null, or a name for each class")
    _refuse_repeats(ids, "classes")
    _refuse_repeats(names, "class_names")
    return Classes(ids, names)


def _code(field: Field, classes: Classes) -> int:
    if (code := classes.get(field.label())) is None:
        field.refuse(f"one of the classes {listed(classes.ids)}")
    return code


def _threshold(field: Field, task: str, scale: Scale, classes: Classes) -> ThresholdValue:
    if scale == "none" and task != "regression":
        kind = field["kind"].one_of(["none"], " where there are no scores")
    else:
        kind = field["kind"].one_of(THRESHOLD_KINDS[task], f" in a {task} task")
    if kind == "none":
        field.allow_only("kind")
        return None
    if kind == "zone":
        field.allow_only("kind", "low", "high")
        if field["low"].number() > field["high"].number():
            field["low"].refuse("no higher than threshold.high")
        return _on_scale(field["low"], scale), _on_scale(field["high"], scale)
    if kind in ("single", "tolerance"):
        field.allow_only("kind", "value")
        if kind == "tolerance" and field["value"].number() < 0:
            field["value"].refuse("0 or more")
        return _on_scale(field["value"], scale)
    field.allow_only("kind", "values", *(["columns"] if kind == "per_group" else []))
    return _threshold_for_each(field["values"], THRESHOLD_UNITS[task], scale, classes)


def _on_scale(field: Field, scale: Scale) -> float:
    if not fits_scale(field.number(), scale):
        compared = "the probabilities that the logits give" if scale == "logits" else scale
        field.refuse(f"from 0 to {HIGHEST_SCORES[scale]}, as it is compared with {compared}")
    return field.number()


def _threshold_for_each(field: Field, unit: str, scale: Scale, classes: Classes) -> dict[Any, float]:
    entries = field.items()
    for entry in entries:
        entry.allow_only(unit, "value")
    if unit == "group":
        keys = [entry[unit].group() for entry in entries]
    else:
        keys = [classes.names[_code(entry[unit], classes)] for entry in entries]
        if missing := set(classes.names) - set(keys):
            raise InvalidField(f"{field.path} has no threshold for {listed(sorted(missing, key=str))}.")
    if not keys:
        field.refuse("a list of at least one threshold")
    _refuse_repeats(keys, field.path)
    return {key: _on_scale(entry["value"], scale) for key, entry in zip(keys, entries, strict=True)}


def _group_columns(threshold: Field) -> tuple[str, ...] | None:
    columns = threshold["columns"]
    if columns.is_null:
        return None
    names = tuple(item.text() for item in columns.items())
    groups = [entry["group"].group() for entry in threshold["values"].items()]
    if len(names) != 1 and not all(isinstance(group, tuple) and len(group) == len(names) for group in groups):
        columns.refuse("null, or a name for each part of a group")
    return names


def _prevalence(field: Field, task: str) -> float | None:
    if field.is_null:
        return None
    if task != "binary":
        field.refuse(f"null in a {task} task")
    if not 0 < field.number() < 1:
        field.refuse("null, or a share between 0 and 1")
    return field.number()


def _goal(field: Field, classes: Classes) -> Goal:
    rules = ("at_least", "at_most", "max_gap")
    field.allow_only(*rules, "each", "confidence", "beta", "costs")
    limits: dict[str, Any] = {
        rule: {name: limit.number() for name, limit in field[rule].members().items()} for rule in rules
    }
    costs = [_cost(entry, classes) for entry in field["costs"].items()]
    _refuse_repeats([cell for cell, _ in costs], "goal.costs")
    try:
        return Goal(
            **limits,
            each=None if field["each"].is_null else field["each"].one_of(["group", "class"]),
            confidence=None if field["confidence"].is_null else field["confidence"].number(),
            beta=field["beta"].number(),
            costs=dict(costs),
        )
    except InputError as error:
        raise InvalidField(f"goal.{error}") from None


def _cost(entry: Field, classes: Classes) -> tuple[Any, float | str]:
    members = entry.members()
    amount = "column" if "column" in members else "cost"
    price = entry["column"].text() if amount == "column" else entry["cost"].number()
    if "cell" in members:
        entry.allow_only("cell", amount)
        return entry["cell"].one_of(list(CELLS)), price
    entry.allow_only("actual", "predicted", amount)

    def label(side: Field) -> Any:
        _code(side, classes)
        return side.label()

    return (label(entry["actual"]), NO_ANSWER if entry["predicted"].is_null else label(entry["predicted"])), price


def _provenance(document: Field) -> Provenance:
    """Unknown fields and metrics are allowed here, so that a later release can add some within this version."""
    source = document["source"]
    try:
        date = datetime.date.fromisoformat(source["date"].text())
    except ValueError:
        source["date"].refuse("a date such as 2024-01-31")
    prevalence = source["projected_prevalence"]
    return Provenance(
        date=date,
        rows=source["rows"].count(),
        is_weighted=source["weighted"].flag(),
        clusters=None if source["clusters"].is_null else source["clusters"].count(),
        typical_scores=None if source["typical_scores"].is_null else _range(source["typical_scores"]),
        fingerprint=source["fingerprint"].text(),
        fingerprint_method=source["fingerprint_method"].text(),
        is_tuned=source["threshold_picked_on_these_rows"].flag(),
        prevalence=None if prevalence.is_null else prevalence.number(),
        metrics=_metrics(document["metrics"]),
        expected={} if document["expected"].is_null else _metrics(document["expected"]),
    )


def _without_outdated(source: Provenance, document: Field) -> Provenance:
    """Leave out the metrics that were measured at another threshold, or with other costs, than the file now has."""
    saved = document["source"]["checksums"]
    edited = tuple(part for part, checksum in checksums(document.value).items() if saved[part].text() != checksum)
    if "costs" in edited:
        source = replace(source, metrics=without_costs(source.metrics), expected=without_costs(source.expected))
    if "threshold" in edited:
        kept = {name: value for name, value in source.metrics.items() if name in METRICS and not METRICS[name].formula}
        source = replace(source, metrics=kept, expected={}, is_tuned=False)
    return replace(source, edited=edited)


def _range(field: Field) -> Range:
    ends = [item.number() for item in field.items()]
    if len(ends) != 2 or ends[0] > ends[1]:
        field.refuse("null, or two numbers with the lower first")
    return ends[0], ends[1]


def _metrics(field: Field) -> dict[str, float]:
    return {name: _metric(value) for name, value in field.members().items()}


def _metric(field: Field) -> float:
    if field.is_null:
        return math.nan
    return float(field.value) if field.value in ("inf", "-inf") else field.number()
