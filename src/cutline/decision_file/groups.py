"""Match the groups of new rows to those that a decision has thresholds for."""

import re
from dataclasses import replace

from cutline.decision.record import DecisionRecord
from cutline.errors import counted, input_error, listed, nearest
from cutline.inputs.columns.labels import Combination, EncodedColumn
from cutline.thresholds.validation import groups_without_threshold

PLACEHOLDER = re.compile(r"group( \d+)?")  # What a group column is called if it came without a name.


def column_names(groups: EncodedColumn) -> tuple[str, ...] | None:
    """The names of the group columns, or None unless each has one."""
    names = tuple(name for name in groups.names if isinstance(name, str))
    if len(names) < len(groups.names) or all(map(PLACEHOLDER.fullmatch, names)):
        return None
    return names


def matched_to_groups(record: DecisionRecord, groups: EncodedColumn) -> DecisionRecord:
    """The decision with its group columns in the order of these, which must have no group that it lacks."""
    assert isinstance(record.threshold, dict)
    thresholds, saved, given = record.threshold, record.group_columns, column_names(groups)
    first = next(iter(thresholds))
    width = len(saved) if saved else len(first) if isinstance(first, tuple) else 1
    if len(groups.names) > width or (saved and given and _folded(saved, sort=True) != _folded(given, sort=True)):
        wanted = listed(saved) if saved else counted(width, "column")
        found = listed(given) if given else counted(len(groups.names), "column")
        problem = f"the decision's thresholds are by {wanted}, but these groups are by {found}."
        raise input_error("group", problem, "Pass the same columns, under the same names.")
    if saved and given and _folded(saved) != _folded(given):
        order = [_folded(saved).index(name) for name in _folded(given)]
        thresholds = {Combination(key[place] for place in order): value for key, value in thresholds.items()}
        record = replace(record, threshold=thresholds, group_columns=tuple(saved[place] for place in order))
    known = list(thresholds)
    if unknown := groups_without_threshold(known, groups):
        problem = f"the decision has no threshold for {listed(unknown, 3)}."
        fix = f"Its groups are {listed(known)}.{nearest(unknown[0], known)}"
        raise input_error("group", problem, fix, value=unknown[0])
    return record


def _folded(names: tuple[str, ...], *, sort: bool = False) -> list[str]:
    """A file's columns are found in any letter case."""
    folded = [name.casefold() for name in names]
    return sorted(folded) if sort else folded
