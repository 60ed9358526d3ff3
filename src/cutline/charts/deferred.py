"""`alt` stands for Altair, and imports it on first use.

Importing Altair takes seconds where JupyterLab is installed. A page does not need it, since the build stores its specs.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

__all__ = ["alt"]


class _Deferred:
    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):  # Tools such as doctest probe every global for special attributes.
            raise AttributeError(name)
        return getattr(import_module("altair"), name)


if TYPE_CHECKING:
    import altair as alt
else:
    alt = _Deferred()
