"""What a page with `rows=0` leaves out of its groups and folds."""

from dataclasses import replace

from cutline.page.options import Options
from cutline.tasks.evaluation import Evaluation
from cutline.tasks.regression import Regression

FEWEST_ROWS = 10  # In a part of a regression. The figures of a few rows can be solved for their values.


def unpriced(ev: Evaluation, options: Options) -> Evaluation:
    """What the parts are counted from. Their sums of a cost column would give amounts away, so they get no costs."""
    return replace(ev, goal=replace(ev.goal, costs=None)) if options.private and ev.goal and ev.goal._columns else ev


def withheld(ev: Evaluation, kind: str, options: Options) -> list[str]:
    """The metrics that no part of this kind has. One part's alone would follow from the whole and the others."""
    kept = set(unpriced(ev, options).metric_table)
    if options.private and isinstance(ev, Regression):
        large = all(part.rows.size >= FEWEST_ROWS for part in ev.parts(kind).values())
        kept = {*ev.threshold_metrics, *(options.headline_of(ev) if large else ())}
    return [name for name in ev.metric_table if name not in kept]
