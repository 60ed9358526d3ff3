"""The playground's controls for class separation and prevalence."""

from cutline.page import schema
from cutline.page.options import Options
from cutline.panels.panel import Panel, Privacy
from cutline.tasks.playground import ROWS, PlaygroundTask


def data(task: PlaygroundTask, options: Options) -> schema.PanelData:
    return {"playground": {"separation": task.separation, "prevalence": task.prevalence, "rows": ROWS}}


PANEL = Panel(name="playground", subject=PlaygroundTask, order=0, data=data, at_rows_0=Privacy.UNCHANGED)
