"""The page as an ipywidget, which also answers what only the kernel can."""

from typing import Any, NamedTuple

import anywidget
import pandas as pd
import traitlets

from cutline.errors import InputError
from cutline.tasks.entry import evaluate
from cutline.tasks.evaluation import Evaluation, Threshold
from cutline.tasks.results import OperatingPoint
from cutline.views.assets import asset
from cutline.views.options import Options
from cutline.views.page import MIME_TYPE, page, part, plainly, to_json
from cutline.views.plain import plain_html
from cutline.views.rows import describe_rows
from cutline.views.slider import extra_stop


def _to_codes(selection: Any, explorer: "Explorer") -> list[int] | None:
    classes = explorer._start._rows.classes
    return None if selection is None else [classes.code(label, "selection") for label in selection]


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

    def __init__(self, evaluation: Evaluation, options: Options) -> None:
        self._start, self._options = evaluation, options
        self._stated = evaluation._stated
        first = page(evaluation, options)
        self._stops = set(first["subject"]["tally"]["thresholds"])
        super().__init__(_page=to_json(first), threshold=evaluation.threshold)
        self.on_msg(self._answer)

    @property
    def evaluation(self) -> Evaluation:
        """The evaluation at the present threshold."""
        return self._start.at(self._stated)

    @property
    def selected_rows(self) -> pd.DataFrame:
        """All rows of the selected cell, most confident first; none while no cell is selected."""
        if self.selection is None:
            return self._start.rows(self._start.labels[0]).iloc[:0]
        return self.evaluation.rows(*self.selection)

    @traitlets.validate("threshold")
    def _check_threshold(self, proposal: dict[str, Any]) -> Any:
        given = proposal["value"]
        threshold = self._start._resolve(given)
        # A number that only repeats the present threshold keeps the record of how that was chosen.
        if isinstance(given, OperatingPoint) or threshold != self.evaluation.threshold:
            self._stated = self._start._stated if given is None else given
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
        ev, moved = self.evaluation, self._stated is not self._start._stated or self.selection
        saved = to_json(page(ev, self._options, _to_codes(self.selection, self))) if moved else self._page
        return bundle[0] | {MIME_TYPE: saved, "text/html": plain_html(ev), "text/plain": repr(ev)}, bundle[1]


def explore(
    subject_or_actual: Any,
    score: Any = None,
    *,
    threshold: Threshold = None,
    columns: Any = None,
    metrics: Any = None,
    **evaluate_options: Any,
) -> Explorer:
    """The live explorer. Put it on a cell's last line.

    Args:
        subject_or_actual: An evaluation, an explorer, or the actual labels for `evaluate`.
        score: As for `evaluate`, like all other keywords.
        threshold: Where the slider starts.
        columns: The columns of `data` to show beside each listed row.
        metrics: The headline metrics.

    >>> import cutline as cl
    >>> cl.explore(cl.examples.fraud(), threshold=0.35, columns=["amount", "region"]).threshold
    0.35
    """
    subject = subject_or_actual
    if not isinstance(subject, Evaluation | Explorer):
        subject = evaluate(subject, score, **evaluate_options)
    elif score is not None or evaluate_options:
        argument = "score" if score is not None else next(iter(evaluate_options))
        raise InputError(f"{argument}: these predictions are already evaluated. Pass it to evaluate() instead.")
    shown = present(subject, threshold=threshold, columns=columns, metrics=metrics)
    explorer = Explorer(shown.evaluation, shown.options)
    explorer.selection = _to_labels(shown.selection, explorer)
    return explorer


class Shown(NamedTuple):
    evaluation: Evaluation
    options: Options
    selection: list[int] | None


def present(
    subject: Any, *, threshold: Threshold = None, columns: Any = None, metrics: Any = None, rows: int = 100
) -> Shown:
    """What to show of a subject: an explorer's present state, under any options that are given anew."""
    selection = None
    if isinstance(subject, Explorer):
        columns = subject._options.columns if columns is None else columns
        metrics = subject._options.metrics if metrics is None else metrics
        subject, selection = subject.evaluation, _to_codes(subject.selection, subject)
    if not isinstance(subject, Evaluation):
        raise InputError(f"subject: got a {type(subject).__name__}. Pass the result of evaluate() or explore().")
    ev = subject.at(threshold)
    return Shown(ev, Options.check(ev, columns, metrics, rows), selection)
