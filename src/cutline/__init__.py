"""Judge a classifier and choose its threshold."""

from importlib import import_module
from typing import TYPE_CHECKING

from cutline import examples
from cutline.api.evaluate import evaluate, from_counts
from cutline.api.evaluation import Evaluation
from cutline.counts.confusion_matrix import ConfusionMatrix
from cutline.decision.goals import Goal
from cutline.decision.operating_point import GoalNotMet, OperatingPoint
from cutline.decision.verdicts import Verdict
from cutline.errors import CutlineWarning, InputError
from cutline.inputs.columns.labels import NO_ANSWER
from cutline.metrics.calibration import Calibration
from cutline.version import __version__

# These are imported on first use. Most of them load Altair, nbconvert or the widget stack.
_LAZY = {
    "chart": "api.chart",
    "compare": "api.comparison",
    "Comparison": "api.comparison",
    "Decision": "api.decision",
    "Explorer": "api.explore",
    "explore": "api.explore",
    "from_cv": "api.estimators",
    "from_estimator": "api.estimators",
    "load_decision": "api.decision",
    "playground": "api.playground",
    "report": "api.report",
    "show": "api.show",
}

if TYPE_CHECKING:
    from cutline.api.chart import chart
    from cutline.api.comparison import Comparison, compare
    from cutline.api.decision import Decision, load_decision
    from cutline.api.estimators import from_cv, from_estimator
    from cutline.api.explore import Explorer, explore
    from cutline.api.playground import playground
    from cutline.api.report import report
    from cutline.api.show import show
else:

    def __getattr__(name: str) -> object:
        if name not in _LAZY:
            raise AttributeError(f"module 'cutline' has no attribute {name!r}")
        return getattr(import_module(f"cutline.{_LAZY[name]}"), name)

    def __dir__() -> list[str]:
        return __all__


__all__ = [
    "NO_ANSWER",
    "Calibration",
    "Comparison",
    "ConfusionMatrix",
    "CutlineWarning",
    "Decision",
    "Evaluation",
    "Explorer",
    "Goal",
    "GoalNotMet",
    "InputError",
    "OperatingPoint",
    "Verdict",
    "__version__",
    "chart",
    "compare",
    "evaluate",
    "examples",
    "explore",
    "from_counts",
    "from_cv",
    "from_estimator",
    "load_decision",
    "playground",
    "report",
    "show",
]
