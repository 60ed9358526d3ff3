"""Errors and warnings, and the messages that they carry.

A message reads as Python (`missing="drop"`), and keeps each option that it names as a separate part, so that the
command line can write it as a flag (`--missing drop`). Plain strings, such as the user's labels, are never parsed.
"""

import difflib
import inspect
import warnings
from collections.abc import Iterable
from copy import copy
from dataclasses import dataclass
from numbers import Number
from pathlib import Path
from string import Formatter
from typing import Any, LiteralString, TypeAlias

CHOICE_OPTIONS = ("missing", "task", "unknown")  # Their values are our own words, quoted as in the documentation.


@dataclass(frozen=True)
class Option:
    """An option that a message names: `labels=`, `missing="drop"`, or just `labels` if it is `bare`."""

    name: str
    value: Any = None
    bare: bool = False

    def __str__(self) -> str:
        if self.value is None:
            return self.name if self.bare else f"{self.name}="
        if isinstance(self.value, list):
            return f"{self.name}=[{listed(self.value)}]"
        if isinstance(self.value, range) and self.value.start == 0:
            return f"{self.name}=range({self.value.stop})"
        return f'{self.name}="{self.value}"' if self.name in CHOICE_OPTIONS else f"{self.name}={self.value!r}"


@dataclass(frozen=True)
class ArgumentPrefix:
    """The argument that an error is about, which starts its message: `score: ` or `costs 'amount': `."""

    name: str
    key: str = ""

    def __str__(self) -> str:
        return f"{self.name} {self.key}: " if self.key else f"{self.name}: "


@dataclass(frozen=True)
class Alternatives:
    """Advice that differs between Python and the command line by more than the spelling of an option."""

    python: str
    command_line: str

    def __str__(self) -> str:
        return self.python


Part: TypeAlias = str | Option | ArgumentPrefix | Alternatives


class Message(str):
    """Text that names options. Join it to other text with `+`, because an f-string keeps only its Python wording.

    In the template, a named field is an option, and an empty field is the next positional value:

    >>> Message("Fix {}, or pass {missing}. Pass {score}, or leave {logits:name} out.", "it", missing="drop")
    'Fix it, or pass missing="drop". Pass score=, or leave logits out.'

    The template must be a literal, so that the user's text can only arrive as a value.
    """

    parts: tuple[Part, ...]

    def __new__(cls, template: LiteralString, /, *values: object, **options: object) -> "Message":
        formatter, remaining = Formatter(), iter(values)
        parts: list[Part] = []
        for text, name, spec, conversion in formatter.parse(template):
            parts.append(text)
            if name:
                parts.append(Option(name, bare=True) if spec == "name" else Option(name, options.get(name)))
            elif name is not None:
                value = formatter.convert_field(next(remaining), conversion)
                parts.append(value if isinstance(value, Part) and not spec else format(value, spec or ""))
        return joined(*parts)

    def __add__(self, other: str) -> "Message":
        return joined(self, other)

    def __radd__(self, other: str) -> "Message":
        return joined(other, self)

    def __reduce__(self) -> tuple[Any, ...]:
        return joined, self.parts


def joined(*pieces: Part) -> Message:
    """Concatenate text, messages and parts into one message."""
    parts = tuple(part for piece in pieces for part in parts_of(piece))
    message = str.__new__(Message, "".join(map(str, parts)))
    message.parts = parts
    return message


def parts_of(piece: Part) -> tuple[Part, ...]:
    return piece.parts if isinstance(piece, Message) else (piece,)


def python_or_cli(python: str, command_line: str) -> Message:
    """Text with one wording for Python and the page, and another for the command line."""
    return joined(Alternatives(python, command_line))


class InputError(ValueError):
    """Bad input. The message names the argument, the first bad row and value, and the fix.

    Attributes:
        argument: The name of the argument that is wrong, or None.
        value: The bad value, if the error is about one number or string. Otherwise None.
        fix: The sentences that say how to fix it, or None.

    >>> import cutline as cl
    >>> try:
    ...     cl.evaluate([0, 1], [0.2, float("inf")])
    ... except cl.InputError as error:
    ...     print(error)
    ...     print((error.argument, error.value, error.fix))
    score: row 1 is inf (1 such row). Fix it, or pass missing="drop".
    ('score', inf, 'Fix it, or pass missing="drop".')
    """

    argument: str | None = None
    value: Any = None
    fix: str | None = None


class CutlineWarning(UserWarning):
    """Input that is valid but probably not what was meant. The page repeats the warning.

    >>> import warnings, cutline as cl
    >>> with warnings.catch_warnings(action="ignore", category=cl.CutlineWarning):
    ...     upside_down = cl.evaluate([1, 0], [0.2, 0.8])
    """


def input_error(
    argument: str, problem: str, fix: str = "", *, value: object = None, kind: type[InputError] = InputError
) -> InputError:
    """Make the error `argument: problem fix`. A key may follow the argument's name, as in `costs 'amount'`."""
    name, _, key = argument.partition(" ")
    error = kind(joined(ArgumentPrefix(name, key), problem, " " if fix else "", fix))
    error.argument, error.fix = name, fix or None
    # Any other object may be large, or may stop the error from being pickled.
    error.value = value if isinstance(value, str | Number) else None
    return error


def message_of(error: BaseException) -> str:
    """The text of an error or a warning, with its options still separate."""
    return error.args[0] if len(error.args) == 1 and isinstance(error.args[0], Message) else str(error)


def with_context(argument: str, error: InputError) -> InputError:
    """Copy an error, and start its message with where it arose, such as `model 'svm'`."""
    name, _, key = argument.partition(" ")
    extended = copy(error)
    extended.args = (joined(ArgumentPrefix(name, key), message_of(error)),)
    extended.argument = error.argument or name
    return extended


def without_prefix(argument: str, error: InputError) -> InputError:
    """Copy an error, and leave this argument's name off the start of its message."""
    first, *others = parts_of(message_of(error))
    shortened = copy(error)
    if first == ArgumentPrefix(argument):
        shortened.args = (joined(*others),)
    return shortened


def with_hint(error: InputError, hint: str) -> InputError:
    """Copy an error, and add a likely cause to its fix."""
    extended = copy(error)
    extended.args = (joined(message_of(error), " ", hint),)
    extended.fix = joined(error.fix, " ", hint) if error.fix else hint
    return extended


def names_option(error: InputError, name: str) -> bool:
    """Whether the error's message already suggests this option."""
    return any(isinstance(part, Option) and part.name == name for part in parts_of(message_of(error)))


def warn(message: str) -> None:
    """Issue a warning that points at the user's line, however deep in cutline the call is."""
    package = str(Path(__file__).parent)
    frame, level = inspect.currentframe(), 1
    while frame and frame.f_code.co_filename.startswith(package):
        frame, level = frame.f_back, level + 1
    warnings.warn(CutlineWarning(message), stacklevel=level)


def listed(values: Iterable[object], most: int = 12) -> str:
    """List the first values as Python literals, and count the rest."""
    items = list(values)
    more = f" and {len(items) - most:,} more" if len(items) > most else ""
    return ", ".join(map(repr, items[:most])) + more


def nearest(wrong: object, choices: Iterable[object]) -> str:
    """A sentence that suggests the closest of `choices`, or an empty string if none is close."""
    by_text = {str(choice).casefold(): choice for choice in choices}
    close = difflib.get_close_matches(str(wrong).casefold(), by_text, n=1)
    return f" Did you mean {by_text[close[0]]!r}?" if close else ""


def counted(number: int, noun: str) -> str:
    """A number with its noun, such as "1 row" or "3 classes"."""
    if number == 1:
        return f"1 {noun}"
    return f"{number:,} {noun}{'es' if noun.endswith('s') else 's'}"
