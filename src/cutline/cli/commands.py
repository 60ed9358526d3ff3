"""The commands, and what each prints."""

import json
import math
from pathlib import Path
from typing import Any

import click

from cutline.cli.options import evaluation_of, evaluation_options
from cutline.errors import InputError, warn
from cutline.tasks.evaluation import Evaluation
from cutline.tasks.results import aligned
from cutline.version import __version__


@click.group(context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(__version__, message="%(prog)s %(version)s")
def cutline() -> None:
    """Judge a classifier from a file of its predictions.

    \b
    Examples:
      cutline metrics scores.csv --actual label --score p --positive fraud
      cutline report scores.csv --actual label --score p --positive fraud -o report.html
    """


@cutline.command()
@evaluation_options
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object by metric name. Undefined is null.")
def metrics(as_json: bool, **options: Any) -> None:
    """Print the confusion matrix and every metric.

    FILE is CSV, TSV, Parquet, JSON Lines or xlsx, gzipped or not. A dash reads CSV from standard input.

    \b
    Examples:
      cutline metrics scores.csv --actual label --score p --positive fraud --threshold 0.3
      cutline metrics pets.parquet --actual pet --score cat --score dog --score fox=p_fox
      cutline metrics pets.csv --actual pet --predicted guess --json
    """
    evaluation = evaluation_of(**options)
    if options["threshold"] is None and evaluation.threshold not in (None, 0.5):
        warn(
            f"Some scores lie outside [0, 1], so the threshold is {evaluation.threshold!r}, that of peak F1. "
            "Chosen on these rows, it flatters them. Pass --threshold, or --logits."
        )
    click.echo(_as_json(evaluation) if as_json else _as_text(evaluation))


@cutline.command()
@evaluation_options
@click.option("-o", "--output", default="report.html", metavar="PATH", help="The file to write. Default: report.html.")
@click.option("--title", help="The heading. Default: the model's name.")
@click.option("--notes", metavar="MARKDOWN", help="Shown under the heading.")
@click.option("--column", "columns", multiple=True, metavar="COLUMN", help="Repeat to show beside each listed row.")
@click.option("--metric", "headline", multiple=True, metavar="NAME", help="Repeat to choose the headline metrics.")
@click.option("--rows", type=int, default=100, help="The most rows listed for a cell; 0 lists none. Default: 100.")
def report(
    output: str,
    title: str | None,
    notes: str | None,
    columns: tuple[str, ...],
    headline: tuple[str, ...],
    rows: int,
    **options: Any,
) -> None:
    """Write the live explorer to one offline HTML file, and print its path.

    FILE is CSV, TSV, Parquet, JSON Lines or xlsx, gzipped or not. A dash reads CSV from standard input.

    \b
    Examples:
      cutline report scores.csv --actual label --score p --positive fraud -o fraud.html
      cutline report pets.csv --actual pet --predicted guess --column photo --title "Pets, week 12"
    """
    from cutline.export.files import report as write  # Slow to load, and `metrics` has no use for it.

    evaluation = evaluation_of(**options)
    source, target = Path(options["file"]).expanduser(), Path(output).expanduser()
    shown: dict[str, Any] = {"columns": list(columns) or None, "metrics": list(headline) or None}
    try:
        if source.exists() and target.exists() and target.samefile(source):
            raise InputError(f"path: {output!r} is the input file. Name another, such as report.html.")
        click.echo(write(evaluation, target, title=title, notes=notes, rows=rows, **shown))
    except OSError as error:
        raise InputError(f"path: cannot write {output!r} ({error.strerror}). Name another file.") from None


def _as_json(evaluation: Evaluation) -> str:
    values = {name: value if math.isfinite(value) else None for name, value in evaluation.metrics().items()}
    return json.dumps(values, indent=2, allow_nan=False)


def _as_text(evaluation: Evaluation) -> str:
    values = evaluation.metrics().items()
    lines = [[str(name), "undefined" if math.isnan(value) else f"{value:.4f}"] for name, value in values]
    threshold = None if evaluation.threshold is None else f"threshold {evaluation.threshold!r}"
    heading = "\n".join(filter(None, [evaluation.name, ", ".join(evaluation._facts()), threshold]))
    matrix = [str(evaluation.matrix())] if len(evaluation.labels) <= 50 else []
    return "\n\n".join([heading, *matrix, aligned(lines)])
