"""The images of the rows that one page lists. The page knows each by a number, so it never holds a path."""

import os
from collections.abc import Callable, Hashable, Iterable
from functools import partial
from typing import Any, NamedTuple

import narwhals as nw
import numpy as np

from cutline.errors import counted, warn
from cutline.images.argument import Images
from cutline.images.thumbnail import UnreadableImage, thumbnail
from cutline.inputs.columns.arrays import Ints
from cutline.inputs.rows import Source

LONGEST_NAME = 200


class Entry(NamedTuple):
    row: Any  # The row's label in the user's index.
    read: Callable[[], Any]


class Gallery:
    """Listing a row gives its image a key. The image is read only when its thumbnail is asked for."""

    def __init__(self, images: Images, source: Source) -> None:
        self.images = images
        self.priorities: dict[int, tuple[bool, int]] = {}  # A report holds the thumbnails with the lowest of these.
        self.failures: dict[int, str] = {}
        self.has_warned = False
        self._is_lazy = source.is_lazy
        self._keys: dict[Hashable, int] = {}
        self._entries: list[Entry] = []

    def keys(self, source: Source, rows: Ints) -> list[int]:
        """The keys of these counted rows. A row keeps its key, however often it is listed."""
        positions = source.positions(rows)
        labels, column = source.index[positions].tolist(), self.images.column
        keys = []
        for label, position in zip(labels, positions.tolist(), strict=True):
            read: Callable[[], Any]
            if column is None:
                identity: Hashable = position
                read = partial(_item, self.images.values, position)
            elif self._is_lazy:  # Each query gives a new sample, in which a row has another position.
                cell = _cell(source, column, position)
                identity, read = _hashable(cell), partial(_item, [cell], 0)
            else:
                identity, read = (source.table, position), partial(_cell, source, column, position)
            if identity not in self._keys:
                self._keys[identity] = len(self._entries)
                self._entries.append(Entry(label, read))
            keys.append(self._keys[identity])
        return keys

    def thumbnail(self, key: int) -> str:
        """The picture as a data URL. Raises UnreadableImage, and remembers it for `warn_of_failures`."""
        row, read = self._entries[key]
        place = "a row" if self._is_lazy else f"row {row!r}"
        try:
            cell = read()
        except Exception as error:  # A lazily indexed sequence runs the user's own code.
            self.failures[key] = f"{place}: {error!r}"
            raise UnreadableImage("could not be loaded") from error
        try:
            return thumbnail(cell, self.images.folders)
        except UnreadableImage as error:
            self.failures[key] = f"{place}{_description(cell)}: {error}"
            raise

    def known(self, keys: Iterable[Any]) -> list[int]:
        return [key for key in keys if type(key) is int and 0 <= key < len(self._entries)]


def warn_of_failures(galleries: Iterable[Gallery | None]) -> None:
    """One warning for all the pages of a report. A widget warns only the first time that an image fails."""
    failed = [gallery for gallery in galleries if gallery and gallery.failures and not gallery.has_warned]
    for gallery in failed:
        gallery.has_warned = True
    if failed:
        count, first = sum(len(gallery.failures) for gallery in failed), next(iter(failed[0].failures.values()))
        warn(f"The page shows a placeholder for {counted(count, 'image')}. The first is {first}.")


def _item(values: Any, position: int) -> Any:
    if isinstance(values, nw.Series):
        return values[position : position + 1].to_list()[0]
    item = values[position]
    return item.as_py() if hasattr(item, "as_py") else item  # An Arrow array gives a scalar of its own.


def _cell(source: Source, column: Hashable, position: int) -> Any:
    values = source.table.native(column, "images")
    return _item(values if isinstance(values, nw.Series) else values.array, position)


def _hashable(cell: Any) -> Hashable:
    """A value that is equal for equal cells."""
    if isinstance(cell, dict):
        return tuple(map(_hashable, cell.values()))
    if isinstance(cell, list | np.ndarray):
        return tuple(map(_hashable, cell))
    return bytes(cell) if isinstance(cell, bytearray) else cell


def _description(cell: Any) -> str:
    if isinstance(cell, str | os.PathLike):
        return f" ({str(cell)[:LONGEST_NAME]!r})"
    return f" (of shape {tuple(cell.shape)})" if hasattr(cell, "shape") else ""
