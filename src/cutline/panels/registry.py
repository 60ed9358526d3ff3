"""Finds the panels in this package's subfolders, and selects those that a subject shows."""

from functools import cache
from importlib import import_module
from pkgutil import iter_modules
from typing import Any

from cutline import panels
from cutline.page.options import Options
from cutline.panels.panel import Panel, Privacy, Subject


@cache
def all_panels() -> dict[str, Panel[Any]]:
    """Every panel by name."""
    found: dict[str, Panel[Any]] = {}
    folders = [import_module(f"{panels.__name__}.{one.name}") for one in iter_modules(panels.__path__) if one.ispkg]
    for folder in folders:
        for module in iter_modules(folder.__path__):
            panel = import_module(f"{folder.__name__}.{module.name}").PANEL
            if panel.name != module.name or panel.name in found:
                raise TypeError(f"{folder.__name__}.{module.name}: a panel needs its module's name, and a unique one.")
            found[panel.name] = panel
    return found


def panels_for(subject: Subject, options: Options) -> list[Panel[Any]]:
    """The panels that this subject shows under these options, in order."""
    shown = [
        panel
        for panel in all_panels().values()
        if isinstance(subject, panel.subject)
        and options.includes(panel.name)
        and not (options.private and panel.at_rows_0 is Privacy.HIDDEN)
        and (panel.applies(subject) or panel.asked_for(options))
    ]
    return sorted(shown, key=lambda panel: panel.position(subject))
