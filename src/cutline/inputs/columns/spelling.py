"""Parse numbers and labels from text, and compare names that differ only in spelling."""

import re
import unicodedata
from collections.abc import Hashable, Sequence
from decimal import Decimal
from typing import Any

MISSING_NUMBER_WORDS = {"na", "n/a", "#n/a", "nan", "null", "none"}
# The errors of Excel, Google Sheets and LibreOffice. Other languages use other words in the same pattern.
_FORMULA_ERROR = re.compile(r"#[¡¿]?[A-ZÀ-ÞЁ-Я][A-ZÀ-ÞЁ-Я0-9/_.]+[!?]|#GETTING_DATA|#NV|#N/D|Err:\d{3}")
_INVISIBLE = re.compile(r"\x1b\[[0-9;]*m|[\x00\u200b\u2060\ufeff]")  # Terminal colours, NUL and zero-width spaces.
_WHOLE = re.compile(r"(-?(?:0|[1-9][0-9]{0,17}))(?:[.,]0{1,2})?")
_GROUPED = {
    point: re.compile(rf"[+-]?[1-9]\d{{0,2}}([{group} \xa0\u202f'’]\d{{3}})+([{point}]\d*)?")
    for point, group in [(".", ","), (",", ".")]
}


def read_number(text: str, point: str) -> float | None:
    """The number, if `text` is one when `point` is the decimal mark: 0.5, 1,234.5 or 50%."""
    digits = text.removesuffix("%").rstrip().replace("−", "-")
    if _GROUPED[point].fullmatch(digits):
        digits = re.sub(rf"[^\d{point}+-]", "", digits)
    elif point == "," and "." in digits:
        return None
    digits = digits.replace(point, ".")
    try:
        # In floats, 5.6 / 100 falls under a threshold of 0.056.
        return float(Decimal(digits).scaleb(-2)) if text.endswith("%") else float(digits)
    except (ValueError, ArithmeticError):
        return float("nan") if text.lower() in MISSING_NUMBER_WORDS or is_formula_error(text) else None


def is_formula_error(value: object) -> bool:
    """Whether this is what a spreadsheet shows for a formula that failed, such as #DIV/0!."""
    return isinstance(value, str) and _FORMULA_ERROR.fullmatch(value) is not None


def read_label(text: str) -> Any:
    """A boolean or a whole number if `text` clearly is one ("007" is not), or else the text."""
    if text.lower() in ("true", "false"):
        return text.lower() == "true"
    whole = _WHOLE.fullmatch(text)
    return int(whole[1]) if whole else text


def read_labels(values: Sequence[Any]) -> list[Any]:
    """Parse the labels as booleans or as integers if every one of them is. Otherwise keep them as text."""
    labels = [read_label(value) if isinstance(value, str) else value for value in values]
    if all(isinstance(label, bool) for label in labels):
        return labels
    if all(isinstance(label, int) for label in labels):
        return [int(label) for label in labels]
    # An accent can be stored in two ways that look the same. Which one stays must not depend on the rows' order.
    kept = {unicodedata.normalize("NFC", text): text for text in sorted(v for v in values if isinstance(v, str))}
    return [kept[unicodedata.normalize("NFC", v)] if isinstance(v, str) else v for v in values]


def normalised(name: object) -> str:
    """Normalise a name: no invisible characters, NFKC, collapsed spaces, case-folded."""
    return " ".join(unicodedata.normalize("NFKC", _INVISIBLE.sub("", str(name))).casefold().split())


def matching_name(name: Hashable, names: Sequence[Hashable]) -> Any:
    """The one of `names` that differs from `name` only in letter case or spaces, else `name`."""
    return name if name in names else matching_names([name], names)[0]


def matching_names(given: Sequence[Any], names: Sequence[Any]) -> list[Any]:
    """Apply `matching_name` to each given name, unless its match is itself among those given."""
    alike: dict[str, set[Any]] = {}
    for name in names:
        alike.setdefault(normalised(name), set()).add(name)
    taken, found = set(given), (alike.get(normalised(one), set()) for one in given)
    return [min(same) if len(same) == 1 and not same & taken else one for one, same in zip(given, found, strict=True)]
