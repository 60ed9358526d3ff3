"""Validates the subject and the options that `explore`, `show` and `report` share."""

from dataclasses import replace
from typing import Any, NamedTuple

from cutline.api.comparison import Comparison, unwrap_comparison, wrap_comparison
from cutline.api.evaluation import Evaluation, unwrap
from cutline.comparison.comparison import ComparedModels
from cutline.decision.goals import Goal
from cutline.errors import input_error
from cutline.page import schema
from cutline.page.options import Options
from cutline.page.slider.privacy import with_private_threshold
from cutline.panels.panel import Subject
from cutline.tasks.task import ThresholdArgument


class PageState(NamedTuple):
    evaluation: Subject
    options: Options
    selection: list[int] | None = None


def unwrap_subject(subject: Any) -> Subject:
    if isinstance(subject, Evaluation):
        return unwrap(subject)
    if isinstance(subject, Comparison):
        return unwrap_comparison(subject)
    got = type(subject).__name__
    raise input_error("subject", f"got a {got}.", "Pass the result of evaluate(), compare() or explore().")


def wrap_subject(subject: Subject) -> Evaluation | Comparison:
    return wrap_comparison(subject) if isinstance(subject, ComparedModels) else Evaluation(subject)


def explorer_state(subject: Any) -> PageState | None:
    """An explorer's current state. It is read by name, which also works on marimo's wrapper around a widget."""
    state = getattr(subject, "_shown", None)
    return state if isinstance(state, PageState) else None


def page_state(
    subject: Any,
    *,
    threshold: ThresholdArgument = None,
    goal: Goal | None = None,
    columns: Any = None,
    metrics: Any = None,
    rows: int = 100,
    images: Any = None,
    slices: Any = None,
    slice_metric: str | None = None,
    period: str | None = None,
) -> PageState:
    """What to show. An explorer contributes its current state, which the options given here override."""
    selection = None
    corrections: tuple[schema.Correction, ...] = ()
    if state := explorer_state(subject):
        subject, earlier, selection = state
        corrections = earlier.corrections
        columns = earlier.columns if columns is None else columns
        metrics = earlier.aliases.as_given(earlier.metrics) if metrics is None else metrics
        if images is None:
            images = earlier.gallery.images if earlier.gallery else False
        if slices is None and earlier.slices and rows:  # A report without rows reveals no column unless it is asked to.
            slices = earlier.slices.columns or True
        if slice_metric is None and earlier.slices and slices is not None and slices is not False:
            slice_metric = earlier.slices.metric
        period = earlier.period if period is None else period
    else:
        subject = unwrap_subject(subject)
    if isinstance(subject, ComparedModels):
        subject = subject.at(threshold, goal)
        options = [
            Options.check(task, columns, metrics, rows)
            .with_images(task, images)
            .with_period(task, period)
            .with_slices(task, slices, slice_metric)
            for task in subject.models.values()
        ]
        all_have_images = all(one.gallery for one in options)  # An example's own images may not fit the other models.
        shared = replace(options[0], slices=options[0].slices and replace(options[0].slices, found=None))
        return PageState(subject, shared if all_have_images else replace(shared, gallery=None))
    task = subject.at(threshold, goal)
    checked = Options.check(task, columns, metrics, rows).with_images(task, images).with_period(task, period)
    checked = replace(checked, corrections=corrections)
    if checked.private:
        task = with_private_threshold(task)
    return PageState(task, checked.with_slices(task, slices, slice_metric), selection)
