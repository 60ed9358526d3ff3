"""Explorers inside other widgets, which only a notebook's saved widget state holds."""

from collections.abc import Iterator
from typing import Any

VIEW, STATE = "application/vnd.jupyter.widget-view+json", "application/vnd.jupyter.widget-state+json"


def saved_models(nb: Any) -> dict[str, Any]:
    return dict(nb.metadata.get("widgets", {}).get(STATE, {}).get("state", {}))


def contents(model_id: str, models: dict[str, Any]) -> Iterator[str | None]:
    """In order, the page of each explorer in a widget, and None for each widget of another kind."""
    state = models.get(model_id.removeprefix("IPY_MODEL_"), {}).get("state", {})
    if "children" in state:
        for child in state["children"]:
            yield from contents(child, models)
    else:
        yield state.get("_page") if "_bundle" in state else None
