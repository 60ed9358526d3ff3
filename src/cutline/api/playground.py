"""The playground: an explorer over made-up scores, for teaching."""

from dataclasses import replace
from typing import Any

import traitlets

from cutline.api.explore import Explorer
from cutline.api.subjects import PageState
from cutline.page.options import Options
from cutline.tasks.playground import playground_task
from cutline.thresholds.kinds import from_value


class Playground(Explorer):
    _knobs = traitlets.Any().tag(sync=True)

    @traitlets.observe("_knobs")
    def _follow_knobs(self, change: dict[str, Any]) -> None:
        """The page needs no help. This only keeps `evaluation`, and so a report, in step with it."""
        self._first = playground_task(change["new"]["separation"], change["new"]["prevalence"])
        self._now = replace(self._first, explicit_threshold=from_value(self.threshold))


def playground(separation: float = 2, prevalence: float = 0.3) -> Explorer:
    """An explorer that needs no data, with sliders for how well the classes are separated and for the prevalence.

    It runs in the browser alone, so it stays live in a report or an exported notebook.

    Args:
        separation: The distance between the two classes' normal distributions, in standard deviations, from 0 to 8.
        prevalence: The share of the 10,000 rows that is positive.

    >>> import cutline as cl
    >>> cl.playground(separation=8).evaluation.matrix().fn
    0
    """
    return Playground(PageState(playground_task(separation, prevalence), Options(stops=400)))
