"""A line on standard error that says what a slow call is doing, and for how long. A quick call prints nothing."""

import sys
import threading
import time
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import wraps
from typing import ParamSpec, TypeVar

P = ParamSpec("P")
T = TypeVar("T")

PATIENCE = 2.0  # Seconds.
TICK, LOG_TICK = 0.5, 15.0

_doing: ContextVar[list[str]] = ContextVar("doing")  # The outermost call, and then the steps that it is in.


def shows_progress(call: Callable[P, T]) -> Callable[P, T]:
    @wraps(call)
    def watched(*args: P.args, **kwargs: P.kwargs) -> T:
        if _doing.get(None):
            return call(*args, **kwargs)
        doing, done = [call.__name__.strip("_")], threading.Event()
        # A sort cannot report how far it is, so another thread keeps the time.
        watch, token = threading.Thread(target=_show, args=(doing, done), daemon=True), _doing.set(doing)
        try:
            watch.start()
            return call(*args, **kwargs)
        finally:
            _doing.reset(token)
            done.set()
            watch.join()

    return watched


@contextmanager
def step(words: str) -> Iterator[None]:
    doing = _doing.get([])
    depth = len(doing)
    doing.append(words)
    try:
        yield
    finally:
        del doing[depth:]


def steps(items: Collection[T], noun: str) -> Iterator[T]:
    """The items, while the line says "class 3 of 100"."""
    for number, item in enumerate(items, 1):
        with step(f"{noun} {number:,} of {len(items):,}"):
            yield item


def _show(doing: list[str], done: threading.Event) -> None:
    rewrites = sys.stderr.isatty() or "ipykernel" in sys.modules  # A log keeps every line, so it gets few.
    start, width = time.monotonic(), 0
    while not done.wait((TICK if rewrites else LOG_TICK) if width else PATIENCE):
        line = f"cutline: {', '.join(doing)} ({time.monotonic() - start:.0f} s)"
        width = max(width, len(line))
        print(f"\r{line:{width}}" if rewrites else f"{line}\n", end="", file=sys.stderr, flush=True)
    if width and rewrites:
        print(f"\r{'':{width}}\r", end="", file=sys.stderr, flush=True)
