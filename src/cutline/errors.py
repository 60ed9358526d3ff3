"""What cutline raises and warns, and the wording that its messages share."""

import difflib
import inspect
import warnings
from collections.abc import Iterable
from pathlib import Path


class InputError(ValueError):
    """Bad input. The message names the argument, the first bad row and value, and the mend.

    >>> import cutline as cl
    >>> cl.evaluate([0, 1], [0.2, None])
    Traceback (most recent call last):
    cutline.errors.InputError: score: row 1 is missing (1 such row). Fix it, or pass missing="drop".
    """


class CutlineWarning(UserWarning):
    """Doubtful input. The page repeats the warning.

    >>> import warnings, cutline as cl
    >>> with warnings.catch_warnings(action="ignore", category=cl.CutlineWarning):
    ...     upside_down = cl.evaluate([1, 0], [0.2, 0.8])
    """


def warn(message: str) -> None:
    """Warn at the user's line, however deep in cutline we are."""
    package = str(Path(__file__).parent)
    frame, level = inspect.currentframe(), 1
    while frame and frame.f_code.co_filename.startswith(package):
        frame, level = frame.f_back, level + 1
    warnings.warn(message, CutlineWarning, stacklevel=level)


def listed(values: Iterable[object], most: int = 12) -> str:
    items = list(values)
    more = f" and {len(items) - most:,} more" if len(items) > most else ""
    return ", ".join(map(repr, items[:most])) + more


def nearest(wrong: object, choices: Iterable[object]) -> str:
    """A sentence that offers the likeliest of `choices`, or nothing when none is close."""
    by_text = {str(choice).casefold(): choice for choice in choices}
    close = difflib.get_close_matches(str(wrong).casefold(), by_text, n=1)
    return f" Did you mean {by_text[close[0]]!r}?" if close else ""


def counted(number: int, noun: str) -> str:
    ending = "" if number == 1 else "es" if noun.endswith("s") else "s"
    return f"{number:,} {noun}{ending}"
