"""Format numbers, lists and tables as text.

`src/frontend/model/formatting.ts` formats numbers for the page, and both are tested against `tests/formatting.json`.
A tie rounds away from zero, so 13/16 is 81.3%. Python's own formats would round it to the even digit.
"""

import math
import unicodedata
from collections.abc import Callable, Sequence
from decimal import MAX_PREC, ROUND_HALF_UP, Context, Decimal

# A float holds this many decimal digits reliably. With more, 100 * (23 / 80) is 28.749999999999996 instead of a tie.
RELIABLE_DIGITS = 15
# A goal allows a relative error of 1e-12, so rounding a limit to this many digits does not change any verdict.
LIMIT_DIGITS = 13


def fixed(value: float, decimals: int) -> str:
    """Format with this many decimals and with thousands separators. Negative zero is written as zero."""
    if not math.isfinite(value):
        return _not_finite(value)
    rounded = Context(MAX_PREC, ROUND_HALF_UP).quantize(_decimal(value), Decimal(f"1e-{decimals}"))
    return f"{rounded:z,f}"


def significant(value: float, digits: int) -> str:
    """Format with at most this many significant digits.

    As in JavaScript, an exponent is used only below 1e-6 and from 1e21.
    """
    if not math.isfinite(value):
        return _not_finite(value)
    rounded = Context(digits, ROUND_HALF_UP).normalize(_decimal(value))
    return f"{rounded:z,f}" if -6 <= rounded.adjusted() < 21 else f"{rounded:e}"


def count_text(count: float) -> str:
    """Format a count. A fractional sum of weights keeps two decimals, or three significant digits if it is below 1."""
    if count == round(count):
        return fixed(count, 0)
    return fixed(count, 2) if abs(count) >= 1 else significant(count, 3)


def percent(share: float, decimals: int = 1) -> str:
    """Format as a percentage, adding decimals where rounding would give 0% or 100%: 99.96% is not "100.0%"."""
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
    """Format a value with just enough extra digits to show whether it is above, below or equal to each limit.

    `write(n)` formats the value with n more digits than usual.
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
    """Return -1 below the limit, 1 above it, and 0 if the two are equal within a goal's tolerance."""
    if abs(value - limit) <= 1e-12 * abs(limit):
        return 0
    return 1 if value > limit else -1


def parse(text: str) -> float:
    """Read back a number that this module has formatted."""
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
    """Lay out a text table, with the first column aligned left and the others aligned right."""
    widths = [max(map(_width, column)) for column in zip(*lines, strict=True)]

    def pad(text: str, column: int) -> str:
        padding = " " * (widths[column] - _width(text))
        return padding + text if column else text + padding

    return "\n".join("  ".join(pad(text, column) for column, text in enumerate(line)) for line in lines)


def _width(text: str) -> int:
    """The width on a terminal, where 猫 takes two columns and a combining accent takes none."""
    return sum(2 if unicodedata.east_asian_width(c) in "WF" else not unicodedata.combining(c) for c in text)


def join_words(words: Sequence[str], most: int = 6) -> str:
    """Join words as "a, b and c". A list of more than `most` ends in "and 5 more"."""
    if len(words) > most:
        words = [*words[: most - 1], f"{len(words) - most + 1:,} more"]
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))
