"""The metric tables, by the name that an evaluation gives as `_table_name`."""

from cutline.metrics.binary import BINARY
from cutline.metrics.multiclass import MULTICLASS
from cutline.metrics.multilabel import MULTILABEL
from cutline.metrics.regression import REGRESSION
from cutline.metrics.zone import ZONE

TABLES = {"binary": BINARY, "zone": ZONE, "multiclass": MULTICLASS, "multilabel": MULTILABEL, "regression": REGRESSION}
# Every name that a goal may use. Where tables share one, its direction and its range are the same.
METRICS = {name: metric for table in reversed(TABLES.values()) for name, metric in table.items()}
