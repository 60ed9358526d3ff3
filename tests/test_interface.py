"""What is public is a promise: each name has an example, and none goes or changes."""

import doctest
import inspect
import json
from importlib.metadata import distribution
from pathlib import Path

import anywidget
import click
import pandas as pd
import pytest
import traitlets

import cutline as cl
from cutline.api.subjects import unwrap_subject
from cutline.breakdown.slices.search import find_slices
from cutline.cli.breakdowns import Breakdowns
from cutline.cli.commands import cutline as command
from cutline.cli.printing import as_json
from cutline.metrics.tables import ALIASES, TABLES
from cutline.render.charts import chart_names

SNAPSHOT = Path(__file__).with_name("interface.txt")
EXPORTED = {name: getattr(cl, name) for name in cl.__all__ if name != "__version__"}
EXPORTED |= {f"examples.{name}": getattr(cl.examples, name) for name in cl.examples.__all__}


def members(cls):
    """Its methods, properties, traits and fields, without those of another library's base class. A field is None."""
    ours = [base for base in reversed(cls.__mro__) if base.__module__.startswith("cutline")]
    found = {name: item for base in ours for name, item in vars(base).items()}
    found |= dict.fromkeys(name for base in ours for name in inspect.get_annotations(base))
    inherited = dir(anywidget.AnyWidget) if issubclass(cls, anywidget.AnyWidget) else []
    return {name: item for name, item in sorted(found.items()) if name[0] != "_" and name not in inherited}


MEMBERS = {
    f"{owner}.{name}": item
    for owner, cls in EXPORTED.items()
    if inspect.isclass(cls)
    for name, item in members(cls).items()
}


@pytest.mark.parametrize("name", [*EXPORTED, *MEMBERS])
def test_a_public_name_has_a_docstring_with_an_example(name):
    """The examples run as doctests. A field or a trait stands in its class's."""
    item, (owner, _, own) = (EXPORTED | MEMBERS)[name], name.rpartition(".")
    is_data = item is None or isinstance(item, traitlets.TraitType)
    examples = doctest.DocTestParser().get_examples((EXPORTED[owner] if is_data else item).__doc__ or "")
    code = "".join(one.source for one in examples if doctest.SKIP not in one.options)
    assert "cutline as cl" in code
    assert inspect.isclass(item) or own in code


def signature(call):
    """Names, kinds and defaults. Annotations print differently from one version to the next."""
    found = [one for one in inspect.signature(call).parameters.values() if one.name != "self"]
    return str(inspect.Signature([one.replace(annotation=one.empty) for one in found]))


def python_lines():
    yield from (f"cutline.{name}" for name in cl.__all__ if name not in EXPORTED)
    for name, item in (EXPORTED | MEMBERS).items():
        if inspect.isfunction(item) or item is cl.Goal:  # The one class that users make.
            yield f"cutline.{name}{signature(item)}"
        elif inspect.isclass(item) and issubclass(item, Exception):
            yield f"cutline.{name} is a {item.__base__.__name__}"
        else:
            yield f"cutline.{name}" + " is a trait" * isinstance(item, traitlets.TraitType)


def metric_lines():
    yield from (f"metric {table} {name}" for table, metrics in TABLES.items() for name in metrics)
    yield from (f"metric alias {alias} = {name}" for alias, name in ALIASES.items())


def examples():
    """One of each task, with all that adds a column, a chart or a key."""
    actual, score = [0, 1, 0, 1], [0.2, 0.6, 0.6, 0.9]
    parts = {"group": list("aabb"), "fold": [1, 1, 2, 2], "time": ["2024-01", "2024-01", "2024-02", "2024-02"]}
    goal = cl.Goal(at_least={"recall": 0.5}, costs={"fp": 1})
    pets = ["pet/cat", "pet/dog", "wild/fox", "pet/cat"]
    shares = [[0.6, 0.3, 0.1], [0.5, 0.4, 0.1], [0.1, 0.2, 0.7], [0.8, 0.1, 0.1]]
    marks = [[1, 0, 0], [0, 1, 0], [0, 1, 1], [1, 0, 0]]
    return {
        "binary": cl.evaluate(actual, score, goal=goal, **parts),
        "zone": cl.evaluate(actual, score, threshold=(0.3, 0.7), goal=goal, **parts),
        "multiclass": cl.evaluate(pets, shares, hierarchy="/", goal=cl.Goal({"accuracy": 0.5}), **parts),
        "multilabel": cl.evaluate(marks, shares, goal=cl.Goal({"f1_micro": 0.5}), **parts),
        "regression": cl.evaluate(score, predicted=[0.3, 0.5, 0.6, 1.2], goal=cl.Goal(at_most={"mae": 1}), **parts),
    }


def result_lines():
    """Each task's charts, and the columns and keys of `--json` that are no metrics, and no metrics' bounds."""
    of_metrics = {name + end for table in TABLES.values() for name in table for end in ("", "_low", "_high")}
    for task, ev in examples().items():
        both = cl.compare({"a": ev, "b": ev}, secondary={"a": {"ms": 1}, "b": {"ms": 2}})
        calls = ["by_fold", "by_group", "by_time", "curve", "gaps", "intervals", "mistakes", "rows"]
        tables = {call: getattr(ev, call)() for call in calls + ["confusions", "per_class"] * bool(ev.labels)} | {
            "Calibration.bins": ev.calibration().bins if ev.task in ("binary", "multiclass") else [],
            "Verdict.table": ev.check().table,
            "Comparison.table": both.table(),
            "Comparison.test": both.test("a", "b").index,
            "Comparison.disagreements": both.disagreements("a", "b"),
        }
        for call, table in tables.items():
            yield from (f"column {task} {call} {name}" for name in table if name not in {*of_metrics, "ms"})
        yield from (
            f"json {task} {key}"
            for key in json.loads(
                as_json(unwrap_subject(ev), picked=True, extra={}, breakdowns=Breakdowns(unwrap_subject(ev)))
            )
            if key not in of_metrics
        )
        yield from (f"chart {task} {view}" for view in chart_names(unwrap_subject(ev)))
        yield from (f"chart {task} comparison {view}" for view in chart_names(unwrap_subject(both)))


def slice_lines():
    """The columns and attributes of `slices`, and its keys in `--json`."""
    data = pd.DataFrame({"y": [0, 1] * 100, "shop": ["web"] * 160 + ["phone"] * 40})
    ev = cl.evaluate("y", predicted=data["y"] ^ (data["shop"] == "phone"), data=data)
    yield from (f"column slices {name}" for name in ev.slices())
    yield from (f"attrs slices {name}" for name in ev.slices().attrs)
    task = unwrap_subject(ev)
    for key, (first,) in Breakdowns(task, slices=find_slices(task)).as_json().items():
        yield from (f"json {key} {name}" for name in first)


def command_lines():
    yield from (f"entry point {one.group} {one.name}" for one in distribution("cutline").entry_points)
    for words, call in {"cutline": command, **{f"cutline {n}": one for n, one in command.commands.items()}}.items():
        for one in call.params:
            if isinstance(one, click.Argument):
                yield f"{words} {one.name.upper()}"
            else:
                once = "" if one.is_flag else " VALUE"
                endings = [once, f"{once} ..."] if one.multiple else [once]  # A repeatable option may be given once.
                yield from (f"{words} {flag}{end}" for flag in [*one.opts, *one.secondary_opts] for end in endings)


def interface():
    return sorted({*python_lines(), *metric_lines(), *result_lines(), *slice_lines(), *command_lines()})


def test_the_public_interface_is_as_promised():
    promised, present = set(SNAPSHOT.read_text("utf-8").splitlines()), set(interface())
    broken, new = ("\n".join(sorted(lines)) for lines in (promised - present, present - promised))
    assert not broken, (
        f"Removing or changing a line of {SNAPSHOT.name} breaks the promise to users. Put these back:\n{broken}\n"
        f"Only a new optional argument, after all others, may change a line. Now there is:\n{new}"
    )
    assert not new, f"These would be promised for ever. Make them private, or run python {__file__}:\n{new}"


if __name__ == "__main__":
    SNAPSHOT.write_text("\n".join([*interface(), ""]), "utf-8")
