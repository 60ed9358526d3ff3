"""Judge a classifier and choose its threshold."""

from cutline import examples
from cutline.errors import CutlineWarning, InputError
from cutline.tasks.entry import evaluate, from_counts
from cutline.tasks.evaluation import Evaluation
from cutline.tasks.results import ConfusionMatrix, OperatingPoint
from cutline.version import __version__

__all__ = [
    "ConfusionMatrix",
    "CutlineWarning",
    "Evaluation",
    "InputError",
    "OperatingPoint",
    "__version__",
    "evaluate",
    "examples",
    "from_counts",
]
