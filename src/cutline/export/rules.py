"""The rules that a report's footer states, since tools disagree on them."""

from cutline.tasks.evaluation import Evaluation

ALWAYS = [
    "0/0 is shown as undefined, never as 0.",
    "A baseline is what the best constant answer scores.",
]
BY_VIEW = {
    "scores": "A row is positive when its score is at or above the threshold. All counts are exact.",
    "roc": "ROC AUC is the trapezoid area, so a tied pair counts half. Average precision is the step sum.",
    "classes": "Averages run over the classes that occur, and an undefined member counts as 0.",
}


def rules(ev: Evaluation) -> list[str]:
    weighted = ["Counts are sums of weights."] if ev._rows.weight is not None and ev._rows.source else []
    return [*(BY_VIEW[view] for view in ev._views if view in BY_VIEW), *weighted, *ALWAYS]
