"""The page as an ipywidget, which also answers what only the kernel can."""

from dataclasses import replace
from typing import Any, cast

import ipywidgets
import numpy as np
import pandas as pd
import traitlets

from cutline.api.comparison import Comparison
from cutline.api.evaluate import evaluate
from cutline.api.evaluation import Evaluation
from cutline.api.subjects import PageState, explorer_state, page_state, wrap_subject
from cutline.comparison.comparison import ComparedModels
from cutline.decision.goals import Goal
from cutline.decision.operating_point import OperatingPoint
from cutline.errors import InputError, input_error, with_context
from cutline.page.assets import asset
from cutline.page.codes import decode_cell, encode_cell
from cutline.page.counts import tally_at_threshold
from cutline.page.rows.corrections import COLUMNS, corrections_table
from cutline.page.rows.fetch import fetch_rows
from cutline.page.rows.pictures import fetch_pictures
from cutline.page.slider.data import extra_stops
from cutline.panels.panel import Subject
from cutline.progress import shows_progress
from cutline.render.builder import MIME_TYPE, describe_class, json_ready, page, to_json
from cutline.render.focus import PartPages, counts_between_stops, part_at
from cutline.render.static_html import static_html
from cutline.tasks.task import Task, ThresholdArgument
from cutline.thresholds.apply import all_values, ends, has_value_for_each
from cutline.thresholds.kinds import PerClass, PerGroup, Threshold, ThresholdValue, decode, encode, from_value, to_value
from cutline.widget.bundle import bundle
from cutline.widget.lifetime import Transient, jupyter_shell
from cutline.widget.snapshot import Snapshot

CONTROLS = (
    "threshold",
    "selection",
    "_extra",
    "_corrections",
    "_place",
    "_part",
    "_knobs",
)  # Only a playground has the last.


def _to_codes(selection: Any, explorer: "Explorer") -> list[int] | None:
    if selection is not None and not (isinstance(selection, tuple | list) and len(selection) == 2):
        raise input_error("selection", f"got {selection!r}.", "Pass (actual, predicted), or None.")
    try:
        return None if selection is None else encode_cell(explorer._start, *selection)
    except InputError as error:
        raise with_context("selection", error) from None


def _to_labels(codes: list[int] | None, explorer: "Explorer") -> tuple[Any, ...] | None:
    return None if codes is None else decode_cell(explorer._start, codes)


def _validated(value: ThresholdValue, explorer: "Explorer") -> Threshold:
    """Only the task knows whether a dict is by label, by group or by class."""
    return explorer._start.resolve(value) if isinstance(value, dict) else from_value(value)


def _decode_threshold(encoded: Any, explorer: "Explorer") -> ThresholdValue:
    return None if encoded is None else to_value(decode(encoded, explorer._start.labels, explorer._start.rows.groups))


class Explorer(Transient):
    """The live page. Get one from `explore`; the constructor is not public.

    `threshold` and `selection`, which is `(actual, predicted)` or None, follow the page and move it.

    >>> import cutline as cl
    >>> w = cl.explore([0, 1, 0, 1], [0.2, 0.6, 0.6, 0.9])
    >>> w.threshold, w.selection = 0.7, (1, 0)
    >>> w.selected_rows.index.tolist()
    [1]
    """

    _esm = asset("widgetLoader.js")
    _css = asset("cutline.css")

    # The casts stand in for type arguments, which traitlets 5.7 does not take.
    threshold = cast(Any, traitlets.TraitType)(None).tag(  # `traitlets.Any` would let None skip the check.
        sync=True, to_json=lambda value, explorer: encode(_validated(value, explorer)), from_json=_decode_threshold
    )
    selection = traitlets.Any().tag(sync=True, to_json=_to_codes, from_json=_to_labels)
    _bundle = traitlets.Any().tag(sync=True, **ipywidgets.widget_serialization)
    _page = traitlets.Unicode().tag(sync=True)
    _extra = traitlets.Any().tag(sync=True)  # The counts at a threshold that is not among the page's stops.
    _corrections = cast(Any, traitlets.List)().tag(sync=True)
    _place = traitlets.Unicode(None, allow_none=True).tag(sync=True)  # Of the part that the page is focused on.
    _part = traitlets.Any().tag(sync=True)  # That part, if the page does not hold it.
    # The page changes this when its controls come to rest. A message could overtake their last change; a trait cannot.
    _pause = traitlets.Float().tag(sync=True)
    _snapshot: Snapshot | None = None

    def __init__(self, _shown: PageState, /) -> None:
        if not isinstance(_shown, PageState):
            raise TypeError("An Explorer is not made directly. Call cutline.explore().")
        subject, self._options, selection = _shown
        first = self._draw(subject)
        threshold = None if isinstance(subject, ComparedModels) else to_value(subject.threshold)
        super().__init__(_bundle=bundle(), _page=first, threshold=threshold, selection=_to_labels(selection, self))
        self._corrections = list(self._options.corrections)
        self.on_msg(self._answer)

    @property
    def evaluation(self) -> Evaluation | Comparison:
        """The evaluation at the present threshold, or the comparison that is shown.

        >>> import cutline as cl
        >>> cl.explore([0, 1, 0, 1], [0.2, 0.6, 0.6, 0.9], threshold=0.7).evaluation.matrix().tp
        1
        """
        return wrap_subject(self._now)

    @property
    def selected_rows(self) -> pd.DataFrame:
        """All rows of the selected cell, most confident first; none while no cell is selected.

        While the page is focused on a group, a period or a slice, they are only its rows.

        >>> import cutline as cl
        >>> w = cl.explore([0, 1, 0, 1], [0.2, 0.6, 0.6, 0.9])
        >>> w.selection = (1, 1)
        >>> w.selected_rows["score"].to_dict()
        {3: 0.9, 1: 0.6}
        """
        task = self._within(self._at(self.threshold), self._place)
        return task.cell_frame().iloc[:0] if self.selection is None else task.cell_frame(*self.selection)

    @property
    def corrections(self) -> pd.DataFrame:
        """The labels and notes given in the page, under the rows' index: `actual`, `corrected` and `note`.

        A row with only a note has no `corrected`. If the index has repeats, a column `position` tells the rows apart.

        >>> import cutline as cl
        >>> w = cl.explore([0, 1, 0, 1], [0.2, 0.6, 0.6, 0.9])
        >>> fixed = w.evaluation.relabel(w.corrections)
        """
        if isinstance(self._first, ComparedModels):
            return pd.DataFrame(columns=COLUMNS)
        return corrections_table(self._first, self._corrections)

    @property
    def _shown(self) -> PageState:
        options = replace(self._options, corrections=tuple(self._corrections))
        return PageState(self._now, options, _to_codes(self.selection, self))

    @property
    def _start(self) -> Task:
        if isinstance(self._first, ComparedModels):
            raise InputError("A comparison has no one threshold or matrix. Explore one of its .models instead.")
        return self._first

    def _draw(self, subject: Subject) -> str:
        self._first = self._now = subject
        drawn = page(subject, replace(self._options, live=True))
        self._described = drawn["subject"]
        self._stops = set(drawn["subject"]["tally"]["thresholds"])
        jumps = drawn["subject"].get("slider", {}).get("jumps", [])
        self._picked = [jump["threshold"] for jump in jumps if isinstance(jump["threshold"], float)]
        return to_json(drawn)

    def _within(self, task: Task, place: str | None) -> Task:
        return task if place is None else part_at(task, self._options, place)

    @property
    def _held_places(self) -> list[str]:
        return [part["place"] for part in self._described["focus"]["parts"]] if "focus" in self._described else []

    def _at(self, threshold: ThresholdArgument) -> Task:
        """None answers every row where that is the default, and otherwise goes back to the start."""
        start = self._start
        if threshold is None and start.default_threshold() is None:
            return start if start.threshold is None else replace(start, explicit_threshold=None)
        # A number that only repeats the starting threshold keeps the record of how that was chosen.
        repeats = not isinstance(threshold, OperatingPoint) and start.resolve(threshold) == start.threshold
        if not repeats and isinstance(threshold, float) and threshold in self._picked:  # A report then says so.
            threshold = replace(start, goal=None).operating_point(start.headline[0], threshold)
        return start if repeats else start.at(threshold)

    @traitlets.validate("threshold")
    def _check_threshold(self, proposal: dict[str, Any]) -> Any:
        if proposal["value"] is None and isinstance(self._first, ComparedModels):
            return None
        self._now = now = self._at(proposal["value"])
        return to_value(now.threshold)

    @traitlets.validate("selection")
    def _check_selection(self, proposal: dict[str, Any]) -> tuple[Any, ...] | None:
        return _to_labels(_to_codes(proposal["value"], self), self)

    @traitlets.observe("threshold")
    def _follow_threshold(self, change: dict[str, Any]) -> None:
        threshold = _validated(change["new"], self)
        # A page has the sliders of a review zone, or of each group or class, only if it was drawn with them.
        lacks_sliders = isinstance(threshold, PerGroup | PerClass) and "each" not in self._described
        if lacks_sliders or (isinstance(self._now, Task) and self._now.table_name != self._start.table_name):
            with self.hold_sync():
                self._page = self._draw(self._now)
                self._fetch_part()
        elif threshold is not None:
            self._count_between_stops(threshold)

    @traitlets.observe("_place")
    def _follow_place(self, _: Any) -> None:
        with self.hold_sync():
            self._fetch_part()
            if self._part:
                self._count_between_stops(_validated(self.threshold, self))

    def _fetch_part(self) -> None:
        if self._place is None or self._place in self._held_places:
            self._part = None
        else:
            self._part = json_ready(PartPages(self._start, self._described, self._options).fetched(self._place))

    def _count_between_stops(self, threshold: Threshold) -> None:
        task, options = self._start, self._options
        places = [*self._held_places, *([self._place] if self._part and self._place else [])]
        if has_value_for_each(threshold):
            task = task.exact_at(all_values(threshold))
            extra = tally_at_threshold(task, threshold, options)
            extra["focus"] = counts_between_stops(task, options, places, threshold)
        elif between := [end for end in ends(threshold) if end not in self._stops]:
            extra = extra_stops(task, between, options)
            extra["focus"] = counts_between_stops(task.exact_at(between), options, places, np.unique(between))
        else:
            return
        self._extra = json_ready(extra)

    def _answer(self, _: Any, request: dict[str, Any], buffers: Any) -> None:
        if "kind" not in request:  # It is one of anywidget's own messages.
            return
        try:
            answer = self._answer_to(request)
        except Exception as error:
            self.send({"id": request["id"], "error": f"{type(error).__name__}: {error}"})
            raise
        self.send({"id": request["id"], "answer": answer})

    def _answer_to(self, request: dict[str, Any]) -> Any:
        """The answer is None to a request that only checks the connection."""
        match request["kind"]:
            case "rows":
                task = self._at(_decode_threshold(request["threshold"], self))
                return json_ready(fetch_rows(self._within(task, request.get("place")), request, self._options))
            case "pictures" if self._options.gallery:
                return fetch_pictures(self._options.gallery, request["keys"])
            case "part":
                return describe_class(self._start, request["code"], self._options, request["threshold"])
            case "sync" if request["state"] != self._controls():  # The page missed changes while it was loading.
                self.send_state(["_page", *filter(self.has_trait, CONTROLS)])
        return None

    def _controls(self) -> dict[str, Any]:
        """The state of the page's controls, as the front end names and encodes it."""
        state = self.get_state([name for name in CONTROLS if self.has_trait(name)])
        return {name.removeprefix("_"): json_ready(value) for name, value in state.items()}

    def _take_snapshot(self) -> Snapshot:
        return Snapshot(self._id, self._page, self._controls(), static_html(self._now, self._options), repr(self._now))

    def _update_snapshot(self) -> None:
        if self.comm and self._snapshot and self._snapshot.state != self._controls():
            self._snapshot = self._take_snapshot()
            self._snapshot.publish(update=True)

    def _cell_finished(self) -> None:
        self._update_snapshot()

    @traitlets.observe("_pause")
    def _on_pause(self, _: Any) -> None:
        self._update_snapshot()
        if self._snapshot:  # A reloaded notebook ignores updates to its outputs, so there the page applies them.
            self.send({"snapshot": self._snapshot.output()})

    def _repr_mimebundle_(self, **kwargs: Any) -> Any:
        """In Jupyter, the widget's output follows a snapshot. Any other caller gets all forms in one output."""
        data, metadata = super()._repr_mimebundle_(**kwargs)
        snapshot = self._take_snapshot()
        if jupyter_shell():
            self._snapshot = snapshot
            snapshot.publish(update=False)
            return data | {"text/plain": ""}, metadata | {"cutline": {"has_snapshot": True}}
        moved = self._now is not self._first or self.selection or self._corrections != list(self._options.corrections)
        current = to_json(page(*self._shown)) if moved else self._page
        return data | {MIME_TYPE: current, "text/html": snapshot.tables, "text/plain": snapshot.text}, metadata


@shows_progress
def explore(
    subject_or_actual: Any,
    score: Any = None,
    *,
    threshold: ThresholdArgument = None,
    goal: Goal | None = None,
    columns: Any = None,
    metrics: Any = None,
    images: Any = None,
    slices: Any = None,
    slice_metric: str | None = None,
    period: str | None = None,
    **evaluate_options: Any,
) -> Explorer:
    """The live explorer. Put it on a cell's last line.

    Args:
        subject_or_actual: An evaluation, a comparison, an explorer, or the actual labels for `evaluate`.
        score: As for `evaluate`, like all other keywords.
        threshold: Where the slider starts.
        goal: What the model must reach, and what its mistakes cost.
        columns: The columns of `data` to show beside each listed row.
        metrics: The headline metrics. Those in the goal are always among them.
        images: A column's name, or one image for each row: paths, PIL images, arrays, tensors or bytes. Each is read
            when it is first shown. False shows none. It needs Pillow.
        slices: True, or the columns of `data` to search, adds the slices in which the model is clearly worse to the
            Breakdown tab. They reveal values of those columns.
        slice_metric: The metric to search slices by. The default is the first proportion of `metrics` or the goal, or
            else accuracy, exact match or MAE.
        period: "day", "week", "month", "quarter" or "year", for an evaluation with `time`. The default suits the dates.

    >>> import cutline as cl
    >>> cl.explore(cl.examples.fraud(), threshold=0.35, columns=["amount", "region"]).threshold
    0.35
    """
    subject = subject_or_actual
    if not isinstance(subject, Evaluation | Comparison) and not explorer_state(subject):
        subject = evaluate(subject, score, threshold=threshold, goal=goal, **evaluate_options)
    elif score is not None or evaluate_options:
        argument = "score" if score is not None else next(iter(evaluate_options))
        raise input_error(argument, "these predictions are already evaluated.", "Pass it to evaluate() instead.")
    state = page_state(
        subject,
        threshold=threshold,
        goal=goal,
        columns=columns,
        metrics=metrics,
        images=images,
        slices=slices,
        slice_metric=slice_metric,
        period=period,
    )
    return Explorer(state)
