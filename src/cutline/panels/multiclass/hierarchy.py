"""The class hierarchy, whose branches the reader can fold."""

from cutline.page import schema
from cutline.page.options import Options
from cutline.panels.panel import Panel, Privacy
from cutline.tasks.multiclass import Multiclass


def data(task: Multiclass, options: Options) -> schema.PanelData:
    tree = task.rows.tree
    assert tree is not None
    return {"tree": {"paths": [[str(node) for node in path] for path in tree.paths], "separator": tree.separator}}


PANEL = Panel(
    name="hierarchy",
    subject=Multiclass,
    applies=lambda task: bool(task.class_paths),
    order=120,
    data=data,
    at_rows_0=Privacy.UNCHANGED,
    rule="A folded branch is one class. Hierarchical metrics count the nodes that two paths share.",
)
