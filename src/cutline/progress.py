"""Progress for slow calls, drawn by tqdm. A quick call shows nothing, and a slow one removes its line when it ends."""

import sys
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Sized
from contextlib import contextmanager
from contextvars import ContextVar, copy_context
from functools import wraps
from multiprocessing import parent_process
from typing import Any, NamedTuple, ParamSpec, TypeVar, cast

from tqdm import tqdm

P = ParamSpec("P")
T = TypeVar("T")

DELAY = 2.0  # Seconds before anything is shown.
TICK, LOG_TICK = 0.5, 15.0  # Seconds between updates. A log keeps every line, so it gets few.


class _Step(NamedTuple):
    description: str
    done: int = 0
    total: int | None = None


_stack: ContextVar[list[_Step]] = ContextVar("stack")  # The outermost call, then the steps that it is in.


def shows_progress(call: Callable[P, T]) -> Callable[P, T]:
    """Show the call's name, its present steps and the time, once it has run for `DELAY` seconds."""

    @wraps(call)
    def wrapper(*args: P.args, **kwargs: P.kwargs) -> T:
        if _stack.get(None):
            return call(*args, **kwargs)
        stack, finished = [_Step(call.__name__.strip("_"))], threading.Event()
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
    stack.append(_Step(description, done, total))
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


class _TerminalBar(tqdm):  # type: ignore[misc]
    monitor_interval = 0  # tqdm's monitor thread would outlive the call.

    def __init__(self, stack: list[_Step], start: float, **options: Any) -> None:
        self.stack, self.start = stack, start
        super().__init__(leave=False, disable=False, **options)

    @property
    def format_dict(self) -> dict[str, Any]:
        stack = list(self.stack)
        counted = next((one for one in stack if one.total), stack[0])
        return dict(
            super().format_dict,
            prefix=f"cutline: {', '.join(one.description for one in stack)}",
            n=counted.done,
            total=counted.total,
            elapsed=time.monotonic() - self.start,
            bar_format="{desc} ({elapsed_s:.0f} s)" + (" |{bar:20}|" if counted.total else ""),
        )


class _LogBar(_TerminalBar):
    def display(self, msg: str | None = None, pos: int | None = None) -> None:
        if msg is None:  # tqdm clears a bar by displaying "".
            print(self, file=sys.stderr, flush=True)


class _NotebookBar(_TerminalBar):
    """Text that is updated in place and then emptied. A stream would stay in the notebook, as a red box."""

    handle: Any = None

    def display(self, msg: str | None = None, pos: int | None = None) -> None:
        from IPython.display import display

        bundle = {"text/plain": str(self)} if msg is None else {}
        if self.handle:
            self.handle.update(bundle, raw=True)
        elif bundle:
            self.handle = display(bundle, raw=True, display_id=True)


def _start_refreshing(stack: list[_Step], finished: threading.Event) -> threading.Thread | None:
    """tqdm redraws only when it is called, and a sort or a query cannot call it, so a thread does."""
    # The context tells ipykernel which cell the output belongs to.
    thread = threading.Thread(target=copy_context().run, args=(_refresh, stack, finished), daemon=True)
    try:
        thread.start()
    except RuntimeError:  # A `ulimit` allows no more threads. The call can still run, without showing progress.
        return None
    return thread


def _refresh(stack: list[_Step], finished: threading.Event) -> None:
    start = time.monotonic()
    if finished.wait(DELAY):
        return
    bar: _TerminalBar
    if not _in_notebook():
        bar = _TerminalBar(stack, start) if sys.stderr.isatty() else _LogBar(stack, start)
    elif _in_output_widget():  # It ignores updates to a display, but a line on standard output can be overwritten.
        bar = _TerminalBar(stack, start, file=sys.stdout, position=0)
    else:
        bar = _NotebookBar(stack, start)
    with bar:
        while not finished.wait(LOG_TICK if isinstance(bar, _LogBar) else TICK):
            bar.refresh()


def _in_notebook() -> bool:
    """Whether this is a Jupyter kernel, and not a worker that was forked from one."""
    ipython = sys.modules.get("IPython")
    return ipython is not None and hasattr(ipython.get_ipython(), "kernel") and parent_process() is None


def _in_output_widget() -> bool:
    """Whether an ipywidgets `Output` is capturing, as it does under `interact`."""
    module = sys.modules.get("ipywidgets.widgets.widget")
    if module is None:
        return False
    widgets = module._instances if hasattr(module, "_instances") else module.Widget.widgets  # ipywidgets 8, or 7.  # noqa: SLF001
    return any(getattr(widget, "msg_id", "") for widget in list(widgets.values()))
