"""One class or label against the rest, as a binary task with its own slider and curves."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from cutline.page import schema
from cutline.page.options import MIN_NESTED_STOPS, Options
from cutline.page.slider.privacy import with_private_threshold
from cutline.panels.panel import Nested, Panel, Privacy
from cutline.progress import steps
from cutline.tasks.multiclass import Multiclass
from cutline.tasks.multilabel import Multilabel
from cutline.tasks.task import Task

MAX_CLASSES = 20
PANELS_OF_A_CLASS = ("scores", "matrix", "metrics", "thresholds", "roc", "pr")


def data(task: Task, options: Options) -> schema.PanelData:
    aucs = task.class_aucs()
    return {} if aucs is None else {"areas": aucs.tolist()}


def weakest_classes(task: Task, options: Options) -> Iterator[Nested]:
    """The classes with the lowest F1. They share the page's budget of stops."""
    if task.class_aucs() is None:
        return
    codes = np.argsort(task.per_class()["f1"].to_numpy(), kind="stable")[:MAX_CLASSES].tolist()
    stops = min(options.stops, max(2 * options.stops // len(codes), MIN_NESTED_STOPS))
    for code in steps(codes, "class"):
        yield one_class(task, code, replace(options, stops=stops))


def one_class(task: Task, code: int, options: Options, threshold: float | None = None) -> Nested:
    binary = replace(task.one_vs_rest(task.labels[code]), goal=None)
    binary = with_private_threshold(binary) if options.private else binary.at(threshold)
    return Nested(code, binary, Options(stops=options.stops, only=PANELS_OF_A_CLASS, private=options.private))


PANEL: Panel[Task] = Panel(
    name="one_vs_rest",
    subject=(Multiclass, Multilabel),
    order=70,
    data=data,
    nested=weakest_classes,
    at_rows_0=Privacy.UNCHANGED,  # Each class's own panels apply their rules.
)
