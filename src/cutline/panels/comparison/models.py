"""The table of models: each one's threshold, its metrics and whether it meets the goal."""

import numpy as np

from cutline.comparison.comparison import ComparedModels
from cutline.page.comparison import first_model
from cutline.page.options import Options
from cutline.page.slider.digits import starting_threshold_text
from cutline.page.wording import amount_text, value_text
from cutline.panels.panel import Panel, Privacy, Table


def static_table(comparison: ComparedModels, options: Options) -> Table:
    table, first = comparison.table(), first_model(comparison)
    wanted = dict.fromkeys([comparison.primary, *options.headline_of(first)])
    metrics = [options.aliases.rename(first.metric_table[name]) for name in wanted if name in table]
    columns = ["Model", "Threshold", *(metric.title for metric in metrics), *comparison.secondary.columns]
    if first.limited_metrics:
        columns.append("Goal")
    rows = []
    for name, task in comparison.models.items():
        row = [name, starting_threshold_text(task, private=options.private)]
        row += [value_text(metric, table[metric.name][name], task.limits_on(metric.name)) for metric in metrics]
        row += ["" if np.isnan(value) else amount_text(value) for value in comparison.secondary.loc[name].to_numpy()]
        if first.limited_metrics:
            row.append("met" if table["meets_goal"][name] else "missed")
        rows.append(row)
    return Table("Models", columns, rows)


PANEL = Panel(
    name="models",
    subject=ComparedModels,
    order=10,
    at_rows_0=Privacy.UNCHANGED,  # A threshold that `compare` chose stays, as the manual says.
    static_table=static_table,
)
