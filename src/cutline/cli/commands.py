"""The commands `metrics`, `report`, `chart` and `check`."""

from pathlib import Path
from typing import Any

import click

from cutline.api.evaluation import Evaluation
from cutline.charts.svg import RendererError, start_renderer, to_svg
from cutline.cli import printing
from cutline.cli.breakdowns import Breakdowns
from cutline.cli.check_output import check_json, check_text
from cutline.cli.compare import compare
from cutline.cli.evaluation import evaluation_of
from cutline.cli.options import BEST, evaluation_options, limits_option, period_option, slice_options
from cutline.cli.slices import slices_of
from cutline.comparison.comparison import compare_models
from cutline.decision.goals import has_limits, without_limits
from cutline.decision.verdicts import Verdict
from cutline.decision_file.capture import record_of
from cutline.decision_file.writing import write_decision
from cutline.errors import InputError, input_error, warn, with_context
from cutline.images.argument import NEEDS_PILLOW, Images
from cutline.images.thumbnail import has_pillow
from cutline.stability.table import stability_table
from cutline.tasks.check import verdict_on
from cutline.tasks.ranking import partial_auc, top_k
from cutline.tasks.task import Task
from cutline.thresholds.kinds import as_python
from cutline.version import __version__


@click.group(context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(__version__, message="%(prog)s %(version)s")
def cutline() -> None:
    """Evaluate a model from a file of its predictions.

    \b
    Examples:
      cutline metrics scores.csv --actual label --score p --positive fraud
      cutline report scores.csv --actual label --score p --positive fraud -o report.html
      cutline check scores.csv --actual label --score p --positive fraud --at-least recall=0.8
    """


cutline.add_command(compare)


@cutline.command()
@evaluation_options
@click.option("--json", "as_json", is_flag=True, help="Print the metrics as a JSON object, with null for undefined.")
@click.option("--top-k", "k", type=int, metavar="K", help="Add top_k, the accuracy among the K highest scores.")
@click.option("--max-fpr", type=float, metavar="SHARE", help="Add partial_auc, up to this false positive rate.")
@click.option("--by", metavar="COLUMN", help="List the groups of only this one of several --group columns.")
@period_option
@click.option(
    "--save-decision", metavar="PATH", help="Write the threshold, classes, goal and metrics to this JSON file."
)
@click.option(
    "--stability",
    is_flag=True,
    help="With --threshold best, add the range of the threshold over resamples, and the metrics to expect on new rows.",
)
@slice_options
def metrics(
    stability: bool,
    slices: bool,
    slice_by: tuple[str, ...],
    slice_metric: str | None,
    save_decision: str | None,
    as_json: bool,
    by: str | None,
    period: str | None,
    k: int | None,
    max_fpr: float | None,
    **options: Any,
) -> None:
    """Print the confusion matrix and every metric.

    FILE is CSV, TSV, Parquet, JSON Lines or xlsx, gzipped or not. A dash reads CSV from standard input.

    \b
    Examples:
      cutline metrics scores.csv --actual label --score p --positive fraud --threshold 0.3
      cutline metrics scores.csv --actual label --score p --cost fp=1 --cost fn=amount --threshold best
      cutline metrics scores.csv --actual label --score p --at-least recall=0.8 --threshold best --save-decision d.json
      cutline metrics pets.parquet --actual pet --score cat --score dog --score fox=p_fox
      cutline metrics pets.csv --actual pet --predicted guess --hierarchy / --json
      cutline metrics photos.csv --actual sea --actual dog --score sea=p_sea --score dog=p_dog --threshold best
      cutline metrics houses.csv --actual price --predicted estimate --task regression --threshold 25
    """
    if stability and options["threshold"] != BEST:
        raise click.UsageError("Option '--stability' needs '--threshold best'.")
    evaluation = evaluation_of(**options)
    if evaluation.is_at_peak_f1:
        warn(
            f"Some scores lie outside [0, 1], so the threshold is {as_python(evaluation.threshold)}, that of peak F1. "
            "It was chosen on these rows, so the metrics are optimistic. Pass --threshold, or --logits."
        )
    picked = options["threshold"] == BEST or (evaluation.is_tuned and evaluation.shares_threshold)
    extra = {}
    if k is not None:
        extra["top_k"] = top_k(evaluation, k)
    if max_fpr is not None:
        extra["partial_auc"] = partial_auc(evaluation, max_fpr)
    resampled = stability_table(evaluation, None, None, 0) if stability else None
    weak = slices_of(evaluation, slice_by, slice_metric) if slices or slice_by or slice_metric else None
    breakdowns = Breakdowns(evaluation, by, period, weak)
    if save_decision is not None:
        _refuse_input_file(save_decision, options["file"], "save_decision", "decision.json")
        write_decision(record_of(evaluation), save_decision, "save_decision")
    if as_json:
        click.echo(printing.as_json(evaluation, picked, extra, breakdowns, resampled))
    else:
        click.echo(printing.as_text(evaluation, extra, breakdowns, resampled))


@cutline.command()
@evaluation_options
@click.option(
    "-o", "--output", "path", default="report.html", metavar="PATH", help="The file to write. Default: report.html."
)
@click.option("--title", help="The heading. Default: the model's name.")
@click.option("--notes", metavar="MARKDOWN", help="Text to show under the heading.")
@click.option(
    "--column", "columns", multiple=True, metavar="COLUMN", help="A column to show in listed rows. Repeatable."
)
@click.option("--metric", "metrics", multiple=True, metavar="NAME", help="A headline metric. Repeatable.")
@click.option("--rows", type=int, default=100, help="The most rows to list for a cell; 0 lists none. Default: 100.")
@click.option(
    "--images",
    metavar="COLUMN",
    help="A column of image paths. A relative path is looked for in FILE's folder, and then in the working directory.",
)
@slice_options
@period_option
def report(
    path: str,
    title: str | None,
    notes: str | None,
    columns: tuple[str, ...],
    metrics: tuple[str, ...],
    rows: int,
    images: str | None,
    slices: bool,
    slice_by: tuple[str, ...],
    slice_metric: str | None,
    period: str | None,
    **options: Any,
) -> None:
    """Write the interactive explorer to one offline HTML file, and print its path.

    FILE is CSV, TSV, Parquet, JSON Lines or xlsx, gzipped or not. A dash reads CSV from standard input.

    \b
    Examples:
      cutline report scores.csv --actual label --score p --positive fraud -o fraud.html
      cutline report pets.csv --actual pet --predicted guess --images photo --title "Pets, week 12"
    """
    if images is not None and rows and not has_pillow():
        raise InputError(NEEDS_PILLOW)
    evaluation = evaluation_of(**options)
    start_renderer()  # It is ready by the time that nbconvert has been imported.
    from cutline.api.report import report as write

    source, target = Path(options["file"]).expanduser(), Path(path).expanduser()
    shown: dict[str, Any] = {"columns": list(columns) or None, "metrics": list(metrics) or None}
    shown["slices"] = list(slice_by) or slices or slice_metric is not None
    shown |= {"slice_metric": slice_metric, "period": period}
    if images is not None:
        shown["images"] = Images(images, folders=(source.absolute().parent, Path.cwd()))
    try:
        _refuse_input_file(path, options["file"], "path", "report.html")
        click.echo(write(Evaluation(evaluation), target, title=title, notes=notes, rows=rows, **shown))
    except OSError as error:
        raise input_error("path", f"cannot write {path!r} ({error.strerror}).", "Name another file.") from None


@cutline.command()
@evaluation_options
@click.option("--view", default="roc", metavar="NAME", help="The chart, such as pr or net_benefit. Default: roc.")
@click.option("-o", "--output", "path", metavar="PATH", help="The SVG file to write. Default: the view's name.")
@click.option("--metric", "metrics", multiple=True, metavar="NAME", help="Your word for an axis, such as sensitivity.")
@click.option("--band", is_flag=True, help="Draw a ROC curve's 95% confidence band.")
def chart(view: str, path: str | None, metrics: tuple[str, ...], band: bool, **options: Any) -> None:
    """Write one chart to an SVG file, and print its path.

    \b
    Examples:
      cutline chart scores.csv --actual label --score p --positive fraud --metric sensitivity --band -o roc.svg
      cutline chart scores.csv --actual label --score p --positive fraud --view net_benefit
    """
    from cutline.api.chart import chart as draw
    from cutline.atomic import write_atomically

    target = Path(path or f"{view}.svg").expanduser()
    if target.suffix.lower() != ".svg":
        raise input_error("path", f"{path!r} is not an SVG file.", "Name one such as roc.svg.", value=path)
    drawn = draw(Evaluation(evaluation_of(**options)), view, metrics=metrics, band=band)
    try:
        write_atomically(target, to_svg(drawn.to_dict(validate=False)))
    except RendererError as error:
        raise InputError(f"The chart could not be drawn: {error}.") from None
    except OSError as error:
        raise input_error("path", f"cannot write {str(target)!r} ({error.strerror}).", "Name another file.") from None
    click.echo(target)


@cutline.command()
@evaluation_options
@click.option("--baseline", metavar="FILE", help="Earlier predictions, with the same columns.")
@limits_option("--max-drop", "How far a metric may fall below the baseline, such as recall=0.01. Repeatable.")
@click.option("--json", "as_json", is_flag=True, help="Print the result as a JSON object, with null for undefined.")
def check(as_json: bool, baseline: str | None, max_drop: dict[str, float], **options: Any) -> int:
    """Check the predictions against a goal or a decision file, against earlier predictions, or both.

    Exits with 0 when every limit is met, 1 when one is missed, and 2 on any failure. It never picks a threshold:
    both files are evaluated at the decision's, at --threshold, or at 0.5.

    \b
    Examples:
      cutline check new.csv --actual label --score p --threshold 0.3 --at-least recall=0.8 --at-most flagged=0.1
      cutline check new.csv --actual label --score p --decision decision.json --json
      cutline check new.csv --actual label --score p --baseline old.csv --max-drop recall=0.01
    """
    decision = options["decision"]
    limited = (
        options["at_least"] or options["at_most"] or options["max_gap"] or (decision and has_limits(decision.goal))
    )
    if (baseline is None) == bool(max_drop):
        raise click.UsageError("Options '--baseline' and '--max-drop' need each other.")
    if decision and not limited and not max_drop:
        fix = "Add one such as --at-least recall=0.8, here or where the decision is saved."
        raise input_error("decision", "its goal has no limit to check.", fix)
    if not limited and not max_drop:
        raise click.UsageError("Missing option '--at-least', '--at-most', '--max-gap', '--decision' or '--baseline'.")
    if options["threshold"] == BEST:
        raise input_error(
            "threshold",
            "choosing it on the rows that are checked would make the result optimistic.",
            "Pass a number, such as the one that `cutline metrics --threshold best` finds on other rows.",
        )
    evaluation = evaluation_of(**options)
    verdicts = [verdict_on(evaluation)] if limited else []
    if baseline is not None:
        verdicts.append(_check_against_baseline(baseline, max_drop, evaluation, options))
    click.echo(check_json(evaluation, verdicts) if as_json else check_text(evaluation, verdicts))
    return 0 if all(verdicts) else 1


def _refuse_input_file(path: str, file: str, argument: str, example: str) -> None:
    source, target = Path(file).expanduser(), Path(path).expanduser()
    if source.exists() and target.exists() and target.samefile(source):
        raise input_error(argument, f"{path!r} is the input file.", f"Name another, such as {example}.", value=path)


def _check_against_baseline(baseline: str, max_drop: dict[str, float], new: Task, options: dict[str, Any]) -> Verdict:
    earlier: dict[str, Any] = options | {"file": baseline}
    try:
        old = evaluation_of(**earlier)
    except InputError as error:
        raise with_context("baseline", error) from None
    name = "itself" if baseline == options["file"] else baseline
    goal = without_limits(new.goal)  # The limits are checked separately.
    return compare_models({name: old, options["file"]: new}, goal=goal, baseline=name).check(max_drop)
