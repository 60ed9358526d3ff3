"""A widget that Jupyter lets go of once the cells that made and showed it have been run again.

ipywidgets keeps every widget, in the kernel and in the browser, until it is closed.
"""

from typing import Any
from weakref import WeakSet

import anywidget
from IPython.core.getipython import get_ipython

_connected: WeakSet["Transient"] = WeakSet()


def jupyter_shell() -> Any:
    shell = get_ipython()
    return shell if hasattr(shell, "kernel") and hasattr(shell, "parent_header") else None


def _running_cell() -> str | None:
    """None in a callback, and in a host that does not name its cells."""
    shell = jupyter_shell()
    return shell.parent_header.get("metadata", {}).get("cellId") if shell else None


def _before_cell(_: Any) -> None:
    if cell := _running_cell():
        for widget in list(_connected):
            widget._leave(cell)


class Transient(anywidget.AnyWidget):
    """It goes on working in Python after that, and connects anew when it is next shown."""

    _places: frozenset[str | None] = frozenset()  # The cells that need it. None is a place that never lets go.

    def __init__(self, **traits: Any) -> None:
        for widget in list(_connected):
            if getattr(widget.comm, "_closed", False):  # marimo closes a cell's comms, and does not tell ipywidgets.
                widget._disconnect()
        super().__init__(**traits)
        self._own_layout = self.layout
        self._places = frozenset([_running_cell()])
        _connected.add(self)
        if shell := jupyter_shell():
            shell.events.register("pre_run_cell", _before_cell)  # A second call adds nothing.

    @property
    def model_id(self) -> str:
        """A box or a link that asks for this may show the widget anywhere, so then it stays connected."""
        self._reconnect()
        self._places |= {None}
        return str(self.comm.comm_id)

    def _repr_mimebundle_(self, **kwargs: Any) -> Any:
        places = self._places
        bundle = super()._repr_mimebundle_(**kwargs)
        self._places = places | {_running_cell()}
        return bundle

    def _leave(self, cell: str) -> None:
        self._places -= {cell}
        if not self._places:
            self._disconnect()

    def _disconnect(self) -> None:
        _connected.discard(self)
        self.close()
        self._own_layout.close()
        self.__dict__.pop("_repr_mimebundle_", None)  # `close` hides the method.
        self._places = frozenset()

    def _reconnect(self) -> None:
        if self.comm is None:
            for widget in (self._own_layout, self):
                widget._model_id = None  # The browser may not yet have dropped the model of that name.
                widget.open()
            _connected.add(self)
