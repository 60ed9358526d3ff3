"""What a page should hold, validated against the evaluation."""

from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from numbers import Integral
from typing import TYPE_CHECKING, Any

import numpy as np

from cutline.decision.goals import group_requirements_of
from cutline.errors import InputError, Message, input_error, with_context, without_prefix
from cutline.images.argument import check_images, holds_image_objects, require_pillow
from cutline.images.gallery import Gallery
from cutline.inputs.columns.periods import check_period
from cutline.metrics.tables import find_metric
from cutline.page import schema
from cutline.page.aliases import Aliases
from cutline.tasks.multiclass import Multiclass
from cutline.tasks.task import Task

if TYPE_CHECKING:
    from cutline.breakdown.slices.search import Slices

MAX_ROWS = 10_000
MAX_STOPS = 4_000
MIN_NESTED_STOPS = 300  # For one class or one model, which shares the page's stops with the others.


@dataclass(frozen=True)
class SliceRequest:
    columns: tuple[Hashable, ...] | None  # None asks for all that suit.
    metric: str | None = None  # None leaves the choice to `search_slices`.
    found: "Slices | None" = None  # They stay the same when the threshold moves. Compared models each have their own.


@dataclass(frozen=True)
class Options:
    columns: tuple[Hashable, ...] = ()
    metrics: tuple[str, ...] = ()
    rows: int = 100
    stops: int = MAX_STOPS
    summary: bool = False
    corrections: tuple[schema.Correction, ...] = ()  # Those that were made in an explorer.
    only: tuple[str, ...] = ()  # If any panels are named, the page holds no others.
    without: tuple[str, ...] = ()  # The panels to leave out.
    stability: bool = True  # Whether to resample the choice of a threshold that was picked on these rows.
    private: bool = False  # The user passed rows=0, so no number on the page may be a single row's value.
    aliases: Aliases = field(default_factory=Aliases)
    models: int = 1  # How many compared models share the page's budgets.
    row_tables: int = 1  # How many row tables share the page's budget for rows.
    live: bool = False  # The page is a widget's, so the kernel can send what it lacks.
    gallery: Gallery | None = None
    picture_budget: int = 0  # How many bytes of thumbnails the page may hold.
    slices: SliceRequest | None = None
    period: str | None = None  # None gives the period that suits the dates.
    shown_thresholds: Mapping[float, float] = field(default_factory=dict)  # The pages of one report agree on these.

    @property
    def needed_columns(self) -> tuple[Hashable, ...]:
        """The columns to fetch from a lazy table: those that are shown, and that of the images."""
        if self.gallery is None or self.gallery.images.column in (None, *self.columns):
            return self.columns
        return (*self.columns, self.gallery.images.column)

    def includes(self, panel: str) -> bool:
        return panel not in self.without and (not self.only or panel in self.only)

    def headline_of(self, task: Task) -> list[str]:
        """The chosen metrics or else the task's defaults, followed by those of the goal."""
        # A chosen metric may no longer exist, since an explorer can leave its review zone.
        return task.headline_with_goal([name for name in self.metrics if name in task.metric_table])

    def headlines(self, task: Task) -> tuple[list[str], list[str]]:
        """The headline and, where the task has a confidence slider, the headline while some rows get no answer."""
        if isinstance(task, Multiclass) and task.has_scores:
            return self.headline_of(replace(task, explicit_threshold=None)), self.headline_of(task.at(0))
        return self.headline_of(task), []

    @classmethod
    def check(cls, task: Task, columns: Any, metrics: Any, rows: int = 100) -> "Options":
        if not isinstance(rows, Integral) or not 0 <= rows <= MAX_ROWS:
            fix = f"Pass how many rows to keep for each cell, from 0 to {MAX_ROWS:,}."
            raise input_error("rows", f"got {rows!r}.", fix, value=rows)
        source = task.rows.source
        metrics = _as_list(metrics)
        if _as_list(columns) and source is None:
            raise input_error("columns", "a matrix of counts has no rows.", Message("Leave {columns:name} out."))
        return cls(
            tuple(dict.fromkeys(source.table.find(name, "columns") for name in _as_list(columns))),
            tuple(dict.fromkeys(find_metric(name, task.metric_table, "metrics").name for name in metrics)),
            int(rows),
            private=not rows,
            aliases=Aliases.used_in(metrics),
        )

    def with_images(self, task: Task, given: Any) -> "Options":
        """Add the `images` argument. A column of image objects that is shown as pictures is not also listed as text."""
        source = task.rows.source
        images = check_images(given, source, self.columns)
        if images is None or source is None or self.private:
            return self
        require_pillow()
        columns = [name for name in self.columns if name != images.column or not holds_image_objects(source, name)]
        return replace(self, columns=tuple(columns), gallery=Gallery(images, source))

    def with_period(self, task: Task, given: Any) -> "Options":
        if given is None:
            return self
        if "time" not in task.rows.parts:
            raise input_error("period", Message("it needs {time}."), "Pass that too, or leave it out.")
        return replace(self, period=check_period(given))

    def with_slices(self, task: Task, given: Any, metric: str | None) -> "Options":
        """Add the arguments `slices` and `slice_metric`, and search the task at its threshold."""
        is_switch = isinstance(given, bool | np.bool_)
        if given is None or (is_switch and not given):
            if metric is not None:
                raise input_error("slice_metric", "no slices were asked for.", "Pass slices=True too.", value=metric)
            return self
        from cutline.breakdown.slices.losses import slice_metric
        from cutline.breakdown.slices.search import find_columns

        name = None if metric is None else slice_metric(task, metric, "slice_metric").name
        request = SliceRequest(None if is_switch else tuple(_as_list(given)), name)
        if request.columns == ():
            raise input_error("slices", "got no columns.", "Pass True, or the names of the columns to search.")
        find_columns(task, [name for name in request.columns or () if isinstance(name, str)], "slices", "slice_metric")
        try:
            return replace(self, slices=replace(request, found=replace(self, slices=request).search_slices(task)))
        except InputError as error:
            if error.argument != "by":
                raise
            raise with_context("slices", without_prefix("by", error)) from None

    def search_slices(self, task: Task) -> "Slices | None":
        """The weak slices, if asked for. The default metric is the first proportion of `metrics` or the goal."""
        if self.slices is None:
            return None
        if self.slices.found:
            return self.slices.found
        from cutline.breakdown.slices.search import find_slices

        wanted, table = (
            [*self.metrics, *(limit.metric for limit in group_requirements_of(task.goal))],
            task.metric_table,
        )
        usable = (name for name in wanted if name == "mae" or (table[name].bounds and name != "flagged"))
        metric = self.slices.metric or next(usable, None)
        return find_slices(task, self.slices.columns, metric, private=self.private)


def _as_list(given: Any) -> list[Any]:
    if given is None:
        return []
    return list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]
