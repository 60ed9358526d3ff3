"""The groups, gaps, folds, periods and slices that `cutline metrics` prints."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from typing import Any

from cutline.breakdown.gaps import gap_table
from cutline.breakdown.parts import critical_value, worse_than_overall
from cutline.breakdown.prevalence_shift import prevalence_shift
from cutline.breakdown.slices.search import Slices
from cutline.breakdown.standouts import most_different_metric
from cutline.breakdown.time import time_table
from cutline.cli.json_values import finite
from cutline.cli.slices import slices_json, slices_text
from cutline.errors import input_error
from cutline.formatting import aligned, terminal_text
from cutline.inputs.columns.parts import group_kind, group_kinds, time_kind
from cutline.tasks.task import Task

FAIRNESS_METRICS = ("fpr", "flagged")  # With recall, their gaps measure equalised odds and demographic parity.
PERIOD_COLUMNS = ("prevalence", "flagged", "psi")


@dataclass(frozen=True)
class Breakdowns:
    """The tables of one evaluation. `by` and `period` are the options of those names."""

    task: Task
    by: str | None = None
    period: str | None = None
    slices: Slices | None = None

    def __post_init__(self) -> None:
        for option, value, kind in (("by", self.by, "group"), ("period", self.period, "time")):
            if value is not None and kind not in self.task.rows.parts:
                raise input_error(option, f"it needs --{kind}.", "Pass that too, or leave it out.")

    def as_json(self) -> dict[str, Any]:
        task, parts, found = self.task, self.task.rows.parts, {}
        if "fold" in parts:
            found["folds"] = self._metrics_of("fold")
        if "group" in parts:
            kind = group_kind(parts, self.by)
            found["groups"] = self._metrics_of(kind)
            found["gaps"] = {str(metric): _json_gap(gap) for metric, gap in self._gaps(kind).items()}
        if "time" in parts:
            table = time_table(task, self._time_kind)
            columns = [name for name in dict.fromkeys([*task.metric_table, *PERIOD_COLUMNS, "worse"]) if name in table]
            found["periods"] = {str(name): finite(row) for name, row in table[columns].to_dict("index").items()}
        return found | ({"slices": slices_json(self.slices)} if self.slices else {})

    def as_text(self) -> list[str]:
        parts = self.task.rows.parts
        tables = [self._part_text("fold", "fold")] if "fold" in parts else []
        titles = group_kinds(parts)
        for kind in titles if self.by is None else [group_kind(parts, self.by)]:
            tables.append(self._part_text(kind, titles[kind] if len(titles) > 1 else "group"))
            if len(self.task.parts(kind)) > 1:
                tables.append(self._gap_text(kind))
        if "time" in parts:
            tables.append(self._period_text())
        return [*tables, slices_text(self.slices)] if self.slices else tables

    @property
    def _time_kind(self) -> str:
        return time_kind(self.task.rows.parts, self.task.rows.size, self.period)

    @property
    def _shown(self) -> list[str]:
        return list(dict.fromkeys([*self.task.headline, *self.task.limited_metrics]))

    def _metrics_of(self, kind: str) -> dict[str, Any]:
        return {str(name): finite(part.metrics().to_dict()) for name, part in self.task.parts(kind).items()}

    def _gaps(self, kind: str) -> dict[Hashable, dict[Hashable, Any]]:
        names = dict.fromkeys([*self._shown, *FAIRNESS_METRICS])
        metrics = [name for name in names if name in self.task.metric_table and name != "cost"]
        return gap_table(self.task, kind, metrics).to_dict("index")

    def _part_text(self, kind: str, title: str) -> str:
        """The groups or the folds, with the metric that differs most, and with the marks of the page."""
        task, parts = self.task, self.task.parts(kind)
        differs, noun = most_different_metric(task, parts), kind.partition(":")[0]
        worse = worse_than_overall(task, parts, critical_value(task, noun, len(parts)))
        names = list(dict.fromkeys([*self._shown, differs]))
        header, *lines = self._lines(kind, title, names)
        marked = [name for name in names if any(worse.get(name, []))]
        for name in marked:
            column = len(header) - len(names) + names.index(name)
            for line, is_worse in zip(lines, worse[name], strict=True):
                if is_worse:
                    line[column] = f"▼ {line[column]}"
        table = aligned([header, *lines])
        if not marked:
            return table
        note = f" The {noun}s differ most clearly in {differs}." if differs in marked and task.kind == "binary" else ""
        return f"{table}\n▼ marks a value that is clearly worse than in all rows.{note}"

    def _lines(self, kind: str, title: str, names: list[str]) -> list[list[str]]:
        limits = [self.task.limits_on(name) for name in names]
        lines = [
            [str(name), f"{part.rows.size:,}", *map(terminal_text, part.metrics()[names], limits)]
            for name, part in self.task.parts(kind).items()
        ]
        return [[title, "rows", *names], *lines]

    def _gap_text(self, kind: str) -> str:
        numbers = ("gap", "low", "high", "ratio")
        lines = [
            [str(metric), *(terminal_text(gap[name], []) for name in numbers), str(gap["lowest"]), str(gap["highest"])]
            for metric, gap in self._gaps(kind).items()
            if gap["lowest"] is not None
        ]
        return aligned([["metric", *numbers, "lowest", "highest"], *lines])

    def _period_text(self) -> str:
        kind = self._time_kind
        table, (header, *lines) = time_table(self.task, kind), self._lines(kind, kind.partition(":")[2], self._shown)
        extra = [name for name in PERIOD_COLUMNS if name in table and name not in header]
        tested = [name for name in self.task.metric_table if f"{name}_worse" in table]
        for line, row in zip(lines, table.to_dict("records"), strict=True):
            line += [terminal_text(row[name], []) for name in extra]
            line.append(", ".join(name for name in tested if row[f"{name}_worse"]))
        text, shift = aligned([[*header, *extra, "worse than before"], *lines]), prevalence_shift(self.task, kind)
        return f"{text}\n{shift.sentence}" if shift else text


def _json_gap(gap: Mapping[Hashable, Any]) -> dict[Hashable, Any]:
    ends: dict[Hashable, Any] = {end: None if gap[end] is None else str(gap[end]) for end in ("lowest", "highest")}
    ends.update(finite({name: value for name, value in gap.items() if name not in ends}))
    return ends
