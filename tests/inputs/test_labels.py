import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import confusion_matrix

import cutline as cl

ROWS = 100_001  # Enough for several batches, and for whole numbers to be coded without hashing.


@pytest.mark.parametrize(
    ("common", "rare", "dtype"),
    [
        ([0, 1, 2], 1, "int64"),
        ([-128, 127], 5, "int8"),
        ([3, 200, 255], 4, "uint8"),
        ([-5_000, 0], 5_000, "int32"),
        ([0, 1], 65_536, "int64"),
        ([2**40, 2**40 + 1], 2**40 + 2, "uint64"),
        ([False], True, "bool"),
    ],
)
@pytest.mark.parametrize("weighted", [False, True])
def test_many_whole_numbers_are_counted_as_scikit_learn_counts_them(common, rare, dtype, weighted):
    random = np.random.default_rng(0)
    actual, predicted = random.choice(common, (2, ROWS)).astype(dtype)
    actual[7] = rare
    weight = random.random(ROWS) if weighted else None
    counts = cl.evaluate(actual, predicted=predicted, weight=weight, task="multiclass").matrix().counts
    assert [(type(one), one) for one in counts.index] == [(type(one), one) for one in sorted({*common, rare})]
    assert counts.to_numpy() == pytest.approx(confusion_matrix(actual, predicted, sample_weight=weight))


def test_among_many_rows_the_first_unlisted_label_is_named():
    actual = np.arange(ROWS) % 2
    actual[[3, 8]] = 9, 4
    with pytest.raises(cl.InputError, match="row 3 is 9"):
        cl.evaluate(actual, predicted=actual, labels=[0, 1])


def test_later_changes_to_the_callers_labels_change_nothing():
    actual = (np.arange(ROWS) % 3).astype(np.int16)
    ev = cl.evaluate(pd.Series(actual, copy=False), predicted=actual)
    actual[:] = 0
    assert ev.per_class()["tp"].tolist() == [33_334, 33_334, 33_333]
