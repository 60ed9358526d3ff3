"""How the corrections file writes a class or an index, and how to recognise one that a spreadsheet has rewritten."""

import json
import math
import re
import warnings
from collections import Counter
from collections.abc import Hashable, Sequence
from contextlib import suppress
from typing import Any

import pandas as pd

from cutline.inputs.columns.spelling import normalised, read_number

_GUARD = re.compile(r"^'(?=\s*[=+\-@])")  # The page puts an apostrophe before text that starts like a formula.
_ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d")


def spellings(names: Sequence[Any]) -> list[str]:
    """Each class as the file writes it: its text or, if that could be read back as another class, a JSON string."""
    texts = [str(name) for name in names]
    alike = Counter(map(loose_form, texts))

    def is_safe(text: str) -> bool:
        is_plain = bool(text) and text == text.strip() and text.isprintable() and text[0] not in "\"'"
        return is_plain and alike[loose_form(text)] == 1

    return [text if is_safe(text) else json.dumps(text, ensure_ascii=False) for text in texts]


def read_text(cell: str) -> str:
    """The text that a cell stands for."""
    if cell.startswith('"'):
        with suppress(ValueError):
            return str(json.loads(cell))
    return _GUARD.sub("", cell)


def loose_form(text: str) -> Hashable:
    """What a spreadsheet keeps of a text. It saves 007 as 7, 1.0 as 1 and True as TRUE."""
    number = read_number(text.strip(), ".")
    if number is not None and math.isfinite(number):
        return number
    lower = normalised(text)
    return lower if lower in ("true", "false") else text.strip()


def may_be_saved_as(text: str, cell: str) -> bool:
    """Whether a spreadsheet may have saved this index as this cell. It also rounds long numbers and rewrites dates."""
    own, saved = loose_form(text), loose_form(cell.replace(",", ".") if "E+" in cell else cell)
    if isinstance(own, float) and isinstance(saved, float) and "E+" in cell:
        return math.isclose(own, saved, rel_tol=0.01)
    if _ISO_DATE.match(text):
        with warnings.catch_warnings(action="ignore"), suppress(ValueError):
            moment = pd.Timestamp(text).tz_localize(None)
            # A spreadsheet may drop the seconds or the whole time, but it never writes another time.
            forms = (
                [moment, moment.round("s"), moment.floor("s"), moment.floor("min")]
                if ":" in cell
                else [moment.floor("D")]
            )
            return any(pd.to_datetime(cell, dayfirst=first).tz_localize(None) in forms for first in (False, True))
    return own == saved
