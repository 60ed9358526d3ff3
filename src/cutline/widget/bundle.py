"""The front end's megabyte of script, as a hidden widget that a kernel's explorers share."""

from functools import cache

import traitlets

from cutline.page.assets import asset
from cutline.widget.lifetime import Transient, jupyter_shell


class Bundle(Transient):
    _esm = "export default {};"
    source = traitlets.Unicode(asset("cutline.js")).tag(sync=True)


_shared = cache(Bundle)


def bundle() -> Bundle:
    """Only Jupyter can share one: marimo closes a widget with the cell that made it."""
    return _shared() if jupyter_shell() else Bundle()
