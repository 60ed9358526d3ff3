"""Judge a classifier and choose its threshold."""

from importlib import import_module
from typing import TYPE_CHECKING

from cutline import examples
from cutline.errors import CutlineWarning, InputError
from cutline.inputs.labels import NO_ANSWER
from cutline.metrics.calibration import Calibration
from cutline.metrics.goals import Goal
from cutline.tasks.comparison import Comparison, compare
from cutline.tasks.entry import evaluate, from_counts
from cutline.tasks.estimators import from_cv, from_estimator
from cutline.tasks.evaluation import Evaluation
from cutline.tasks.results import ConfusionMatrix, GoalNotMet, OperatingPoint
from cutline.tasks.verdicts import Verdict
from cutline.version import __version__

# These load Altair, nbconvert or the widget stack, so they are imported on first use.
_LAZY = {
    "chart": "views.charts",
    "Explorer": "widget.explorer",
    "explore": "widget.explorer",
    "playground": "widget.sandbox",
    "report": "export.files",
    "show": "export.embed",
}

if TYPE_CHECKING:
    from cutline.export.embed import show
    from cutline.export.files import report
    from cutline.views.charts import chart
    from cutline.widget.explorer import Explorer, explore
    from cutline.widget.sandbox import playground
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
    "playground",
    "report",
    "show",
]
