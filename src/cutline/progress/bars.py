"""The line of progress in a terminal, a log or a notebook, drawn by tqdm."""

import sys
import time
from collections.abc import Sequence
from multiprocessing import parent_process
from typing import Any

from tqdm import tqdm

from cutline.progress.stack import Step


class TerminalBar(tqdm):  # type: ignore[misc]
    monitor_interval = 0  # tqdm's monitor thread would outlive the call.

    def __init__(self, stack: Sequence[Step], start: float, **options: Any) -> None:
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


class LogBar(TerminalBar):
    def display(self, msg: str | None = None, pos: int | None = None) -> None:
        if msg is None:  # tqdm clears a bar by displaying "".
            print(self, file=sys.stderr, flush=True)


class NotebookBar(TerminalBar):
    """Text that is updated in place and then emptied. A stream would stay in the notebook, as a red box."""

    handle: Any = None

    def display(self, msg: str | None = None, pos: int | None = None) -> None:
        from IPython.display import display

        bundle = {"text/plain": str(self)} if msg is None else {}
        if self.handle:
            self.handle.update(bundle, raw=True)
        elif bundle:
            self.handle = display(bundle, raw=True, display_id=True)


def open_bar(stack: Sequence[Step], start: float) -> TerminalBar:
    """The bar that suits the place where the output goes."""
    if not _in_notebook():
        return TerminalBar(stack, start) if sys.stderr.isatty() else LogBar(stack, start)
    if _in_output_widget():  # It ignores updates to a display, but a line on standard output can be overwritten.
        return TerminalBar(stack, start, file=sys.stdout, position=0)
    return NotebookBar(stack, start)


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
