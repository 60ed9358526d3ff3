"""Progress for slow calls. A quick call shows nothing, and a slow one removes its line when it ends."""

import threading
import time
from collections.abc import Callable, Iterable, Iterator, Sized
from contextlib import contextmanager
from contextvars import ContextVar, copy_context
from functools import wraps
from typing import ParamSpec, TypeVar, cast

from cutline.progress.stack import Step

P = ParamSpec("P")
T = TypeVar("T")

DELAY = 2.0  # Seconds before anything is shown.
TICK, LOG_TICK = 0.5, 15.0  # Seconds between updates. A log keeps every line, so it gets few.


_stack: ContextVar[list[Step]] = ContextVar("stack")  # The outermost call, then the steps that it is in.


def shows_progress(call: Callable[P, T]) -> Callable[P, T]:
    """Show the call's name, its present steps and the time, once it has run for `DELAY` seconds."""

    @wraps(call)
    def wrapper(*args: P.args, **kwargs: P.kwargs) -> T:
        if _stack.get(None):
            return call(*args, **kwargs)
        stack, finished = [Step(call.__name__.strip("_"))], threading.Event()
        thread = _start_refreshing(stack, finished)
        token = _stack.set(stack)
        try:
            return call(*args, **kwargs)
        finally:
            _stack.reset(token)
            finished.set()
            if thread:
                thread.join()

    return wrapper


@contextmanager
def step(description: str, done: int = 0, total: int | None = None) -> Iterator[None]:
    """Name a part of the running call. With a `total`, the line has a bar."""
    stack = _stack.get([])
    depth = len(stack)
    stack.append(Step(description, done, total))
    try:
        yield
    finally:
        del stack[depth:]


def steps(items: Iterable[T], noun: str, total: int | None = None) -> Iterator[T]:
    """Yield the items, while the line says "class 3 of 100". A generator needs `total`."""
    total, remaining = len(cast(Sized, items)) if total is None else total, iter(items)
    for done in range(total):
        with step(f"{noun} {done + 1:,} of {total:,}", done, total):
            yield next(remaining)  # Inside the step, since a generator does its work here.
    yield from remaining  # Lets a generator finish.


def _start_refreshing(stack: list[Step], finished: threading.Event) -> threading.Thread | None:
    """tqdm redraws only when it is called, and a sort or a query cannot call it, so a thread does."""
    # The context tells ipykernel which cell the output belongs to.
    thread = threading.Thread(target=copy_context().run, args=(_refresh, stack, finished), daemon=True)
    try:
        thread.start()
    except RuntimeError:  # A `ulimit` allows no more threads. The call can still run, without showing progress.
        return None
    return thread


def _refresh(stack: list[Step], finished: threading.Event) -> None:
    start = time.monotonic()
    if finished.wait(DELAY):
        return
    from cutline.progress.bars import LogBar, open_bar  # Most calls are too quick to need tqdm.

    with open_bar(stack, start) as bar:
        while not finished.wait(LOG_TICK if isinstance(bar, LogBar) else TICK):
            bar.refresh()
