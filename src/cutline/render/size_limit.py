"""Keeps a page of very many groups, periods or folds small, by counting some only at the starting threshold."""

import json
import zlib
from bisect import bisect_right
from typing import Any, NamedTuple

import numpy as np

from cutline.page import schema
from cutline.page.breakdowns.listing import breakdowns_of
from cutline.page.breakdowns.marks import most_notable
from cutline.page.options import Options
from cutline.tasks.task import Task
from cutline.thresholds.apply import ends
from cutline.thresholds.kinds import PerGroup

# Bytes of compressed JSON. Base64 adds a third, and the script and the static HTML about 1.1 MB, which makes 3 MB.
MAX_BYTES = 1_380_000
PARTS_AT_EVERY_STOP = (1_000, 100, 10)  # A breakdown keeps the first of these with which the page fits.
LEAST_SAVING = 0.2  # A page that is too large anyway gives up no counts to save less than this share of it.


class TaskPage(NamedTuple):
    task: Task
    described: schema.Subject
    options: Options


def limit_size(whole: schema.Subject, pages: list[TaskPage]) -> None:
    """Changes `whole` in place. `pages` has its task or, in a comparison, each model, with its part of `whole`."""
    pages = [page for page in pages if "slider" in page.described and _has_many_parts(page.described)]
    if not pages or (size := _compressed_size(whole)) <= MAX_BYTES:
        return
    tallies = [page.described["tally"] for page in pages]
    orders = [_orders(*page) for page in pages]
    tried = [(size, [tally["parts"] for tally in tallies])]
    for breakdown, kept in _cuts(orders):
        for (task, described, _), order in zip(pages, orders, strict=True):
            if breakdown in order:
                described["tally"]["parts"] = _reduced(task, described, breakdown, order[breakdown][kept:])
        if (size := _compressed_size(whole)) <= MAX_BYTES:
            return
        tried.append((size, [tally["parts"] for tally in tallies]))
    fullest = next(counts for larger, counts in tried if (1 - LEAST_SAVING) * larger <= size)
    for tally, counts in zip(tallies, fullest, strict=True):
        tally["parts"] = counts


def _has_many_parts(described: schema.Subject) -> bool:
    return any(len(one["parts"]) > min(PARTS_AT_EVERY_STOP) for one in described.get("breakdowns", []))


def _compressed_size(described: schema.Subject) -> int:
    return len(zlib.compress(json.dumps(described, separators=(",", ":")).encode(), 6))


def _orders(task: Task, described: schema.Subject, options: Options) -> dict[int, list[int]]:
    """For each breakdown that may shrink, by its position, the positions of its parts with the most notable first."""
    goal = described.get("goal")
    # A verdict on each group or on a gap, and a threshold for each group, need every group at every stop.
    needs_groups = isinstance(task.threshold, PerGroup) or (goal and (goal.get("each") == "group" or goal.get("gaps")))
    return {
        position: most_notable(task, breakdown, options)
        for position, breakdown in enumerate(breakdowns_of(task, options))
        if breakdown.kind != "slices" and not (needs_groups and breakdown.kind == "group")
    }


def _cuts(orders: list[dict[int, list[int]]]) -> list[tuple[int, int]]:
    """Each breakdown and how many parts it keeps, in the order to try. The one with the most parts is cut first."""
    sizes = {breakdown: len(order) for of_model in orders for breakdown, order in of_model.items()}
    largest_first = sorted(sizes, key=lambda breakdown: -sizes[breakdown])
    return [(one, kept) for one in largest_first for kept in PARTS_AT_EVERY_STOP if kept < sizes[one]]


def _reduced(task: Task, described: schema.Subject, breakdown: int, parts: list[int]) -> schema.PartCounts:
    """These parts no longer follow the slider, unless the page can be focused on them."""
    stops = _starting_stops(task, described["tally"])
    focusable = {part["place"] for part in described["focus"]["parts"]}
    counts = [list(one) for one in described["tally"]["parts"]["breakdowns"]]
    for index in parts:
        if f"{breakdown},{index}" not in focusable:
            counts[breakdown][index] = _only_at(counts[breakdown][index], stops)
    return {"breakdowns": counts}


def _starting_stops(task: Task, tally: schema.Tally) -> list[int]:
    """A threshold that has no place on the slider starts at the first stop."""
    stops = np.searchsorted(tally["thresholds"], ends(task.threshold))
    return np.unique(stops.clip(max=len(tally["thresholds"]) - 1)).tolist() or [0]


def _only_at(counts: schema.Counts, stops: list[int]) -> schema.Counts:
    reduced: schema.Counts = {**counts, "stops": stops}
    for key in ("fields", "values"):
        if key in counts:
            reduced[key] = {name: _series_at(series, stops) for name, series in counts[key].items()}
    return reduced


def _series_at(series: Any, stops: list[int]) -> schema.Series:
    if isinstance(series, list):
        values = [series[stop] for stop in stops]
    elif isinstance(series, dict):
        values = [series["value"][bisect_right(series["at"], stop) - 1] for stop in stops]
    else:
        values = [series]
    return {"at": stops, "value": values} if len(values) > 1 else values[0]
