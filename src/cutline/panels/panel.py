"""The record that defines a panel, and its parts."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum
from typing import Any, Generic, NamedTuple, TypeAlias, TypeVar

from cutline.charts.deferred import alt
from cutline.charts.feed import ChartValues, Feed, Style
from cutline.comparison.comparison import ComparedModels
from cutline.page import schema
from cutline.page.options import Options
from cutline.tasks.task import Task

Subject: TypeAlias = Task | ComparedModels
S = TypeVar("S", bound=Subject)


class Privacy(Enum):
    """What a panel shows at `rows=0`, where no value of a single row may appear."""

    UNCHANGED = "The panel holds only counts and totals, so it stays as it is."
    HIDDEN = "The panel is left out."


class Number(NamedTuple):
    """A table cell that shows `text`. Sorting and the CSV download use the exact `value`."""

    value: float
    text: str


@dataclass(frozen=True)
class Table:
    """A table whose first column names its rows."""

    caption: str
    columns: Sequence[str]
    rows: Sequence[Sequence[str | Number]]


@dataclass(frozen=True)
class Tab:
    """Gives a panel a tab with its table beside its charts. The panel's `data` must return a `TabContent`."""

    title: str
    note: str = ""  # A sentence or two above the table.


@dataclass(frozen=True)
class TabContent:
    table: Table
    values: ChartValues = field(default_factory=dict)  # The data sets and parameters that the charts read.


@dataclass(frozen=True)
class ComparisonContent:
    """What a panel adds to the page's `comparison` record, which the `models` panel creates."""

    pairs: Sequence[schema.ModelPair] = ()
    curves: schema.DataSet = ()
    tradeoffs: Sequence[schema.Tradeoff] = ()


Content: TypeAlias = schema.PanelData | TabContent | ComparisonContent


@dataclass(frozen=True)
class Curve:
    """Makes a panel one chart of the counts at each stop, whose marker follows the slider and can be dragged."""

    title: str
    label: str  # The description for screen readers.
    figures: Mapping[str, str] = field(default_factory=dict)  # The metrics beside the title, by their short names.


class Nested(NamedTuple):
    """A task with panels of its own inside a panel: one class against the rest, or one model of a comparison."""

    code: int
    task: Task
    options: Options


def always(subject: object) -> bool:
    return True


def never(options: Options) -> bool:
    return False


@dataclass(frozen=True)
class Chart(Generic[S]):
    draw: Callable[[Feed], Any]
    # The page without scripts shows only the charts that have a caption.
    caption: str | Callable[[ChartValues], str] = ""
    # The data for `cl.chart` and the page without scripts, given the subject and its part of the page. A list gives
    # several charts side by side. A tab's charts leave this out, and read the values of its `TabContent`.
    values: Callable[[S, schema.Subject], ChartValues | list[ChartValues]] | None = None
    size: tuple[int, int] = (280, 220)  # The width and height outside the live page.
    stands_alone: Callable[[S], bool] = always  # Whether it can be drawn outside the live page.
    public_name: str = ""  # Its name in `cl.chart`, where that differs from its name in the page.

    def caption_for(self, values: ChartValues) -> str:
        return self.caption(values) if callable(self.caption) else self.caption


@dataclass(frozen=True, kw_only=True)
class Panel(Generic[S]):
    """One view of a task or of a comparison. A panel without `data` is drawn from the page's counts alone."""

    name: str  # The name of its module. Saved pages hold it, so it never changes.
    subject: type[S] | tuple[type[S], ...]
    applies: Callable[[S], bool] = always  # Called only for instances of `subject`.
    asked_for: Callable[[Options], bool] = never  # Whether the options add it where it does not apply by itself.
    order: int | Callable[[S], int]  # Lower numbers come first.
    # What it shows at `rows=0`. A function is called in place of `data`.
    at_rows_0: Privacy | Callable[[S, Options], Content]

    data: Callable[[S, Options], Content] | None = None
    nested: Callable[[S, Options], Iterable[Nested]] | None = None
    has_slider: bool = False  # Its data holds the slider's stops, which other panels' charts read.
    shares_data: bool = False  # Another panel's charts read its data, although it has no slider.
    charts: Mapping[str, Chart[S]] = field(default_factory=dict)
    # Charts for `cl.chart` alone. One replaces the chart of the same name in `charts`, if there is one.
    altair_charts: Mapping[str, Callable[[S, Style], alt.LayerChart]] = field(default_factory=dict)
    static_table: Callable[[S, Options], Table] | None = None  # For the page without scripts. A tab needs none.
    # Any number of such tables. The function must apply the same rule at `rows=0` as `at_rows_0` does.
    static_tables: Callable[[S, Options], list[Table]] | None = None
    rule: str = ""  # A convention on which tools disagree, for a report's footer.

    # With either of these, the front end needs no code for the panel.
    tab: Tab | None = None
    curve: Curve | None = None

    def __post_init__(self) -> None:
        if not isinstance(self.at_rows_0, Privacy) and not callable(self.at_rows_0):
            raise TypeError(f"Panel {self.name!r}: at_rows_0 must be a Privacy, or a function that replaces data.")
        if self.static_table and callable(self.at_rows_0):
            raise TypeError(
                f"Panel {self.name!r}: static_table would bypass at_rows_0. Return the table in a TabContent instead."
            )
        if self.tab and not self.data:
            raise TypeError(f"Panel {self.name!r}: a tab needs data that returns a TabContent.")
        if not self.tab and not all(chart.values for chart in self.charts.values()):
            raise TypeError(f"Panel {self.name!r}: a chart outside a tab needs values.")

    def position(self, subject: S) -> int:
        return self.order(subject) if callable(self.order) else self.order

    def content(self, subject: S, options: Options) -> Content:
        """The panel's data under its privacy rule. Nothing else may call `data`."""
        if options.private and self.at_rows_0 is Privacy.HIDDEN:
            return {}
        if options.private and callable(self.at_rows_0):
            return self.at_rows_0(subject, options)
        return self.data(subject, options) if self.data else {}
