"""The groups and the folds: their names, and the figures that no threshold changes."""

from typing import Any

from cutline.page.goal import describe_metrics
from cutline.page.options import Options
from cutline.page.privacy import withheld
from cutline.tasks.evaluation import Evaluation


def groups(ev: Evaluation, options: Options) -> dict[str, Any]:
    return {"groups": _listed(ev, "group", options)}


def folds(ev: Evaluation, options: Options) -> dict[str, Any]:
    return {"folds": _listed(ev, "fold", options)}


def _listed(ev: Evaluation, kind: str, options: Options) -> list[dict[str, Any]]:
    hidden = withheld(ev, kind, options)
    return [
        {
            "name": str(name),
            "rows": part.rows.size,
            "known": {metric: one for metric, one in describe_metrics(part, []).items() if metric not in hidden},
        }
        for name, part in ev.parts(kind).items()
    ]
