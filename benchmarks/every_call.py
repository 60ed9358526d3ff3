"""Times every public call at a usual size, and at ten times its rows, classes, labels, groups and models in turn.

It prints how each call's CPU time grows, worst first. A call that is linear in the dimension grows at most tenfold.
"""

import argparse
import gc
import io
import signal
import tempfile
import time
import warnings
from collections.abc import Callable, Iterator
from contextlib import redirect_stderr
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import samples
from timing import spell

import cutline as cl

TASKS = {
    "binary": ("rows", "groups", "models"),
    "weighted": ("rows", "groups", "models"),
    "clustered": ("rows", "groups", "models"),
    "multiclass": ("rows", "classes", "groups", "models"),
    "predicted": ("rows", "classes", "groups", "models"),  # Several classes, without scores.
    "multilabel": ("rows", "labels", "groups", "models"),
    "regression": ("rows", "groups", "models"),
}
NOTICED = 0.02  # Seconds. The growth of a quicker call is mostly noise.


@dataclass(frozen=True)
class Case:
    """A task at one size. There are as many days as groups."""

    task: str
    folder: Path
    rows: int = 5_000
    classes: int = 10
    labels: int = 10
    groups: int = 20
    models: int = 2

    @cached_property
    def data(self) -> pd.DataFrame:
        group = samples.groups(self.rows, self.groups)
        day = np.datetime64("2020-01-01") + group[::-1]
        number = np.arange(self.rows)
        columns = {"group": group, "day": day, "fold": number % 5, "patient": number // 4}
        return pd.DataFrame(columns | {"size": samples.noise(self.rows)})

    @cached_property
    def predictions(self) -> list[dict[str, Any]]:
        return [self._predictions(np.random.default_rng(10 + model)) for model in range(self.models)]

    def _predictions(self, random: np.random.Generator) -> dict[str, Any]:
        if self.task == "multilabel":
            actual, score = samples.labels(self.rows, self.labels)
            return {"actual": actual, "score": score ** random.uniform(0.7, 1.3, score.shape)}
        if self.task in ("multiclass", "predicted"):
            actual, likely = samples.classes(self.rows, self.classes)
            score = np.exp(random.normal(5 * (likely[:, None] == np.arange(self.classes))))
            if self.task == "predicted":
                return {"actual": actual, "predicted": score.argmax(axis=1)}
            return {"actual": actual, "score": score / score.sum(axis=1, keepdims=True)}
        actual, score = samples.binary(self.rows)
        changed = score ** random.uniform(0.7, 1.3, self.rows)
        if self.task == "regression":
            return {"actual": score, "predicted": changed}
        extra = {"weighted": {"weight": "size"}, "clustered": {"cluster": "patient"}}.get(self.task, {})
        return {"actual": actual, "score": changed, **extra}

    def evaluate(self, model: int = 0, **options: Any) -> cl.Evaluation:
        return cl.evaluate(**self.predictions[model], data=self.data, **options)

    def grouped(self) -> cl.Evaluation:
        return self.evaluate(group="group", time="day", fold="fold")

    def evaluations(self) -> dict[str, cl.Evaluation]:
        return {f"model {model}": self.evaluate(model) for model in range(self.models)}

    def compare(self) -> cl.Comparison:
        return cl.compare(self.evaluations(), baseline="model 0")


Call = Callable[[Any, Case], Any]
PAIR = ("model 0", "model 1")


def _method(name: str, *arguments: Any, **options: Any) -> Call:
    return lambda subject, _: getattr(subject, name)(*arguments, **options)


def _limit(ev: cl.Evaluation) -> cl.Goal:
    return cl.Goal({{"regression": "r2", "binary": "recall"}.get(ev.task, "f1_micro"): 0.3})


PLAIN_METHODS = ("matrix", "metrics", "per_class", "rows", "mistakes", "intervals", "calibration", "confusions")
PAGES: dict[str, Call] = {
    "explore": lambda subject, _: cl.explore(subject).close(),
    "report": lambda subject, case: cl.report(subject, case.folder / "report.html"),
}
EVALUATION_CALLS: dict[str, Call] = {
    "evaluate": lambda _, case: case.evaluate(),
    **{name: _method(name) for name in (*PLAIN_METHODS, "curve", "best", "stability", "baseline", "slices")},
    "check": lambda ev, _: str(ev.check(_limit(ev))),
    "best(zone)": _method("best", goal=cl.Goal({"answer_precision": 0.9}), zone=True),
    "best(each=class)": _method("best", each="class"),
    "top_k": _method("top_k", 3),
    "partial_auc": _method("partial_auc", 0.1),
    "where": lambda ev, _: ev.where("size > 0.5").metrics(),
    "relabel": lambda ev, _: ev.relabel({0: _label(ev)}).metrics(),
    "at_prevalence": lambda ev, _: ev.at_prevalence(0.5).metrics(),
    "one_vs_rest": lambda ev, _: ev.one_vs_rest(1).metrics(),
    "save_decision": lambda ev, case: cl.load_decision(ev.save_decision(case.folder / "decision.json")),
    "chart": lambda ev, _: cl.chart(ev, {"regression": "residuals", "multilabel": "scores"}.get(ev.task, "matrix")),
    **PAGES,
}
GROUP_CALLS: dict[str, Call] = {
    "evaluate(group)": lambda _, case: case.grouped(),
    **{name: _method(name) for name in ("by_group", "gaps", "by_fold")},
    "by_time": _method("by_time", period="day"),
    "best(each=group)": _method("best", each="group"),
    "check(each=group)": lambda ev, _: str(ev.check(cl.Goal(_limit(ev).at_least, each="group"))),
    **{f"{name}(group)": call for name, call in PAGES.items()},
}
COMPARISON_CALLS: dict[str, Call] = {
    "compare": lambda _, case: case.compare(),
    "table": _method("table"),
    "recommended": lambda compared, _: compared.recommended,
    **{name: _method(name, *PAIR) for name in ("difference", "test", "disagreements")},
    "check(max_drop)": lambda compared, _: str(compared.check({compared.primary: 0.01})),
    **{f"{name}(comparison)": call for name, call in PAGES.items()},
}
# What makes each subject, its calls, and the dimensions that do not concern it.
SUBJECTS = (
    (Case.evaluate, EVALUATION_CALLS, ("groups", "models")),
    (Case.grouped, GROUP_CALLS, ("models",)),
    (Case.compare, COMPARISON_CALLS, ("groups",)),
)


def _label(ev: cl.Evaluation) -> Any:
    return {"regression": 0.5, "multilabel": ev.labels[:1]}.get(ev.task) or ev.labels[0]


class Growth(NamedTuple):
    task: str
    call: str
    dimension: str
    before: float
    after: float
    limit: float

    @property
    def factor(self) -> float:
        return self.after / max(self.before, 1e-4)

    def __str__(self) -> str:
        over = "over " if self.after >= self.limit else ""
        times = f"{spell(self.before)} | {over}{spell(self.after)} | {over}{self.factor:.1f}×"
        return f"| {self.task} | {self.call} | {self.dimension} | {times} |"


class Overrun(BaseException):
    """A call has used up its CPU time. It is no `Exception`, so that the call cannot catch it."""


def _interrupt(*_: Any) -> None:
    raise Overrun


def cpu_seconds(make: Callable[[Case], Any], call: Call, case: Case, limit: float) -> float:
    """The time of a call on a new subject, which has nothing in its cache. It is stopped at `limit`."""
    subject = make(case)
    gc.collect(1)
    start = time.process_time()
    signal.setitimer(signal.ITIMER_PROF, limit)
    try:
        call(subject, case)
    except Overrun:
        return max(limit, time.process_time() - start)
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
    return time.process_time() - start


def measure(usual: Case, dimensions: list[str], names: list[str] | None, limit: float) -> Iterator[Growth]:
    left_out = []
    larger = {name: replace(usual, **{name: 10 * getattr(usual, name)}) for name in dimensions}
    for make, calls, unconcerned in SUBJECTS:
        concerned = [name for name in dimensions if name not in unconcerned]
        for name, call in calls.items():
            if not concerned or (names and name not in names):
                continue
            try:
                before = cpu_seconds(make, call, usual, limit)
                for dimension in concerned:
                    after = cpu_seconds(make, call, larger[dimension], limit)
                    yield Growth(usual.task, name, dimension, before, after, limit)
            except (cl.InputError, cl.GoalNotMet):
                left_out.append(name)
    print(f"{usual.task}: timed, except for what the task refuses: {', '.join(left_out) or 'nothing'}", flush=True)


def load_modules(folder: Path) -> None:
    """Make the calls that import much, so that no timed call pays for it."""
    tiny = Case("binary", folder, rows=200, groups=2)
    for make, calls, _ in SUBJECTS:
        for name in calls.keys() - {"best(each=class)", "best(zone)", "report(group)", "report(comparison)"}:
            calls[name](make(tiny), tiny)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    dimensions = ["rows", "classes", "labels", "groups", "models"]
    parser.add_argument("--task", nargs="+", choices=TASKS, default=list(TASKS))
    parser.add_argument("--dimension", nargs="+", choices=dimensions, default=dimensions)
    parser.add_argument("--call", nargs="+", choices=[name for _, calls, _ in SUBJECTS for name in calls])
    parser.add_argument("--limit", type=float, default=3, help="the CPU seconds after which a call is stopped")
    for name in dimensions:
        parser.add_argument(f"--{name}", type=int, default=getattr(Case, name), help="the usual number (%(default)s)")
    options = parser.parse_args()
    warnings.simplefilter("ignore", cl.CutlineWarning)
    signal.signal(signal.SIGPROF, _interrupt)
    found: list[Growth] = []
    with tempfile.TemporaryDirectory() as folder, redirect_stderr(io.StringIO()):  # That hides the progress bars.
        load_modules(Path(folder))
        for task in options.task:
            usual = Case(task, Path(folder), **{name: getattr(options, name) for name in dimensions})
            chosen = [name for name in TASKS[task] if name in options.dimension]
            found += measure(usual, chosen, options.call, options.limit)
    noticed = [growth for growth in found if growth.after >= NOTICED]
    print("\n| Task | Call | Ten times the | Usual | Larger | Growth |\n|---|---|---|---|---|---|")
    for growth in sorted(noticed, key=lambda growth: (growth.after >= growth.limit, growth.factor), reverse=True):
        print(growth)
    print(f"\n{len(found) - len(noticed)} more took under {spell(NOTICED)} at the larger size.")


if __name__ == "__main__":
    main()
