"""The thumbnails that a report holds, and those that a widget fetches."""

from collections.abc import Iterable
from contextlib import closing
from typing import Any

import numpy as np

from cutline.images.gallery import Gallery, warn_of_failures
from cutline.images.thumbnail import UnreadableImage
from cutline.inputs.columns.arrays import Ints
from cutline.page import schema
from cutline.page.options import Options
from cutline.page.rows.ranking import lowest_in_each
from cutline.progress import steps
from cutline.tasks.classifier import Classifier
from cutline.tasks.task import Task

REPORT_BUDGET = 10_000_000  # Bytes of JSON, for all of a report's pages together.
OUTPUT_BUDGET = 2_000_000  # For `show`, whose output is saved in the notebook.
ENTRY_BYTES = 16  # A thumbnail's key and punctuation.


def picture_keys(task: Task, positions: Ints, options: Options) -> list[int]:
    """The keys of these rows' images. No image is read."""
    gallery = options.gallery
    assert gallery is not None and task.rows.source is not None
    keys = gallery.keys(task.rows.source, positions)
    if options.picture_budget and keys:
        right = task.is_right(task.threshold)[positions].tolist()
        gallery.priorities.update(zip(keys, zip(right, _ranks(task, positions).tolist(), strict=True), strict=True))
    return keys


def held_pictures(subject: schema.Subject, gallery: Gallery, budget: int) -> schema.Pictures:
    """As many thumbnails of the page's rows as fit in the budget, with those of mistakes first."""
    pairs = subject["comparison"]["pairs"] if "comparison" in subject else []
    tables: list[Any] = [subject.get("rows"), subject.get("lists")]
    tables += [side["rows"] for pair in pairs for side in pair["sides"]]
    parts = [part["own"] for part in subject["focus"]["parts"]] if "focus" in subject else []
    tables += [table for own in parts for table in (own.get("rows"), own.get("lists"))]
    keys = {key for table in tables if table for key in table.get("pictures", [])}
    return _read(gallery, sorted(keys, key=lambda key: (gallery.priorities[key], key)), budget)


def fetch_pictures(gallery: Gallery, keys: Iterable[Any]) -> schema.Pictures:
    pictures = _read(gallery, gallery.known(keys), float("inf"))
    warn_of_failures([gallery])
    return pictures


def _ranks(task: Task, positions: Ints) -> Ints:
    """Each row's place in its cell, so that every cell gets its first pictures. With no matrix, the worst is first."""
    if isinstance(task, Classifier):
        cells = task.rows.actual[positions].astype(int) * (len(task.labels) + 1)
        cells += task.answers(task.threshold)[positions]
        keys = -task.confidence(positions, task.threshold) if task.has_scores else None
        order, ordered_ranks = lowest_in_each(cells, keys, len(positions))
        return ordered_ranks[np.argsort(order)]
    wrong = task.wrong_rows(task.threshold)
    ranks = np.zeros(task.rows.size, int)
    ranks[wrong] = np.arange(len(wrong))
    return ranks[positions]


def _read(gallery: Gallery, keys: list[int], budget: float) -> schema.Pictures:
    pictures: schema.Pictures = {"thumbnails": {}, "problems": {}}
    remaining: Any = steps(keys, "picture")
    with closing(remaining):
        for key in remaining:
            try:
                text, group = gallery.thumbnail(key), pictures["thumbnails"]
            except UnreadableImage as error:
                text, group = str(error), pictures["problems"]
            budget -= len(text) + ENTRY_BYTES
            if budget < 0:
                break
            group[str(key)] = text
    return pictures
