"""Keeps a page of very many groups, periods or folds small, by counting some only at the starting threshold."""

import json
import zlib
from bisect import bisect_right
from typing import Any

import numpy as np

from cutline.page import schema
from cutline.page.breakdowns.listing import breakdowns_of
from cutline.page.options import Options
from cutline.render.focus import by_mistakes
from cutline.tasks.task import Task
from cutline.thresholds.apply import ends
from cutline.thresholds.kinds import PerGroup

# Bytes of compressed JSON. Base64 adds a third, and the script and the static HTML about 1.1 MB, which makes 3 MB.
MAX_BYTES = 1_380_000
PARTS_AT_EVERY_STOP = (1_000, 100, 10)  # Each breakdown keeps the first of these with which the page fits.
LEAST_SAVING = 0.2  # A page that is too large anyway keeps all its counts, unless this share of it would be saved.


def limit_size(whole: schema.Subject, pages: list[tuple[Task, schema.Subject]], options: Options) -> None:
    """Changes `whole` in place. `pages` has its task or, in a comparison, each model, with its part of `whole`."""
    pages = [(task, described) for task, described in pages if "slider" in described and _has_many_parts(described)]
    if not pages or (size := _compressed_size(whole)) <= MAX_BYTES:
        return
    tallies = [described["tally"] for _, described in pages]
    full = [tally["parts"] for tally in tallies]
    ranks = [_ranks(task, described, options) for task, described in pages]
    for kept in PARTS_AT_EVERY_STOP:
        for (task, described), counts, ranked in zip(pages, full, ranks, strict=True):
            described["tally"]["parts"] = _reduced(task, described, counts, ranked, kept)
        if (reduced_size := _compressed_size(whole)) <= MAX_BYTES:
            return
    if reduced_size > (1 - LEAST_SAVING) * size:
        for tally, counts in zip(tallies, full, strict=True):
            tally["parts"] = counts


def _has_many_parts(described: schema.Subject) -> bool:
    return any(len(one["parts"]) > min(PARTS_AT_EVERY_STOP) for one in described.get("breakdowns", []))


def _compressed_size(described: schema.Subject) -> int:
    return len(zlib.compress(json.dumps(described, separators=(",", ":")).encode(), 6))


def _ranks(task: Task, described: schema.Subject, options: Options) -> dict[int, list[int]]:
    """For each breakdown that may shrink, by its position, the positions of its parts with the most mistakes first."""
    goal = described.get("goal")
    # A verdict on each group or on a gap, and a threshold for each group, need every group at every stop.
    needs_groups = isinstance(task.threshold, PerGroup) or (goal and (goal.get("each") == "group" or goal.get("gaps")))
    positions = [position for position, one in enumerate(described["breakdowns"]) if one["kind"] != "slices"]
    return {
        position: by_mistakes(list(breakdown.parts.values()))
        for position, breakdown in zip(positions, breakdowns_of(task, Options(period=options.period)), strict=True)
        if not (needs_groups and breakdown.kind == "group")
    }


def _reduced(
    task: Task, described: schema.Subject, full: schema.PartCounts, ranks: dict[int, list[int]], kept: int
) -> schema.PartCounts:
    """The first `kept` parts of each breakdown follow the slider, and so do those that the page can be focused on."""
    stops = _starting_stops(task, described["tally"])
    focusable = {part["place"] for part in described["focus"]["parts"]}
    counts = [list(parts) for parts in full["breakdowns"]]
    for breakdown, order in ranks.items():
        for index in order[kept:]:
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
