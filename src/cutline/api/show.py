"""`show`: the live page as ordinary HTML output."""

from dataclasses import dataclass, replace
from typing import Any

from cutline.api.subjects import page_state
from cutline.decision.goals import Goal
from cutline.export.embed import embed
from cutline.images.gallery import warn_of_failures
from cutline.page.assets import asset
from cutline.page.rows.pictures import OUTPUT_BUDGET
from cutline.progress import shows_progress
from cutline.render.builder import MIME_TYPE, page, to_json
from cutline.render.static_html import static_html
from cutline.tasks.task import ThresholdArgument


@dataclass(frozen=True, repr=False)
class Output:
    """What `show` returns."""

    _page: str
    _plain: str
    _text: str

    def __repr__(self) -> str:
        return self._text

    def _repr_html_(self) -> str:
        script = f'<script type="text/plain" class="cutline-bundle">{asset("cutline.js")}</script>'
        host = embed(self._page, self._plain)
        loader = f'<script type="module">{asset("outputLoader.js")}</script>'
        return f"<style>{asset('cutline.css')}</style>{host}{script}{loader}"

    def _repr_mimebundle_(self, **kwargs: Any) -> dict[str, str]:
        return {MIME_TYPE: self._page, "text/html": self._repr_html_(), "text/plain": self._text}


@shows_progress
def show(
    subject: Any,
    *,
    threshold: ThresholdArgument = None,
    goal: Goal | None = None,
    columns: Any = None,
    metrics: Any = None,
    rows: int = 100,
    images: Any = None,
    slices: Any = None,
    slice_metric: str | None = None,
    period: str | None = None,
) -> Output:
    """The explorer's page as ordinary HTML output, which stays live in a notebook that is reopened with no kernel.

    It takes the options of `report`, but holds at most 2 MB of thumbnails. Nothing comes back to Python.

    >>> import cutline as cl
    >>> output = cl.show(cl.examples.news())
    """
    shown = page_state(
        subject,
        threshold=threshold,
        goal=goal,
        columns=columns,
        metrics=metrics,
        rows=rows,
        images=images,
        slices=slices,
        slice_metric=slice_metric,
        period=period,
    )
    content = page(shown.evaluation, replace(shown.options, picture_budget=OUTPUT_BUDGET), shown.selection)
    warn_of_failures([shown.options.gallery])
    return Output(to_json(content), static_html(shown.evaluation, shown.options), repr(shown.evaluation))
