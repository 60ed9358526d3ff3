"""Errors and warnings as the command line prints them, with `--positive fraud` for `positive='fraud'`."""

import shlex
from collections.abc import Iterable

from cutline.cli.commands import cutline
from cutline.errors import Alternatives, ArgumentPrefix, Option, Part, parts_of

MAX_LISTED = 12
# Each flag, by the name of the Python argument that it sets.
FLAGS = {
    parameter.name: parameter.opts[0]
    for command in cutline.commands.values()
    for parameter in command.params
    if parameter.opts[0].startswith("-")
} | {"best": "--threshold best"}


def in_flags(message: str) -> str:
    return "".join(map(_part_in_flags, parts_of(message)))


def _part_in_flags(part: Part) -> str:
    match part:
        case ArgumentPrefix("data"):  # The file is the command's one argument, and needs no name.
            return ""
        case ArgumentPrefix(name, key):
            return str(ArgumentPrefix(FLAGS.get(name, name), key))
        case Alternatives(_, command_line):
            return in_flags(command_line)
        case Option(name, value) if name in FLAGS:
            return _option_in_flags(FLAGS[name], value)
    return str(part)


def _option_in_flags(flag: str, value: object) -> str:
    if value is None or (value is True and flag in ("--logits", "--flatten")):
        return flag
    if isinstance(value, range) and len(value) > 5:
        return f"{_repeated(flag, value[:2])} and so on to {value[-1]}"
    if isinstance(value, list) and len(value) > MAX_LISTED:
        return f"{_repeated(flag, value[:MAX_LISTED])} and {len(value) - MAX_LISTED:,} more"
    return _repeated(flag, value if isinstance(value, list | range) else [value])


def _repeated(flag: str, values: Iterable[object]) -> str:
    return " ".join(f"{flag} {shlex.quote(str(value))}" for value in values)
