"""The shape of the JSON page. `src/frontend/schema/generate.py` writes the TypeScript types from this file.

Saved pages must stay readable, so a new field is `NotRequired`, and no field is renamed or changes its meaning.
Classes are integer codes, and users' text is only ever a value. An array becomes a list in the JSON, and a number
that is not finite becomes null.
"""

from collections.abc import Sequence
from typing import Any, Literal, NotRequired, TypeAlias, TypedDict

from numpy.typing import NDArray

from cutline.thresholds.kinds import EncodedThreshold

Numbers: TypeAlias = Sequence[float] | NDArray[Any]
NumbersOrNulls: TypeAlias = Sequence[float | None] | NDArray[Any]
# A Vega-Lite spec that holds no data. The names of the data sets and parameters that it reads are part of the format.
Spec: TypeAlias = dict[str, Any]
# The rows of a chart's data set. Only the chart's spec reads their fields.
DataSet: TypeAlias = Sequence[dict[Any, Any]]
# The actual and the predicted class, where the code of no answer is the number of classes. In a multi-label task, the
# missed and the added label, or −1 for any. In a regression, the row and the column of the heatmap.
Cell: TypeAlias = tuple[int, int]


class Bounds(TypedDict):
    """The two ends of an interval as formulas, which also read `z`."""

    bounds: tuple[str, str]
    steps: list[str]


class Definition(TypedDict):
    """One entry of a metric table."""

    name: str
    title: str
    word: str  # The title as it is written inside a sentence.
    formula: str | None
    bounds: tuple[str, str] | None  # The two ends of Wilson's interval, which also read `z`.
    steps: NotRequired[list[str]]  # Terms that `bounds` reads as `s0`, `s1` and so on. Each may read those before it.
    sides: NotRequired[tuple[list[str], list[str]]]  # With `bounds`: the cells that raise it, and those that lower it.
    projected: NotRequired[Bounds]  # The bounds at a stated prevalence, where they differ.
    bounded: bool  # Whether the metric is at most 1.
    sentence: str
    undefined: str
    better: Literal["higher", "lower", "zero"]
    percent: bool
    over: Literal["macro", "weighted", "micro", "actual"] | None


class Interval(TypedDict):
    low: float | None
    high: float | None
    method: str


class KnownMetric(TypedDict, total=False):
    """What the page cannot work out. An interval of a metric that moves holds at the starting threshold only."""

    value: float | None
    interval: Interval
    bound: Interval  # The interval that the goal's confidence asks for.


Known: TypeAlias = dict[str, KnownMetric]


class Baseline(TypedDict):
    name: str
    baseline: float | None


class Requirement(TypedDict):
    metric: str
    rule: Literal["at_least", "at_most"]
    value: float


class Goal(TypedDict):
    requirements: list[Requirement]
    confidence: float | None
    z: float
    each: NotRequired[Literal["group", "class"]]  # Each of these must meet its limits, as well as all rows.
    ofGroups: NotRequired[list[Requirement]]  # The limits by which a group, a period or a slice is judged.
    ofClasses: NotRequired[list[Requirement]]  # The limits on each class against the rest, by the binary table.
    gaps: NotRequired[list[Requirement]]  # The limits on the gaps between groups.
    plainCounts: NotRequired[bool]  # Rows have no weights or clusters, so a class's bounds follow from the matrix.


class Price(TypedDict):
    cell: Cell
    price: float | str  # Text names a column of amounts.


class SummaryVerdict(TypedDict):
    met: bool
    title: str
    text: str


class Summary(TypedDict):
    verdict: SummaryVerdict | None
    lines: list[str]
    table: list[list[str]] | None
    emphasis: NotRequired[str]  # The opening words of the first line, which are shown in bold.


class Changes(TypedDict):
    """A number at each stop, listed only at the stops where it changes."""

    at: Numbers
    value: NumbersOrNulls


# A number at each stop: the same at all of them, listed in full, or listed where it changes.
Series: TypeAlias = float | NumbersOrNulls | Changes | None


class PairCounts(TypedDict):
    """The cells of a matrix, sorted. A cell can have several entries, each answered at the stops before `until`."""

    actual: Numbers
    predicted: Numbers
    count: Numbers
    until: NotRequired[Numbers]


class Swap(TypedDict):
    """The rows that miss one label and add another."""

    cell: Cell
    count: Series


class LabelCounts(TypedDict):
    fields: dict[str, Series]


class Counts(TypedDict, total=False):
    fields: dict[str, Series]  # What formulas read.
    pairs: PairCounts
    values: dict[str, Series]  # Metrics that Python has already worked out.
    withheld: list[str]  # Metrics whose fields are left out, to keep the rows' amounts private.
    baselines: dict[str, Series]  # The baselines that move with the threshold.
    labels: list[LabelCounts]
    swaps: list[Swap]
    stops: list[int]  # The only stops at which these counts may be read, for a part that does not follow the slider.


class PartCounts(TypedDict, total=False):
    breakdowns: list[list[Counts]]  # For each of the subject's breakdowns, the counts of each part.
    groups: list[Counts]  # Older pages have `groups` and `folds` in place of `breakdowns`.
    folds: list[Counts]


class Tally(Counts):
    """Exact counts at each of some thresholds, in ascending order."""

    thresholds: Numbers
    positions: Numbers  # Where each threshold lies on the slider's axis.
    each: NotRequired[Numbers]  # One threshold for each label, group or class, in place of `thresholds`.
    # For each of `thresholds`, or of `each`, a number with fewer digits and the same counts. It is 0 if there is none.
    shortest: NotRequired[Numbers]
    parts: NotRequired[PartCounts]
    # With the subject's `each`, the counts of each group, or of the rows of each top class and then of those with none.
    byEach: NotRequired[list[Counts]]
    focus: NotRequired[dict[str, Counts]]  # Between stops, the `counts` of each `PartPage`, by its place.


class Part(TypedDict):
    """A group, a period, a slice or a fold."""

    name: str
    rows: int
    known: Known
    conditions: NotRequired[list[str]]  # A slice's one or two conditions.
    psi: NotRequired[float | None]  # A period's population stability index against the first period.
    # The metrics in which it is clearly worse at the starting threshold, by a test that the page cannot repeat.
    worse: NotRequired[list[str]]


class Breakdown(TypedDict):
    """One way to divide the rows. Only slices may overlap, or leave rows out."""

    kind: Literal["slices", "group", "time", "fold"]
    title: str
    parts: list[Part]
    metric: NotRequired[str]  # The one to show first.
    tested: NotRequired[list[str]]  # The metrics in which a part can be marked as clearly worse.
    z: NotRequired[float]  # The critical value of those tests.
    gaps: NotRequired[dict[str, Interval]]  # Between groups, for the metrics that do not depend on the threshold.
    searched: NotRequired[int]  # How many columns were searched for slices.
    searched_metric: NotRequired[str]  # What they were searched by. With `rows=0`, the slices may not show it.
    searched_earlier: NotRequired[bool]  # Whether the threshold has moved since the search.
    shift: NotRequired[str]  # A sentence about a large change in the share of positives over time.


class Jump(TypedDict):
    """A threshold that the slider offers to go to."""

    title: str
    threshold: EncodedThreshold
    metric: NotRequired[str]  # What it is the best threshold for, where edited costs would move it.
    within: NotRequired[bool]  # Whether it is the best among those that meet the goal.


class Budget(TypedDict):
    """The threshold that flags a share of the rows or, with several classes, that reaches a precision."""

    share: float
    threshold: float
    missed: NotRequired[bool]  # No threshold reaches the precision, and this one comes nearest.


class Half(TypedDict):
    """One half of the histogram, and the field that counts its rows from a threshold up."""

    name: str
    field: str


class Axis(TypedDict):
    kind: Literal["linear", "log", "rank"]
    domain: tuple[float, float]
    ticks: Numbers
    labels: list[str]


# A bar of the histogram. `from` counts its half's rows from its left edge up, and `beyond` from its right edge up.
Bin = TypedDict(
    "Bin", {"side": int, "left": float, "right": float, "from": float, "beyond": float, "Scores": str, "Rows": str}
)


class ThresholdRange(TypedDict):
    """Where 95% of resamples put a threshold that was picked on the page's own rows."""

    low: float
    high: float
    start: float  # The positions of the two ends on the slider's axis.
    end: float
    note: str


class Slider(TypedDict):
    chart: str  # The name of the histogram's spec.
    halves: list[Half]
    aside: tuple[str, str] | None  # The verb beside the box, and the metric that follows it: "Flags", "flagged".
    name: Literal["Threshold", "Tolerance"]
    counted: list[Tally]  # The counts for each per-label threshold that the page starts at or jumps to.
    note: str | None
    axis: Axis
    coarse: NotRequired[bool]  # The stops are so few of the scores that steps between them would be false cliffs.
    complete: bool  # Every distinct score is a stop, so the counts at any threshold are those of the next stop up.
    peak: float | None
    jumps: list[Jump]
    budgets: list[Budget]
    bins: list[Bin]
    tallest: tuple[float, float]
    range: NotRequired[ThresholdRange | None]
    rooted: bool  # Whether the bars are as tall as the square roots of their counts.


class Column(TypedDict):
    name: str
    numeric: bool
    values: list[float | str | None]


# A row's actual value: its class, its labels in ascending order, or a regression's number.
RowLabel: TypeAlias = float | list[int]


class TopScores(TypedDict):
    """Each row's highest scores in descending order, and the classes that they are for."""

    classes: Sequence[Numbers] | NDArray[Any]
    scores: Sequence[Numbers] | NDArray[Any]


class AgainstRest(TypedDict):
    """Some rows of a row table, whether each is of one class (1) or not (0), and its score for that class."""

    code: int
    rows: Numbers
    positive: Numbers
    score: Numbers


class Listed(TypedDict):
    """The row table: some of the user's rows, by column."""

    index: list[int | str]
    indexName: NotRequired[str]
    top: NotRequired[TopScores]
    againstRest: NotRequired[list[AgainstRest]]
    ids: NotRequired[Numbers]  # Each row's position in the user's input or, for a lazy table, in this sample of it.
    labels: NotRequired[list[RowLabel]]
    columns: list[Column]
    pictures: NotRequired[list[int]]  # The key of each row's image.


class Pictures(TypedDict):
    """Some images, by their keys."""

    thumbnails: dict[str, str]  # Data URLs.
    problems: dict[str, str]  # Why an image could not be read.


class Rows(Listed):
    """A row table in which each row's class and score say which cell it is in."""

    actual: Numbers
    predicted: Numbers | None
    score: Numbers | None
    each: NotRequired[Numbers]  # With a threshold for each group or class, the position of each row's own.


class KeptRows(Rows):
    """It holds at least the first `mostWrong` rows of each cell of mistakes, and `mostRight` of the other cells."""

    mostWrong: int
    mostRight: int


class CellList(TypedDict):
    """A row stays in the cell while `under` is below the missed label's threshold, and `over` reaches the added's."""

    cell: Cell
    rows: Numbers
    under: Numbers | None
    over: Numbers | None


class Lists(Listed):
    """A row table with the positions of each cell's rows, for the tasks whose cells are not pairs of classes."""

    lists: list[CellList]


class KeptLists(Lists):
    most: int  # How many rows it holds of each cell.


class Correction(TypedDict):
    """The label or the note that a reader gave to one row."""

    id: int
    index: str
    actual: RowLabel
    corrected: RowLabel | None
    note: str


class Corrections(TypedDict):
    """What a page needs to let the reader correct labels. A page without it offers no editor."""

    fingerprint: str  # Of the rows' index and labels. It goes into the corrections file.
    key: str  # The name under which a browser stores the corrections. It also covers the predictions and the columns.
    spellings: list[str]  # How the corrections file writes each class.
    made: list[Correction]


class NoRows(TypedDict):
    absent: Literal["counts", "withheld"]


class HeatmapCell(TypedDict):
    row: int
    column: int
    count: float
    depth: float
    x: float
    x2: float
    y: float
    y2: float
    Actual: str
    Predicted: str
    Rows: str


class Residuals(TypedDict):
    cells: list[HeatmapCell]
    errors: DataSet
    values: Numbers  # The two ends of the axis of actual and predicted values.
    reach: Numbers  # The two ends of the axis of errors.
    edges: Numbers
    clipped: bool  # Whether the outer bins take in far outliers.


class Tree(TypedDict):
    paths: list[list[str]]  # Each class's nodes from the top down.
    separator: str | None


class Calibration(TypedDict):
    brier: float
    log_loss: float
    ece: float
    reliability: DataSet


class Knobs(TypedDict):
    separation: float
    prevalence: float


class Playground(Knobs):
    rows: int


class GoalStatus(TypedDict):
    """What "met" or "missed" leaves unsaid. `caution` is set if the goal is met as a whole, but not in every group."""

    caution: bool
    note: str


class Against(TypedDict):
    """A model's primary metric minus the best model's. The interval and p-value allow for the number of comparisons."""

    value: float
    low: float | None
    high: float | None
    p_value: float | None
    text: str
    interval: str
    verdict: str


class Model(TypedDict):
    name: str
    threshold: EncodedThreshold
    chosen: Literal["stated", "best", "nearest miss", "shared", "none"]
    meets_goal: bool
    beats_baseline: bool
    pareto: bool
    values: dict[str, float | None]
    secondary: list[float | None]
    status: NotRequired[GoalStatus]
    against: NotRequired[Against | None]
    beats: NotRequired[str]  # Whether it beats the baseline, in words.


class Side(TypedDict):
    """The rows that the model `right` gets right and the model `wrong` does not."""

    right: str
    wrong: str
    count: int
    rows: Listed


class ModelPair(TypedDict):
    test: dict[str, float | None]
    sides: tuple[Side, Side]


class Tradeoff(TypedDict):
    name: str
    titles: DataSet
    points: DataSet
    key: NotRequired[DataSet]
    signed: bool
    percent: bool


class Comparison(TypedDict):
    primary: str
    metrics: list[str]
    baseline: str | None
    tested: Literal["auc", "mae"]  # What the paired test compares.
    limited: bool  # Whether the goal has a limit.
    leader: NotRequired[str | None]  # The best of the models that meet the goal.
    rival: NotRequired[str | None]  # The model that the summary sets beside it.
    secondary: list[str]
    models: list[Model]
    pairs: list[ModelPair]
    curves: DataSet
    thresholds: DataSet
    tradeoffs: list[Tradeoff]


class Nested(TypedDict):
    """One class against the rest or, in a comparison, one model."""

    code: int
    subject: "Subject"


class NumberCell(TypedDict):
    value: float | None
    text: str


class TabData(TypedDict):
    """A panel that is a table beside its charts, for which the front end needs no code."""

    title: str
    note: str
    caption: str
    columns: list[str]
    rows: list[list[str | NumberCell]]
    charts: dict[str, str]  # Each chart's caption, by the name of its spec.
    values: dict[str, object]  # The data sets and parameters that the charts read.


class Each(TypedDict):
    """The groups or classes that have thresholds of their own."""

    by: Literal["group", "class"]
    names: list[str]
    members: list[list[Numbers] | None]  # For each breakdown whose parts consist of whole groups, each part's groups.


class PanelData(TypedDict, total=False):
    """The fields that panels add to a subject."""

    slider: Slider
    each: Each
    constants: Counts  # A binary task's counts when every row is flagged, and when none is.
    rows: KeptRows | NoRows
    lists: KeptLists | NoRows
    corrections: Corrections
    tree: Tree
    residuals: Residuals
    areas: NumbersOrNulls  # Each class's ROC AUC against the rest.
    nested: list[Nested]
    prices: list[Price]
    breakdowns: list[Breakdown]
    groups: list[Part]  # Older pages have `groups` and `folds` in place of `breakdowns`.
    folds: list[Part]
    calibration: Calibration
    comparison: Comparison
    playground: Playground
    tabs: dict[str, TabData]  # By the panel's name.


class PartFields(PanelData):
    """The fields of a subject that are one part's own."""

    facts: list[str]
    views: list[str]
    metrics: list[Baseline]
    known: Known
    goal: Goal | None


class PartPage(TypedDict):
    """What the page needs, beyond its breakdown's counts, to show one part as it shows all rows."""

    place: str  # The positions of its breakdown and of the part, such as "0,3".
    own: PartFields
    counts: Counts  # At the slider's stops.
    counted: list[Counts]  # For each of the slider's `counted`.
    histogram: list[Numbers]  # For each half, the rows from each edge of the `bars` up.
    rooted: bool
    peak: float | None  # The stop, if any, at which its F1 is the highest that any threshold gives.
    grids: list[Numbers]  # A regression's count for each of the `cells` and of the `errors` of all rows.


class Bar(TypedDict):
    left: float
    right: float
    Scores: str


class Focus(TypedDict):
    """The parts that a reader can focus the page on without a kernel, and the bars that their histograms share."""

    parts: list[PartPage]
    bars: list[Bar]
    withheld: list[int]  # The breakdowns whose parts are too small to be shown at `rows=0`.


class SliderData(PanelData):
    """A slider brings the counts at its stops."""

    tally: Tally


class Subject(PanelData):
    """One evaluation, or one comparison."""

    table: str  # The name of its metric table.
    title: str | None
    facts: list[str]
    doubts: list[str]  # The warnings about its input.
    classes: list[str]
    binary: bool
    clustered: NotRequired[bool]  # The rows are in clusters, so counts have products within them, such as `tp_by_fp`.
    noAnswer: NotRequired[bool]  # The given labels may hold no answer, so the matrix always has that column.
    weighted: bool
    views: list[str]
    headline: list[str]
    withholding: NotRequired[list[str]]  # The headline while some rows get no answer, where that differs.
    watched: list[str]  # The metrics that are marked when they do not beat their baseline.
    metrics: list[Baseline]
    known: NotRequired[Known]
    goal: NotRequired[Goal | None]
    summary: Summary | None
    projected: NotRequired[float | None]  # The share of positives that the weights were scaled to.
    tuned: NotRequired[bool]  # Whether the starting threshold was picked on these rows.
    threshold: EncodedThreshold
    stated: bool  # Whether the user gave the starting threshold.
    selection: NotRequired[Cell | None]
    focus: NotRequired[Focus]
    tally: Tally


class Curve(TypedDict):
    """A view that is one chart of the stops, drawn by the spec of the same name."""

    title: str
    label: str
    figures: dict[str, str]  # The metrics beside the title, by their short names.


class Controls(TypedDict):
    """The state of an explorer's controls."""

    threshold: EncodedThreshold
    selection: Cell | None
    extra: Tally | None  # The counts at a threshold that lies between stops.
    knobs: NotRequired[Knobs | None]  # A playground's sliders.
    corrections: NotRequired[list[Correction] | None]
    place: NotRequired[str | None]  # Of the part that the page is focused on.
    part: NotRequired[PartPage | None]  # That part, if the page does not hold it.


class Page(TypedDict):
    format: int
    tables: dict[str, list[Definition]]
    specs: dict[str, Spec]
    curves: dict[str, Curve]
    subject: Subject
    pictures: NotRequired[Pictures]  # A widget's page holds none, and asks the kernel for them.
    state: NotRequired[Controls]  # The exporter adds the controls as they were when the notebook was saved.
