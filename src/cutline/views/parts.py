"""The groups and the folds: their names, and the figures that no threshold changes."""

from typing import Any

from cutline.tasks.evaluation import Evaluation
from cutline.views.goal import describe_metrics
from cutline.views.options import Options


def groups(ev: Evaluation, options: Options) -> dict[str, Any]:
    return {"groups": _listed(ev, "group")}


def folds(ev: Evaluation, options: Options) -> dict[str, Any]:
    return {"folds": _listed(ev, "fold")}


def _listed(ev: Evaluation, kind: str) -> list[dict[str, Any]]:
    return [
        {"name": str(name), "rows": part._rows.size, "known": describe_metrics(part, [])}
        for name, part in ev._parts(kind).items()
    ]
