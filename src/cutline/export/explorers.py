"""A preprocessor that leaves one output for each explorer, with its controls as they were when the notebook was saved.

In Jupyter an explorer has two outputs: a snapshot (see `cutline.widget.snapshot`) and the widget. The state of its
controls is in the snapshot's metadata, and in the notebook's widget state if that was saved.
"""

import json
from typing import Any

from nbconvert.preprocessors.base import Preprocessor

from cutline.export.boxes import saved_models
from cutline.render.builder import MIME_TYPE, to_json


class RestoreExplorers(Preprocessor):
    def preprocess(self, nb: Any, resources: Any) -> tuple[Any, Any]:
        models = saved_models(nb)
        widgets = {model_id: model.get("state", {}) for model_id, model in models.items() if isinstance(model, dict)}
        explorers = {model_id: state for model_id, state in widgets.items() if "_bundle" in state and "_page" in state}
        for state in explorers.values():
            controls = {name: state.get(name) for name in ("threshold", "selection")}
            controls |= {name: state.get(f"_{name}") for name in ("extra", "knobs", "corrections", "place", "part")}
            state["_page"] = _with_state(state["_page"], controls)
        for parent in (*nb.cells, *widgets.values()):
            if isinstance(parent.get("outputs"), list):  # A code cell or an `Output` widget.
                parent["outputs"] = [output for output in parent["outputs"] if not _ours(output).get("has_snapshot")]
                for output in parent["outputs"]:
                    _restore(output, explorers)
        return nb, resources


def _ours(output: Any) -> Any:
    return output.get("metadata", {}).get("cutline", {})


def _restore(output: Any, explorers: dict[str, Any]) -> None:
    snapshot, data = _ours(output), output.get("data", {})
    if "state" not in snapshot or MIME_TYPE not in data:
        return
    if explorer := explorers.get(snapshot.get("model_id")):  # Inside an `Output` widget, a snapshot can be out of date.
        data[MIME_TYPE] = explorer["_page"]
    else:
        data[MIME_TYPE] = _with_state(data[MIME_TYPE], snapshot["state"])


def _with_state(page: str, state: dict[str, Any]) -> str:
    try:
        return to_json(json.loads(page) | {"state": state})
    except (ValueError, TypeError):
        return page  # It is reported as damaged when the output is rendered.
