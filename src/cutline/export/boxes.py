"""Unpacks container widgets, whose contents are only in a notebook's saved widget state."""

from collections.abc import Iterator
from html import escape
from typing import Any

from nbformat import from_dict

from cutline.export.altair import fix_mime_types
from cutline.render.builder import MIME_TYPE

VIEW, STATE = "application/vnd.jupyter.widget-view+json", "application/vnd.jupyter.widget-state+json"


def saved_models(nb: Any) -> dict[str, Any]:
    saved = nb.metadata.get("widgets", {}).get(STATE, {})
    return dict(saved.get("state", saved))  # Colab saves the models without the "state" level.


def unpack(outputs: list[Any], models: dict[str, Any], parents: tuple[str, ...] = ()) -> Iterator[Any]:
    """The outputs in order, with each box, tab or `Output` widget replaced by its contents."""
    for output in outputs:
        data = output.get("data", {})
        model_id = data.get(VIEW, {}).get("model_id")
        if MIME_TYPE in data or model_id not in models:
            yield output
        elif model_id not in parents:  # A widget can be displayed inside itself.
            contents = _contents(models[model_id])
            yield from [output] if contents is None else unpack(contents, models, (*parents, model_id))


def _contents(model: dict[str, Any]) -> list[Any] | None:
    """The outputs that stand for a widget, or None if it cannot be shown without a kernel."""
    state = model.get("state", {})
    if "_bundle" in state and "_page" in state:
        return [_display({MIME_TYPE: state["_page"]})]
    if model.get("model_name") == "OutputModel":
        outputs = [from_dict({"metadata": {}} | output) for output in state.get("outputs", [])]
        for output in outputs:
            fix_mime_types(output.get("data", {}))
        return outputs
    if "children" not in state:
        return None
    titles = state.get("_titles") or {str(index): title for index, title in enumerate(state.get("titles", []))}
    outputs = []
    for index, child in enumerate(state["children"]):
        if title := titles.get(str(index)):  # Of a tab or an accordion. `_titles` is ipywidgets 7's name.
            outputs.append(_display({"text/html": f"<b>{escape(title)}</b>"}))
        outputs.append(_display({VIEW: {"model_id": child.removeprefix("IPY_MODEL_")}}))
    return outputs


def _display(data: dict[str, Any]) -> Any:
    return from_dict({"output_type": "display_data", "data": data, "metadata": {}})
