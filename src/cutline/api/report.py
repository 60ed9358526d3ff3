"""A report: a notebook built in memory, exported to one file."""

import os
import re
from dataclasses import replace
from pathlib import Path
from typing import Any

from nbformat import v4

from cutline.api.report_subjects import page_states
from cutline.api.subjects import PageState
from cutline.atomic import write_atomically
from cutline.charts.svg import start_renderer
from cutline.comparison.comparison import ComparedModels
from cutline.decision.goals import Goal
from cutline.errors import input_error
from cutline.export.exporter import CutlineExporter
from cutline.export.rules import rules
from cutline.images.gallery import warn_of_failures
from cutline.page.provenance import footer_sentences
from cutline.page.rows.pictures import REPORT_BUDGET
from cutline.page.schema import Page
from cutline.progress import shows_progress
from cutline.render.builder import MIME_TYPE, page, to_json
from cutline.render.static_html import static_html
from cutline.tasks.task import ThresholdArgument

VERSION_SUFFIX = re.compile(r"\.v?[^a-z]+")  # The end of "report.v2" or "model-1.5", which is no file type.


@shows_progress
def report(
    subject: Any,
    path: str | os.PathLike[str],
    *,
    title: str | None = None,
    notes: str | None = None,
    threshold: ThresholdArgument = None,
    goal: Goal | None = None,
    columns: Any = None,
    metrics: Any = None,
    rows: int = 100,
    images: Any = None,
    slices: Any = None,
    slice_metric: str | None = None,
    period: str | None = None,
) -> Path:
    """Write the explorer's views, still live, to one HTML file that needs no network.

    Args:
        subject: An evaluation, a comparison, or an explorer as it stands; or a list of those and of Markdown
            strings. In a list, each option applies to the subjects that it fits.
        path: The file to write. An earlier one is replaced only once the new one is complete.
        title: The heading; by default the evaluation's name.
        notes: Markdown, shown under the heading.
        threshold: Where the slider starts.
        goal: What the model must reach, and what its mistakes cost.
        columns: The columns of `data` to show beside each listed row. No others go into the file.
        metrics: The headline metrics.
        rows: How many rows each cell lists. 0 leaves every row out.
        images: A column's name, or one image for each row: paths, PIL images, arrays, tensors or bytes. The file holds
            up to 10 MB of thumbnails, those of mistakes first. False leaves them out. It needs Pillow.
        slices: True, or the columns of `data` to search, adds the slices in which the model is clearly worse to the
            Breakdown tab. They reveal values of those columns.
        slice_metric: The metric to search slices by. The default is the first proportion of `metrics` or the goal, or
            else accuracy, exact match or MAE.
        period: "day", "week", "month", "quarter" or "year", for an evaluation with `time`. The default suits the dates.

    >>> import cutline as cl
    >>> cl.report(cl.examples.news(), getfixture("tmp_path") / "news.html", notes="Week **12**").name
    'news.html'
    """
    target = _check_path(path)
    parts = page_states(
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
    start_renderer()
    subjects = [part.evaluation for part in parts if isinstance(part, PageState)]
    galleries = [part.options.gallery for part in parts if isinstance(part, PageState) and part.options.gallery]
    untitled = "Model comparison" if all(isinstance(one, ComparedModels) for one in subjects) else "Model report"
    heading = str(title or untitled)
    cells = [v4.new_markdown_cell(str(notes))] if notes else []
    compiled = True
    for part in parts:
        if isinstance(part, str):
            cells.append(v4.new_markdown_cell(part))
            continue
        options = replace(part.options, summary=True, picture_budget=REPORT_BUDGET // max(len(galleries), 1))
        content = page(part.evaluation, options, part.selection)
        if len(subjects) == 1 and not title:
            heading = content["subject"]["title"] or heading
        cells.append(_cell(part, content, heading))
        compiled &= all("vega" in spec for spec in content["specs"].values())
    warn_of_failures(galleries)
    notebook = v4.new_notebook(cells=cells, metadata={"title": heading})
    stated = list(dict.fromkeys(rule for one in subjects for rule in rules(one)))
    footer = {"rules": stated, "provenance": footer_sentences(subjects)}
    resources = {"report": footer, "charts_are_compiled": compiled}
    exporter = CutlineExporter(exclude_input=True, optimistic_validation=True)  # Validates once, after the last step.
    html, _ = exporter.from_notebook_node(notebook, resources)
    write_atomically(target, html)
    return target


def _cell(part: PageState, content: Page, heading: str) -> Any:
    if content["subject"]["title"] == heading:
        content["subject"]["title"] = None
    title = content["subject"]["title"]
    data = {
        MIME_TYPE: to_json(content),
        "text/html": static_html(part.evaluation, part.options, titled=bool(title), charts=True),
    }
    return v4.new_code_cell(outputs=[v4.new_output("display_data", data)], metadata={"heading": title})


def _check_path(path: Any) -> Path:
    if not isinstance(path, str | os.PathLike):
        raise input_error("path", f"got a {type(path).__name__}.", 'Pass a file name, such as "report.html".')
    target = Path(path).expanduser()
    if target.is_dir():
        raise input_error(
            "path", f"{str(target)!r} is a folder.", f"Name a file, such as {str(target / 'report.html')!r}."
        )
    _check_suffix(target)
    if not target.parent.is_dir():
        raise input_error("path", f"there is no folder {str(target.parent)!r}.", "Create it first.")
    return target


def _check_suffix(target: Path) -> None:
    """Refuse a name that may belong to the user's data or model."""
    suffix = target.suffix.lower()
    if suffix in ("", ".html", ".htm"):
        return
    if not VERSION_SUFFIX.fullmatch(suffix):
        fix = f"Name it {target.with_suffix('.html').name!r}."
        raise input_error("path", f"a report is HTML, not {target.suffix}.", fix)
    if target.is_file() and not _holds_html(target):
        fix = f"Name the report {target.name + '.html'!r}."
        raise input_error("path", f"{str(target)!r} already exists, and is not a report.", fix)


def _holds_html(path: Path) -> bool:
    doctype = b"<!doctype html"
    with path.open("rb") as file:
        return file.read(len(doctype)).lower() == doctype
