"""Match score columns to classes by names such as p_dog, .pred_cat, LABEL_0 or cat_score."""

from collections.abc import Iterator, Sequence
from os.path import commonprefix
from typing import Any

import numpy as np
import pandas as pd

from cutline.inputs.adapters.cells import from_text
from cutline.inputs.columns.arrays import to_python
from cutline.inputs.columns.labels import Classes
from cutline.inputs.columns.spelling import normalised, read_label
from cutline.inputs.columns.table import Table


def without_affixes(names: Sequence[Any], classes: Classes) -> list[Any] | None:
    """The class of each column, or None unless every class gets exactly one. Other columns keep their stems.

    The same prefix and suffix come off every name, so p_wildcat is never the column of cat, nor p11 that of 1.
    """
    texts = list(map(str, names))
    for spellings in _spellings(classes):
        for stems in _stems(texts):
            codes = [_code(stem, spellings, classes) for stem in stems]
            if sorted(code for code in codes if code is not None) == list(range(len(classes))):
                return [stem if code is None else classes.names[code] for stem, code in zip(stems, codes, strict=True)]
    for spellings in _spellings(classes) if len(names) == len(classes) else ():
        codes = _by_ending(names, spellings, classes)
        if set(codes) == set(range(len(classes))):
            return [classes.names[code] for code in codes if code is not None]
    return None


def by_ending(names: Sequence[Any], classes: Classes) -> list[int | None]:
    """For each name on its own, the longest class that it ends in after a separator."""
    return _by_ending(names, next(_spellings(classes)), classes)


def _by_ending(names: Sequence[Any], spellings: dict[str, int], classes: Classes) -> list[int | None]:
    codes = []
    for name in map(str, names):
        endings = (name[start:] for start in range(len(name)) if not start or name[start - 1] in "_.: ")
        found = (_code(ending, spellings, classes) for ending in endings)
        codes.append(next((code for code in found if code is not None), None))
    return codes


def _spellings(classes: Classes) -> Iterator[dict[str, int]]:
    """The classes by their names, and then by those names without an affix that they share, such as true_."""
    for labels in (classes.names, classes.ids):
        is_text = all(isinstance(label, str) for label in labels)
        texts = list(map(str, labels))
        for stems in _stems(texts) if is_text and len(texts) > 1 else [texts]:
            keys = {_key(stem): code for code, stem in enumerate(stems)}
            yield keys if len(keys) == len(stems) else {}


def _stems(texts: list[str]) -> Iterator[list[str]]:
    """The texts without each prefix and suffix that they share, shortest first. A number is never cut in two."""
    backwards = [text[::-1] for text in texts]
    for end in _prefix_lengths(backwards):
        for start in _prefix_lengths(texts):
            if all(stems := [text[start : len(text) - end] for text in texts]):
                yield stems


def _prefix_lengths(texts: list[str]) -> list[int]:
    """The lengths that a shared prefix may have: its full length, or up to a change in the kind of character."""
    shared = len(commonprefix(texts))  # noqa: RUF071 - These are not paths.
    cuts = [0]
    for cut in range(1, shared + 1):
        pairs = {text[cut - 1 : cut + 1] for text in texts}
        in_word = any(pair.isalpha() and (pair.islower() or pair.isupper()) for pair in pairs)
        if not any(map(str.isdigit, pairs)) and (cut == shared or not in_word):
            cuts.append(cut)
    return cuts


def _code(stem: str, spellings: dict[str, int], classes: Classes) -> int | None:
    for code in (classes.get(stem), spellings.get(_key(stem)), classes.get(read_label(stem))):
        if code is not None:
            return code
    return None


def _key(text: str) -> str:
    return normalised(text.replace("_", " "))


def are_column_names(given: Any, table: Table) -> bool:
    """Whether `given` lists columns of the table, as opposed to holding a value for each row."""
    if not (table.names and isinstance(given, list | tuple | pd.Index | np.ndarray) and len(given)):
        return False
    first = to_python(given[0])
    if isinstance(first, str):
        return table.has(first) or isinstance(from_text(first), str)
    return type(first) is int and first in table.names and len(given) != len(table.frame)
