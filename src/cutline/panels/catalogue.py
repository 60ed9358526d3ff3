"""The views that add data, charts or a rule to a page, by name. `src/frontend/panels/Layout.tsx` places them."""

from typing import Any

from cutline.charts import by_threshold, histogram, overlays
from cutline.page import goal
from cutline.page.lists import lists
from cutline.page.options import Options
from cutline.page.rows import rows
from cutline.page.slider.data import slider
from cutline.panels import calibration, parts, residuals, tradeoffs
from cutline.panels.curves import CURVES
from cutline.panels.panel import Chart, View
from cutline.tasks.playground import ROWS


def _knobs(task: Any, options: Options) -> dict[str, Any]:
    return {"playground": {"separation": task.separation, "prevalence": task.prevalence, "rows": ROWS}}


def _tree(task: Any, options: Options) -> dict[str, Any]:
    tree = task.rows.tree
    return {"tree": {"paths": [[str(node) for node in path] for path in tree.paths], "separator": tree.separator}}


WIDE = (720, 150)
HALVES = "Scores. Above the line: {0}. Below it: {1}."
SCORES = {"scores": Chart(histogram.scores, HALVES + " {2}", WIDE)}
THRESHOLDS = View(charts={"thresholds": Chart(by_threshold.thresholds, "Metrics by threshold")})

VIEWS = {
    "scores": View(
        slider, SCORES, rule="A row is positive when its score is at or above the threshold. All counts are exact."
    ),
    "pooled": View(
        slider, SCORES, rule="A label is given when its score is at or above the threshold. All counts are exact."
    ),
    "zone": View(
        slider,
        {"zone": Chart(histogram.zone, HALVES + " Grey is the review zone. {2}", WIDE)},
        rule="A row in the review zone gets no answer, and counts as a miss of its own class. All counts are exact.",
    ),
    "confidence": View(
        slider,
        {"confidence": Chart(histogram.confidence, size=WIDE)},
        rule="A row is answered when its confidence is at or above the threshold; otherwise it counts as a miss.",
    ),
    "tolerance": View(
        slider,
        {"tolerance": Chart(histogram.tolerance, size=WIDE)},
        rule="A prediction is within the tolerance when its absolute error is no larger. The baseline is the mean.",
    ),
    "playground": View(_knobs),
    "thresholds": THRESHOLDS,
    "micro": THRESHOLDS,
    "answers": View(charts={"answers": Chart(by_threshold.answers, "Answers by confidence")}),
    **{name: View(None, {name: Chart(one.draw, one.title)}, one.rule) for name, one in CURVES.items()},
    "heatmap": View(
        residuals.residuals, {"heatmap": Chart(residuals.heatmap, "Actual against predicted, with the tolerance")}
    ),
    "residuals": View(charts={"residuals": Chart(residuals.errors, "Errors")}),
    "classes": View(
        rule="Averages run over the classes that occur, and an undefined precision, recall or F1 counts as 0. "
        "An undefined AUC is left out."
    ),
    "hierarchy": View(
        _tree, rule="A folded branch is one class. Hierarchical metrics count the nodes that two paths share."
    ),
    "rows": View(rows),
    "lists": View(lists),
    "costs": View(goal.costs, {"cost": Chart(tradeoffs.cost, "Cost by threshold")}),
    "groups": View(parts.groups),
    "folds": View(parts.folds),
    "gain": View(charts={"gain": Chart(tradeoffs.gain), "lift": Chart(tradeoffs.lift)}),
    "calibration": View(calibration.calibration, {"calibration": Chart(calibration.reliability)}),
    "prevalence": View(goal.constants),
    "rocs": View(charts={"roc_overlay": Chart(overlays.rocs, "ROC")}),
    "prs": View(charts={"pr_overlay": Chart(overlays.prs, "Precision–recall")}),
    "tradeoff": View(charts={"tradeoff": Chart(overlays.tradeoff)}),
}
# The views whose data the captioned charts read.
CHARTED = tuple(name for name, view in VIEWS.items() if view.data in (slider, residuals.residuals))


def view(name: str) -> View:
    """A view that is not listed works from the counts alone."""
    return VIEWS.get(name, View())
