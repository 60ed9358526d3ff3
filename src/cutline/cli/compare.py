"""The command `compare`."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from cutline.api.comparison import wrap_comparison
from cutline.cli.evaluation import evaluation_of
from cutline.cli.json_values import finite
from cutline.cli.options import BEST, evaluation_options
from cutline.comparison.comparison import ComparedModels, compare_models
from cutline.decision.goals import has_limits
from cutline.errors import InputError, input_error, listed, with_context
from cutline.formatting import aligned, significant, stated_percent
from cutline.readers.files import read_table
from cutline.tasks.task import Task


def _secondary(context: click.Context, option: click.Parameter, words: Sequence[str]) -> dict[str, dict[str, float]]:
    numbers: dict[str, dict[str, float]] = {}
    for word in words:
        key, _, number = word.rpartition("=")
        model, _, name = key.rpartition(":")
        error = click.BadParameter(f"got {word!r}. Pass one MODEL:NAME=NUMBER, such as forest:watts=40.")
        if not model or not name:
            raise error
        if name in numbers.setdefault(model, {}):
            raise click.BadParameter(f"{key!r} is there twice. State it once.")
        try:
            numbers[model][name] = float(number)
        except ValueError:
            raise error from None
    return numbers


@click.command()
@evaluation_options
@click.argument("more_files", nargs=-1, metavar="[FILE]...")
@click.option("--baseline", metavar="MODEL", help="The model to beat.")
@click.option(
    "--secondary",
    multiple=True,
    callback=_secondary,
    metavar="MODEL:NAME=NUMBER",
    help="What a model costs to run, such as forest:watts=40. Lower is better. Repeatable.",
)
@click.option("--metric", metavar="NAME", help="The metric of the differences. Default: the one that ranks the models.")
@click.option("--level", type=float, default=0.95, metavar="SHARE", help="The level of their intervals. Default: 0.95.")
@click.option("--seed", type=int, default=0, help="The seed of their bootstrap. Default: 0.")
@click.option("--json", "as_json", is_flag=True, help="Print a JSON object, with null for undefined.")
@click.option("-o", "--output", "path", metavar="PATH", help="Also write the comparison's report to this HTML file.")
def compare(
    file: str,
    more_files: tuple[str, ...],
    baseline: str | None,
    secondary: dict[str, dict[str, float]],
    metric: str | None,
    level: float,
    seed: int,
    as_json: bool,
    path: str | None,
    **options: Any,
) -> None:
    """Say which model to choose, and whether its lead could be chance.

    With one FILE, each --score or --predicted column is a model. With several, each FILE is a model, and all have the
    same columns. Each model stands at its best threshold within the goal, unless --threshold gives one for all, or
    MODEL=NUMBER gives its own.

    \b
    Examples:
      cutline compare scores.csv --actual label --score forest --score linear --cost fp=1 --cost fn=20
      cutline compare new.csv old.csv --actual label --score p --threshold 0.3 --metric roc_auc --json
    """
    if options["name"] is not None:
        raise click.UsageError("Leave '--name' out. Each model is named after its column or its file.")
    files = [file, *more_files]
    compared = compare_models(_models(files, options), baseline=baseline, secondary=secondary)
    differences = _differences(compared, metric, level, seed)
    if path is not None:
        _write_report(compared, path, files)
    if as_json:
        click.echo(json.dumps(_described(compared, differences), indent=2, allow_nan=False))
    else:
        click.echo(f"{compared!r}\n\n{_difference_table(differences, level, compared.lead.comparisons)}")


def _models(files: list[str], options: dict[str, Any]) -> dict[str, Task]:
    """Evaluate each model in memory, since pairing two models needs their rows."""
    if len(files) > 1:
        own: list[tuple[str, str, dict[str, Any]]] = [(file, file, {}) for file in files]
    else:
        none = {"score": (), "predicted": ()}
        own = [(column, files[0], none | {kind: (column,)}) for kind in none for column in options[kind]]
    names = [name for name, _, _ in own]
    if len(set(names)) < max(len(names), 2):
        raise click.UsageError(
            "Name two or more different models: repeat '--score' or '--predicted', or pass two files."
        )
    # A comparison finds each model's best single threshold itself.
    is_default = options["threshold"] == BEST and not (options["best_each"] or options["zone"])
    threshold: Any = None if is_default else options["threshold"]
    by_model = isinstance(threshold, dict) and not threshold.keys().isdisjoint(names)
    if by_model and (unknown := [name for name in threshold if name not in names]):
        raise input_error("threshold", f"{unknown[0]!r} is not a model's name. The models are {listed(names)}.")
    tables = {file: read_table(file, delimiter=options["delimiter"], encoding=options["encoding"]) for file in files}
    models = {}
    for name, file, columns in own:
        stated = threshold.get(name) if by_model else threshold
        try:
            models[name] = evaluation_of(file, table=tables[file], **options | columns | {"threshold": stated})
        except InputError as error:
            raise with_context(f"model {name!r}", error) from None
    return models


def _differences(compared: ComparedModels, metric: str | None, level: float, seed: int) -> list[dict[str, Any]]:
    """Each model against the baseline, or else the best model. Only `adjusted_p_value` allows for the others."""
    names = list(compared.models)
    reference = compared.baseline or compared.lead.leader or names[0]
    differences: list[Any] = []
    for name in names:
        if name != reference:
            first, second = (name, reference) if compared.baseline else (reference, name)
            found = compared.difference_series(first, second, metric, level, seed)
            adjusted = compared.difference(first, second, metric, seed).among(compared.lead.comparisons).p_value
            pair = {"first": first, "second": second, "metric": found.name}
            differences.append(pair | found.to_dict() | {"adjusted_p_value": adjusted})
    return differences


def _difference_table(differences: list[dict[str, Any]], level: float, comparisons: int) -> str:
    numbers = ["value", "low", "high", "p_value", *(["adjusted_p_value"] if comparisons > 1 else [])]
    lines = [
        [f"{one['first']} - {one['second']}", *(significant(one[name], 4) for name in numbers)] for one in differences
    ]
    methods = dict.fromkeys(f"{'paired' if one['paired'] else 'unpaired'}, {one['method']}" for one in differences)
    alone = ", each taken as the only comparison" if len(differences) > 1 else ""
    heading = f"Differences, with {stated_percent(level)} intervals{alone} ({'; '.join(methods)}):"
    text = f"{heading}\n{aligned([[differences[0]['metric'], *numbers], *lines])}"
    if comparisons > 1:
        text += f"\nThe adjusted p-value allows for all {comparisons:,} comparisons, as the summary does."
    return text


def _described(compared: ComparedModels, differences: list[dict[str, Any]]) -> Any:
    table = compared.table()
    if not has_limits(compared.goal):
        table["meets_goal"] = None
    return finite(
        {
            "primary": compared.primary,
            "baseline": compared.baseline,
            "best": compared.lead.leader,
            "tied": compared.lead.tied,
            "recommended": compared.lead.recommended,
            "summary": compared.conclusion().sentences,
            "models": table.to_dict("index"),
            "comparisons": compared.lead.comparisons,
            "differences": differences,
        }
    )


def _write_report(compared: ComparedModels, path: str, files: list[str]) -> None:
    from cutline.api.report import report

    target = Path(path).expanduser()
    try:
        sources = [Path(file).expanduser() for file in files]
        if target.exists() and any(source.exists() and target.samefile(source) for source in sources):
            raise input_error("path", f"{path!r} is an input file.", "Name another, such as report.html.", value=path)
        report(wrap_comparison(compared), target)
    except OSError as error:
        raise input_error("path", f"cannot write {path!r} ({error.strerror}).", "Name another file.") from None
