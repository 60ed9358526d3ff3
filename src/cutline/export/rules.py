"""The conventions that a report's footer states, because tools disagree on them."""

from cutline.comparison.comparison import ComparedModels
from cutline.page.options import Options
from cutline.panels.panel import Subject
from cutline.panels.registry import panels_for

ALWAYS = [
    "0/0 is shown as undefined, never as 0.",
    "A baseline is what the best constant answer scores.",
]


def rules(subject: Subject) -> list[str]:
    if isinstance(subject, ComparedModels):
        own = "A model with no threshold of its own is shown at the best threshold that meets the goal."
        return list(dict.fromkeys([own, *(rule for task in subject.models.values() for rule in rules(task))]))
    weighted = ["Counts are sums of weights."] if subject.has_weighted_counts else []
    units = "rows" if subject.rows.cluster is None else "clusters"
    intervals = f"Intervals take the {units} as independent; pointing at one names its method."
    return [*(panel.rule for panel in panels_for(subject, Options()) if panel.rule), *weighted, *ALWAYS, intervals]
