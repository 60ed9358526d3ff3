"""The page as an ipywidget, which also answers what only the kernel can."""

from typing import Any, NamedTuple

import anywidget
import pandas as pd
import traitlets

from cutline.errors import InputError
from cutline.metrics.goals import Goal
from cutline.tasks.comparison import Comparison
from cutline.tasks.entry import evaluate
from cutline.tasks.evaluation import Evaluation, Threshold
from cutline.tasks.results import OperatingPoint
from cutline.views.assets import asset
from cutline.views.options import Options
from cutline.views.page import MIME_TYPE, Subject, page, part, plainly, to_json
from cutline.views.plain import plain_html
from cutline.views.rows import describe_rows
from cutline.views.slider import extra_stop


def _to_codes(selection: Any, explorer: "Explorer") -> list[int] | None:
    return (
        None if selection is None else [explorer._start._rows.classes.code(label, "selection") for label in selection]
    )


def _to_labels(codes: list[int] | None, explorer: "Explorer") -> tuple[Any, ...] | None:
    return None if codes is None else tuple(explorer._start.labels[code] for code in codes)


class Explorer(anywidget.AnyWidget):
    """The live page that `explore` returns.

    `threshold` and `selection`, which is `(actual, predicted)` or None, follow the page and move it.

    >>> import cutline as cl
    >>> w = cl.explore([0, 1, 0, 1], [0.2, 0.6, 0.6, 0.9])
    >>> w.threshold, w.selection = 0.7, (1, 0)
    >>> w.selected_rows.index.tolist()
    [1]
    """

    _esm = asset("cutline.js")
    _css = asset("cutline.css")

    threshold = traitlets.TraitType[Any, Any](None).tag(sync=True)  # `traitlets.Any` would let None skip the check.
    selection = traitlets.Any().tag(sync=True, to_json=_to_codes, from_json=_to_labels)
    _page = traitlets.Unicode().tag(sync=True)
    _extra = traitlets.Any().tag(sync=True)  # The counts at a threshold that is not among the page's stops.

    def __init__(self, subject: Subject, options: Options) -> None:
        self._subject, self._options = subject, options
        self._stated: Threshold = None  # The threshold, once it has been moved.
        first = page(subject, options)
        self._stops = set(first["subject"]["tally"]["thresholds"])
        super().__init__(_page=to_json(first), threshold=first["subject"]["threshold"])
        self.on_msg(self._answer)

    @property
    def evaluation(self) -> Any:
        """The evaluation at the present threshold, or the comparison that is shown."""
        return self._subject if self._stated is None else self._start.at(self._stated)

    @property
    def _start(self) -> Evaluation:
        if isinstance(self._subject, Comparison):
            raise InputError("A comparison has no one threshold or matrix. Explore one of its .models instead.")
        return self._subject

    @property
    def selected_rows(self) -> pd.DataFrame:
        """All rows of the selected cell, most confident first; none while no cell is selected."""
        if self.selection is None:
            return self._start.rows(self._start.labels[0]).iloc[:0]
        return self._start.at(self._stated).rows(*self.selection)

    @traitlets.validate("threshold")
    def _check_threshold(self, proposal: dict[str, Any]) -> Any:
        given = proposal["value"]
        if given is None and isinstance(self._subject, Comparison):
            return None
        threshold = self._start._resolve(given)
        # A number that only repeats the present threshold keeps the record of how that was chosen.
        if isinstance(given, OperatingPoint) or threshold != self.evaluation.threshold:
            self._stated = (
                None if threshold == self._start.threshold and not isinstance(given, OperatingPoint) else given
            )
        return threshold

    @traitlets.validate("selection")
    def _check_selection(self, proposal: dict[str, Any]) -> tuple[Any, ...] | None:
        cell = proposal["value"]
        if cell is not None and not (isinstance(cell, tuple | list) and len(cell) == 2):
            raise InputError(f"selection: got {cell!r}. Pass (actual, predicted), or None.")
        return _to_labels(_to_codes(cell, self), self)

    @traitlets.observe("threshold")
    def _count_between_stops(self, change: dict[str, Any]) -> None:
        if change["new"] is not None and change["new"] not in self._stops:
            self._extra = plainly(extra_stop(self._start, change["new"]))

    def _answer(self, _: Any, request: dict[str, Any], buffers: Any) -> None:
        if request.get("kind") == "rows":
            ev = self._start.at(request["threshold"])
            actual, predicted = request["cell"]
            found = ev._cell_rows(actual, predicted, ev.threshold)[: request["count"]]
            answer = plainly(describe_rows(ev, found, self._options))
        elif request.get("kind") == "part":
            answer = part(self._start, request["code"], self._options, request["threshold"])
        else:
            return
        self.send({"id": request["id"], "answer": answer})

    def _repr_mimebundle_(self, **kwargs: Any) -> Any:
        """The widget, the page as it stands for the exporter, and plain tables for viewers with neither."""
        if (bundle := super()._repr_mimebundle_(**kwargs)) is None:
            return None
        ev, moved = self.evaluation, self._stated is not None or self.selection
        saved = to_json(page(ev, self._options, _to_codes(self.selection, self))) if moved else self._page
        return bundle[0] | {MIME_TYPE: saved, "text/html": plain_html(ev), "text/plain": repr(ev)}, bundle[1]


def explore(
    subject_or_actual: Any,
    score: Any = None,
    *,
    threshold: Threshold = None,
    goal: Goal | None = None,
    columns: Any = None,
    metrics: Any = None,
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

    >>> import cutline as cl
    >>> cl.explore(cl.examples.fraud(), threshold=0.35, columns=["amount", "region"]).threshold
    0.35
    """
    subject = subject_or_actual
    if not isinstance(subject, Evaluation | Comparison | Explorer):
        subject = evaluate(subject, score, goal=goal, **evaluate_options)
    elif score is not None or evaluate_options:
        argument = "score" if score is not None else next(iter(evaluate_options))
        raise InputError(f"{argument}: these predictions are already evaluated. Pass it to evaluate() instead.")
    shown = present(subject, threshold=threshold, goal=goal, columns=columns, metrics=metrics)
    explorer = Explorer(shown.evaluation, shown.options)
    explorer.selection = _to_labels(shown.selection, explorer)
    return explorer


class Shown(NamedTuple):
    evaluation: Subject
    options: Options
    selection: list[int] | None


def present(
    subject: Any,
    *,
    threshold: Threshold = None,
    goal: Goal | None = None,
    columns: Any = None,
    metrics: Any = None,
    rows: int = 100,
) -> Shown:
    """What to show of a subject: an explorer's present state, under any options that are given anew."""
    selection = None
    if isinstance(subject, Explorer):
        columns = subject._options.columns if columns is None else columns
        metrics = subject._options.metrics if metrics is None else metrics
        subject, selection = subject.evaluation, _to_codes(subject.selection, subject)
    if isinstance(subject, Comparison):
        subject = subject._at(threshold, goal)
        options = [Options.check(ev, columns, metrics, rows) for ev in subject.models.values()]
        return Shown(subject, options[0], None)
    if not isinstance(subject, Evaluation):
        got = type(subject).__name__
        raise InputError(f"subject: got a {got}. Pass the result of evaluate(), compare() or explore().")
    ev = subject.at(threshold, goal)
    return Shown(ev, Options.check(ev, columns, metrics, rows), selection)
