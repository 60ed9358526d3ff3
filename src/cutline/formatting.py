"""Numbers as text.

`src/frontend/model/formatting.ts` does the same for the page, and `tests/formatting.json` holds both.

A tie rounds away from zero, as on paper: 13/16 is 81.3%. Python's own formats round it to the even digit.
"""

import math
import unicodedata
from collections.abc import Callable, Sequence
from decimal import MAX_PREC, ROUND_HALF_UP, Context, Decimal

# The decimal digits that a float holds for certain. Beyond them, 100 * (23 / 80) is 28.749999999999996 and no tie.
RELIABLE_DIGITS = 15
# A goal allows a relative error of 1e-12, so a limit written with this many digits judges as the limit itself does.
LIMIT_DIGITS = 13


def fixed(value: float, decimals: int) -> str:
    """With thousands separators, and never a negative zero."""
    if not math.isfinite(value):
        return _not_finite(value)
    rounded = Context(MAX_PREC, ROUND_HALF_UP).quantize(_decimal(value), Decimal(f"1e-{decimals}"))
    return f"{rounded:z,f}"


def significant(value: float, digits: int) -> str:
    """At most this many significant digits. It has an exponent only below 1e-6 and from 1e21, as in JavaScript."""
    if not math.isfinite(value):
        return _not_finite(value)
    rounded = Context(digits, ROUND_HALF_UP).normalize(_decimal(value))
    return f"{rounded:z,f}" if -6 <= rounded.adjusted() < 21 else f"{rounded:e}"


def count_text(count: float) -> str:
    """A count in full. A sum of weights keeps two decimals, or three digits."""
    if count == round(count):
        return fixed(count, 0)
    return fixed(count, 2) if abs(count) >= 1 else significant(count, 3)


def percent(share: float, decimals: int = 1) -> str:
    """With more decimals where rounding would claim all or nothing: 99.96% is not "100.0%"."""
    if math.isnan(share):
        return "undefined"
    distance = 100 * min(abs(share), abs(1 - share))
    while 5e-10 < distance < 0.5001 * 10**-decimals:
        decimals += 1
    return f"{fixed(share * 100, decimals)}%"


def stated_percent(share: float) -> str:
    """A share that the user gave, such as a confidence or a prevalence: "95%", "0.25%"."""
    return f"{significant(share * 100, 6)}%"


def terminal_text(value: float, limits: Sequence[float] = ()) -> str:
    """A metric in a repr or on the command line: four decimals, in a form that `float` reads."""
    if math.isinf(value):
        return str(value)
    return beside(value, limits, lambda extra: fixed(value, 4 + extra)).replace(",", "")


def beside(value: float, limits: Sequence[float], write: Callable[[int], str], *, as_percent: bool = False) -> str:
    """The value with as few extra digits as keep it above, below or equal to each limit, as it truly is.

    `write` gives the value with that many digits more than usual.
    """
    if not limits or not math.isfinite(value):
        return write(0)
    scale, unit = (100, "%") if as_percent else (1, "")
    equal = [limit for limit in limits if not side(value, limit)]
    for extra in range(1 if equal else RELIABLE_DIGITS):
        text = write(extra)
        if all(side(parse(text) / scale, limit) == side(value, limit) for limit in limits):
            return text
    return significant((equal[0] if equal else value) * scale, LIMIT_DIGITS) + unit


def side(value: float, limit: float) -> int:
    """-1 below the limit, 1 above it, and 0 where a goal takes the two to be equal."""
    if abs(value - limit) <= 1e-12 * abs(limit):
        return 0
    return 1 if value > limit else -1


def parse(text: str) -> float:
    """The number that a reader sees in a text from this module."""
    return float(text.replace(",", "").replace("−", "-").removesuffix("%"))


def _decimal(value: float) -> Decimal:
    number = float(value)
    if number.is_integer():
        return Decimal(repr(number))
    return Context(RELIABLE_DIGITS, ROUND_HALF_UP).create_decimal_from_float(number)


def _not_finite(value: float) -> str:
    if math.isnan(value):
        return "undefined"
    return "∞" if value > 0 else "-∞"


def aligned(lines: list[list[str]]) -> str:
    """Columns of text: the first to the left, the others to the right."""
    widths = [max(map(_width, column)) for column in zip(*lines, strict=True)]

    def pad(text: str, column: int) -> str:
        gap = " " * (widths[column] - _width(text))
        return gap + text if column else text + gap

    return "\n".join("  ".join(pad(text, column) for column, text in enumerate(line)) for line in lines)


def _width(text: str) -> int:
    """Columns on a terminal, where 猫 takes two and a combining accent none."""
    return sum(2 if unicodedata.east_asian_width(c) in "WF" else not unicodedata.combining(c) for c in text)


def join_words(words: Sequence[str], most: int = 6) -> str:
    """Join words as "a, b and c". A list of more than `most` ends in "and 5 more"."""
    if len(words) > most:
        words = [*words[: most - 1], f"{len(words) - most + 1:,} more"]
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))
