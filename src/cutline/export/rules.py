"""The rules that a report's footer states, since tools disagree on them."""

from cutline.tasks.comparison import Comparison
from cutline.views.page import Subject

ALWAYS = [
    "0/0 is shown as undefined, never as 0.",
    "A baseline is what the best constant answer scores.",
    "Intervals take the rows as independent; pointing at one names its method.",
]
BY_VIEW = {
    "scores": "A row is positive when its score is at or above the threshold. All counts are exact.",
    "zone": "A row in the review zone gets no answer, and counts as a miss of its own class. All counts are exact.",
    "confidence": "A row is answered when its confidence is at or above the threshold; otherwise it counts as a miss.",
    "hierarchy": "A folded branch is one class. Hierarchical metrics count the nodes that two paths share.",
    "pooled": "A label is given when its score is at or above the threshold. All counts are exact.",
    "tolerance": "A prediction is within the tolerance when its absolute error is no larger. The baseline is the mean.",
    "roc": "ROC AUC is the trapezoid area, so a tied pair counts half. Average precision is the step sum.",
    "classes": "Averages run over the classes that occur, and an undefined member counts as 0.",
}


def rules(subject: Subject) -> list[str]:
    if isinstance(subject, Comparison):
        own = "A model with no threshold of its own stands at its best within the goal."
        return list(dict.fromkeys([own, *(rule for ev in subject.models.values() for rule in rules(ev))]))
    weighted = ["Counts are sums of weights."] if subject._rows.has_weights else []
    return [*(BY_VIEW[view] for view in subject._views if view in BY_VIEW), *weighted, *ALWAYS]
