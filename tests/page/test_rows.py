import numpy as np
import pandas as pd
import pytest

import cutline as cl
from cutline.api.subjects import unwrap_subject
from cutline.page.options import Options
from cutline.page.rows.ranking import lowest_in_each
from cutline.render.builder import describe

RANDOM = np.random.default_rng(0)
KEYS = {
    "tied": RANDOM.integers(0, 300, 20_000) * 1.0,
    "rising": np.arange(20_000.0),
    "falling": -np.arange(20_000.0),
    "none": None,
}


@pytest.mark.parametrize("kind", KEYS)
@pytest.mark.parametrize("count", [1, 7])
def test_each_group_leads_with_the_rows_that_a_full_sort_puts_first(kind, count):
    groups = np.random.default_rng(1).geometric(0.2, 20_000)
    frame = pd.DataFrame({"group": groups, "key": 0 if KEYS[kind] is None else KEYS[kind], "row": range(20_000)})
    expected = frame.sort_values(["group", "key", "row"]).groupby("group").head(count)
    found, ranks = lowest_in_each(groups, KEYS[kind], count)
    assert found.tolist() == expected["row"].tolist()
    assert ranks.tolist() == expected.groupby("group").cumcount().tolist()


def test_a_named_index_heads_its_column():
    data = pd.DataFrame({"y": [0, 1], "s": [0.2, 0.8]}, pd.Index([7, 9], name="order"))
    assert describe(unwrap_subject(cl.evaluate("y", "s", data=data)), Options())["rows"]["indexName"] == "order"
