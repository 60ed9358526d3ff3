"""What a page needs to show one group, period, slice or fold as it shows all rows."""

import json
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from cutline.inputs.columns.arrays import Floats
from cutline.page import goal, schema
from cutline.page.breakdown_privacy import can_be_focused, withheld
from cutline.page.breakdowns.listing import breakdowns_of
from cutline.page.breakdowns.marks import most_notable
from cutline.page.counts import focus_counts
from cutline.page.error_grid import grid_counts, on_grid_of
from cutline.page.options import Options
from cutline.page.rows.of_part import part_rows
from cutline.page.slider.of_part import Edges, describe_bars, histogram, peak_stop, shared_edges
from cutline.page.wording import cluster_facts
from cutline.panels.panel import Panel
from cutline.panels.registry import all_panels
from cutline.progress import steps
from cutline.tasks.binary import Binary
from cutline.tasks.regression import Regression
from cutline.tasks.task import Task
from cutline.thresholds.apply import has_value_for_each
from cutline.thresholds.kinds import Threshold, decode

MAX_PARTS = 100
MAX_OF_MANY = 10  # Of a breakdown that has more than MAX_PARTS parts, whose own counts already fill much of a page.
BUDGET = 1_500_000  # Bytes of JSON for all parts together, without their rows.
# Outside a binary task, resampling takes most of a part's time, so only this many get the intervals that need it.
MAX_RESAMPLED_PARTS = 10
MAX_LAZY_PARTS = 12  # The parts of a lazy table whose rows a page holds. Each takes queries of its own.
FETCHED_SHARE = 20  # A part that a widget fetches has this many times fewer rows than a page may hold.

# A part keeps the panels that need only counts, and these. Any other would show numbers of all rows, and is left out.
DESCRIBED_AGAIN = ("costs", "prevalence", "one_vs_rest", "calibration")
ADAPTED = ("breakdown", "hierarchy", "heatmap", "rows", "lists")


def part_at(task: Task, options: Options, place: str) -> Task:
    """The task of the part at a place such as "0,3": part 3 of the page's breakdown 0."""
    breakdown, index = _positions(place)
    part = list(breakdowns_of(task, options)[breakdown].parts.values())[index]
    return on_grid_of(part, task) if isinstance(part, Regression) and isinstance(task, Regression) else part


def _positions(place: str) -> tuple[int, int]:
    breakdown, index = place.split(",")
    return int(breakdown), int(index)


def counts_between_stops(
    task: Task, options: Options, places: Iterable[str], at: Floats | Threshold
) -> dict[str, schema.Counts]:
    """These parts' counts at thresholds that a widget's page lacks."""
    parts = [list(breakdown.parts.values()) for breakdown in breakdowns_of(task, options)]
    found = {}
    for place in places:
        breakdown, index = _positions(place)
        found[place] = focus_counts(parts[breakdown][index], at, options)
    return found


@dataclass(frozen=True)
class PartPages:
    """Describes the parts of a task whose own page is already `described`."""

    task: Task
    described: schema.Subject
    options: Options

    def held(self) -> schema.Focus:
        """As many parts as fit, with some rows of each."""
        options, size = self.options, 0
        pages: list[tuple[schema.PartPage, Task]] = []
        sharing = options.models  # The models of a comparison share the limits.
        hidden = [index for index, parts in enumerate(self._parts) if not can_be_focused(self.task, parts, options)]
        for breakdown, index in steps(self._by_priority(hidden)[: MAX_PARTS // sharing], "part"):
            resample = isinstance(self.task, Binary) or len(pages) < MAX_RESAMPLED_PARTS // sharing
            page = self._page(breakdown, index, resample)
            size += len(json.dumps(page, default=lambda value: value.tolist(), separators=(",", ":")))
            if size > BUDGET // sharing:
                break
            pages.append((page, self._parts[breakdown][index]))
        with_rows = pages
        if self._is_lazy:
            with_rows = [] if options.live else pages[: MAX_LAZY_PARTS // sharing]
        for page, part in with_rows:
            self._add_rows(page, part, options.row_tables * len(with_rows))
        bars = describe_bars(self._edges) if "slider" in self.described else []
        return {"parts": [page for page, _ in pages], "bars": bars, "withheld": hidden}

    def fetched(self, place: str) -> schema.PartPage:
        """One more part, for a widget. It has a few rows, for a notebook that is exported while it is shown."""
        breakdown, index = _positions(place)
        page = self._page(breakdown, index, resample=True)
        if not self._is_lazy:
            self._add_rows(page, self._parts[breakdown][index], FETCHED_SHARE)
        return page

    @cached_property
    def _parts(self) -> list[list[Task]]:
        return [list(breakdown.parts.values()) for breakdown in breakdowns_of(self.task, self.options)]

    @cached_property
    def _edges(self) -> Edges:
        return shared_edges(self.task, self.described, self.options)

    @property
    def _is_lazy(self) -> bool:
        return self.task.rows.source is not None and self.task.rows.source.is_lazy

    def _by_priority(self, hidden: list[int]) -> list[tuple[int, int]]:
        """The breakdowns take turns, and each offers its most notable parts first."""
        ranked = []
        for breakdown, listed in enumerate(breakdowns_of(self.task, self.options)):
            if breakdown not in hidden:
                order = most_notable(self.task, listed, self.options)
                order = order[:MAX_OF_MANY] if len(order) > MAX_PARTS else order
                ranked += [(rank, breakdown, index) for rank, index in enumerate(order)]
        return [(breakdown, index) for _, breakdown, index in sorted(ranked)]

    def _page(self, breakdown: int, index: int, resample: bool) -> schema.PartPage:
        part, options = self._parts[breakdown][index], self.options
        slider, stops = self.described.get("slider"), np.array(self.described["tally"]["thresholds"])
        page: schema.PartPage = {
            "place": f"{breakdown},{index}",
            "own": self._own_fields(part, withheld(self.task, self._parts[breakdown], options), resample),
            "counts": focus_counts(part, stops if slider else None, options),
            "counted": [focus_counts(part, threshold, options) for threshold in self._counted_thresholds],
            "histogram": [],
            "rooted": False,
            "peak": None,
            "grids": [],
        }
        if slider:
            page["histogram"], page["rooted"] = histogram(part, self._edges)
            page["peak"] = peak_stop(part, stops)
        if isinstance(part, Regression) and isinstance(self.task, Regression):
            page["grids"] = grid_counts(part, self.task)
        return page

    @cached_property
    def _counted_thresholds(self) -> list[Threshold]:
        """The thresholds of the slider's `counted`, in order."""
        if "slider" not in self.described:
            return []
        encoded = [self.described["threshold"], *(jump["threshold"] for jump in self.described["slider"]["jumps"])]
        thresholds = (decode(one, self.task.labels, self.task.rows.groups) for one in encoded if isinstance(one, dict))
        return [threshold for threshold in thresholds if has_value_for_each(threshold)]

    def _own_fields(self, part: Task, hidden: list[str], resample: bool) -> schema.PartFields:
        """With `rows=0`, the part has no number that depends on its rows' scores or errors beyond the breakdown's."""
        options, table = self.options, part.metric_table
        names = [name for name in self.task.metric_table if name in table]
        hides_errors = options.private and isinstance(part, Regression)
        headline = [name for name in self.described["headline"] if name in table and resample and not hides_errors]
        baselines, limits = part.baseline(), goal.describe_goal(part)
        if limits:
            limits["requirements"] = [one for one in limits["requirements"] if one["metric"] in names]
        panels = [panel for name in self.described["views"] if self._shows(panel := all_panels()[name], part)]
        own: Any = {
            "facts": [*part.facts(), *cluster_facts(part.rows)],
            "views": [panel.name for panel in panels],
            "metrics": [{"name": name, "baseline": None if hides_errors else baselines[name]} for name in names],
            "known": {name: one for name, one in goal.describe_metrics(part, headline).items() if name not in hidden},
            "goal": limits if limits and limits["requirements"] else None,
        }
        for panel in panels:
            if panel.name in DESCRIBED_AGAIN:
                own |= panel.content(part, options)
        fields: schema.PartFields = own
        return fields

    def _shows(self, panel: Panel[Any], part: Task) -> bool:
        if panel.name in ADAPTED or panel.has_slider:
            return True
        # A small part's calibration would reveal its scores, and that of a lazy table would take another pass.
        if panel.name == "calibration" and (self.options.private or self._is_lazy):
            return False
        return (panel.data is None or panel.name in DESCRIBED_AGAIN) and panel.applies(part)

    def _add_rows(self, page: schema.PartPage, part: Task, row_tables: int) -> None:
        table: Any = self.described.get("lists") or self.described["rows"]
        if "absent" in table:
            return
        if isinstance(part, Regression) and isinstance(self.task, Regression):
            part = on_grid_of(part, self.task)
        options = replace(self.options, row_tables=row_tables, without=("one_vs_rest",))
        page["own"] = {**page["own"], **part_rows(part, options)}
