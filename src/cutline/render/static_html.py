"""A page's starting state as HTML without scripts, for mail previews and viewers that have no widgets."""

from markupsafe import Markup

from cutline.charts.feed import ChartValues
from cutline.charts.svg import InvalidSpecError, RendererError, to_svg, warn_of_no_still_charts
from cutline.comparison.comparison import ComparedModels
from cutline.errors import warn
from cutline.page import schema
from cutline.page.comparison import comparison_facts, comparison_summary
from cutline.page.options import Options
from cutline.page.slider.digits import full_threshold_text
from cutline.page.summary import summary
from cutline.panels.panel import Subject, TabContent, Table
from cutline.panels.registry import panels_for
from cutline.render.builder import facts, warnings_of
from cutline.render.charts import PanelChart, captioned_charts
from cutline.render.specs import live_chart

NEW_LINE = Markup("\n")


def static_html(subject: Subject, options: Options, *, titled: bool = True, charts: bool = False) -> str:
    """A report passes `charts`, which adds still charts and the opening summary."""
    figures = _charts(subject, options) if charts else []
    tables = _panel_tables(subject, options)
    warnings = [f"Warning: {warning}" for warning in warnings_of(subject)]
    if isinstance(subject, ComparedModels):
        lines = [
            " · ".join(comparison_facts(subject, options)),
            *warnings,
            *_sentences(comparison_summary(subject, options)),
        ]
        return _html(None, lines, tables, figures)
    lines = [" · ".join(facts(subject, options)), *warnings]
    if subject.threshold is not None:
        lines.append(f"Threshold: {full_threshold_text(subject, options)}{subject.threshold_note}")
    if charts or subject.goal:
        opening = summary(subject, options)
        lines += _sentences(opening)
        if opening["table"]:
            columns, *rows = opening["table"]
            tables.insert(0, Table("The threshold on both sets of rows", columns, rows))
    return _html(subject.name if titled else None, lines, tables, figures)


def _html(title: str | None, lines: list[str], tables: list[Table], charts: list[tuple[str, Markup]]) -> str:
    """`Markup.format` escapes every argument that is not itself markup."""
    parts = [Markup("<p><b>{}</b></p>").format(title)] if title else []
    parts += [Markup("<p>{}</p>").format(line) for line in lines]
    parts += [_table_html(table) for table in tables]
    if charts:
        figures = [Markup("<figure><figcaption>{}</figcaption>{}</figure>").format(*chart) for chart in charts]
        parts.append(Markup('<div class="cl-plain-charts">\n{}\n</div>').format(NEW_LINE.join(figures)))
    return str(
        Markup('<div class="cutline-plain tex2jax_ignore mathjax_ignore">\n{}\n</div>').format(NEW_LINE.join(parts))
    )


def _table_html(table: Table) -> Markup:
    header = Markup().join(Markup('<th scope="col">{}</th>').format(column) for column in table.columns)
    rows = []
    for row in table.rows:
        name, *texts = (cell if isinstance(cell, str) else cell.text for cell in row)
        cells = Markup().join(Markup("<td>{}</td>").format(text) for text in texts)
        rows.append(Markup('<tr><th scope="row">{}</th>{}</tr>').format(name, cells))
    html = Markup("<table><caption>{}</caption>\n<thead><tr>{}</tr></thead><tbody>\n{}\n</tbody></table>")
    return html.format(table.caption, header, NEW_LINE.join(rows))


def _sentences(opening: schema.Summary) -> list[str]:
    if verdict := opening["verdict"]:
        return [f"{verdict['title']} {verdict['text']}", *opening["lines"]]
    return opening["lines"]


def _panel_tables(subject: Subject, options: Options) -> list[Table]:
    tables = []
    for panel in panels_for(subject, options):
        if panel.static_table:
            tables.append(panel.static_table(subject, options))
        elif panel.static_tables:
            tables += panel.static_tables(subject, options)
        elif panel.tab:
            content = panel.content(subject, options)
            assert isinstance(content, TabContent)
            tables.append(content.table)
    return tables


def _charts(subject: Subject, options: Options) -> list[tuple[str, Markup]]:
    figures = []
    for found, values in captioned_charts(subject, options):
        caption = found.chart.caption_for(values)
        try:
            figures.append((caption, _svg(found, values, options)))
        except InvalidSpecError as error:
            warn(f"The still chart {caption!r}, which shows only where scripts are blocked, is left out: {error}.")
        except RendererError as error:
            warn_of_no_still_charts("report", error)
            return []
    return figures


def _svg(found: PanelChart, values: ChartValues, options: Options) -> Markup:
    live = live_chart(found.panel, found.name)
    spec = dict(options.aliases.rename_in_spec(live.spec))
    spec["width"], spec["height"] = found.chart.size
    spec["padding"] = {"left": 5, "top": 5, "bottom": 5, "right": 20}  # The reader's font may be wider than ours.
    spec["params"] = [{"name": param["name"], "value": values[param["name"]]} for param in spec["params"]]
    spec["datasets"] = {name: rows for name, rows in values.items() if name in live.data_sets}
    return Markup(to_svg(spec | {"background": None}))
