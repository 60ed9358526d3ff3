"""The `cutline` command: it reports bad input in one line on standard error, and exits with 2 on any failure."""

import gc
import io
import sys
import traceback
import warnings
from collections.abc import Sequence

import click
import pandas as pd

from cutline.cli.commands import cutline
from cutline.cli.messages import in_flags
from cutline.errors import CutlineWarning, InputError, message_of


def run() -> int:
    """The program's entry point. Most of its objects live to the end, so it seldom collects garbage."""
    gc.set_threshold(100_000)
    status = main()
    gc.freeze()  # Python would otherwise go through them all again as it exits.
    return status


def main(arguments: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):  # A pipe on Windows cannot encode "≥" or many letters.
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        with (
            warnings.catch_warnings(record=True, action="always", category=CutlineWarning) as caught,
            # Arrow reserves a gigabyte for its first string, which counts against a `ulimit`.
            pd.option_context("mode.string_storage", "python"),
        ):
            status = cutline.main(arguments, "cutline", standalone_mode=False)
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
        return 2
    except click.UsageError as error:
        _print_message(
            "error", f"{error.format_message()} See {error.ctx.command_path if error.ctx else 'cutline'} --help."
        )
        return 2
    except InputError as error:
        _print_message("error", in_flags(message_of(error)))
        return 2
    except click.Abort:
        return 130
    except SystemExit as stop:  # Click exits with 1 on a closed pipe, but here 1 means a missed goal.
        return 2 if stop.code else 0
    except Exception:
        traceback.print_exc()
        return 2
    for message in dict.fromkeys(_text_of(warning.message) for warning in caught or []):
        _print_message("warning", in_flags(message))
    return int(status or 0)


def _text_of(warning: Warning | str) -> str:
    return message_of(warning) if isinstance(warning, Warning) else warning


def _print_message(kind: str, message: str) -> None:
    print(f"{kind}:", *message.splitlines(), file=sys.stderr)
