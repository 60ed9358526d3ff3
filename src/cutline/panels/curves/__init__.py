"""The curves of a binary task. Each file here is one view, named after the file, and nothing else lists it."""

from importlib import import_module
from pkgutil import iter_modules

from cutline.panels.panel import Curve

CURVES: dict[str, Curve] = {one.name: import_module(f"{__name__}.{one.name}").VIEW for one in iter_modules(__path__)}
