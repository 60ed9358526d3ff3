"""A widget that is freed once the cells that created and displayed it have been run again.

ipywidgets keeps every widget, in the kernel and in the browser, until it is closed.
"""

from typing import Any
from uuid import uuid4
from weakref import WeakSet

import anywidget
import traitlets
from IPython.core.interactiveshell import InteractiveShell

_connected: WeakSet["Transient"] = WeakSet()


def jupyter_shell() -> Any:
    """The IPython shell if it runs in a Jupyter kernel, and otherwise None."""
    # `get_ipython` imports a module at each call, which fails when a widget is closed as Python shuts down.
    shell = InteractiveShell.instance() if InteractiveShell.initialized() else None
    return shell if hasattr(shell, "kernel") and hasattr(shell, "parent_header") else None


def _current_message() -> Any:
    """The message from the browser that the kernel is handling."""
    shell = jupyter_shell()
    return shell.parent_header if shell else {}


def _running_cell() -> str | None:
    """The ID of the running cell. It is None in a callback, and in a host that sends no cell IDs."""
    cell: str | None = _current_message().get("metadata", {}).get("cellId")
    return cell


def _browser_is_restoring() -> bool:
    """Whether a reloaded page is asking for every widget's state, for which ipywidgets reads each `model_id`."""
    data = _current_message().get("content", {}).get("data")
    return isinstance(data, dict) and data.get("method") == "request_states"


def _before_cell(_: Any) -> None:
    if cell := _running_cell():
        for widget in list(_connected):
            widget._release(cell)


def _after_cell(_: Any) -> None:
    for widget in list(_connected):
        widget._cell_finished()


class Transient(anywidget.AnyWidget):
    """A freed widget still works in Python, and reconnects when it is next displayed."""

    _id = traitlets.Unicode().tag(sync=True)  # The model's ID, which anywidget does not pass to the front end.
    _cells: frozenset[str | None] = frozenset()  # The cells that need the widget. None keeps it until it is closed.
    _ipython_display_ = None  # ipywidgets 7 defines this, and IPython would prefer it to `_repr_mimebundle_`.

    def __init__(self, **traits: Any) -> None:
        for widget in list(_connected):
            if getattr(widget.comm, "_closed", False):  # marimo closes a cell's comms, and does not tell ipywidgets.
                widget._disconnect()
        model_id = uuid4().hex
        super().__init__(model_id=model_id, _id=model_id, **traits)
        self._own_layout = self.layout
        self._cells = frozenset([_running_cell()])
        _connected.add(self)
        if shell := jupyter_shell():
            for event, callback in (("pre_run_cell", _before_cell), ("post_run_cell", _after_cell)):
                if callback not in shell.events.callbacks[event]:
                    shell.events.register(event, callback)

    @property
    def model_id(self) -> str:
        """A box or a link that reads this may display the widget anywhere, so the widget then stays connected."""
        self._reconnect()
        if not _browser_is_restoring():
            self._cells |= {None}
        return str(self.comm.comm_id)

    def _repr_mimebundle_(self, **kwargs: Any) -> Any:
        cells = self._cells
        bundle = super()._repr_mimebundle_(**kwargs)
        self._cells = cells | {_running_cell()}
        return bundle

    def _cell_finished(self) -> None:
        """Called after any cell has run."""

    def _release(self, cell: str) -> None:
        self._cells -= {cell}
        if not self._cells:
            self._disconnect()

    def _disconnect(self) -> None:
        _connected.discard(self)
        self.close()
        self._own_layout.close()
        self.__dict__.pop("_repr_mimebundle_", None)  # `close` hides the method.
        self._cells = frozenset()

    def _reconnect(self) -> None:
        if self.comm is None:
            # Both need new IDs, since the browser may not yet have dropped the old models.
            self._own_layout._model_id = None
            self._id = self._model_id = uuid4().hex
            self._own_layout.open()
            self.open()
            _connected.add(self)
