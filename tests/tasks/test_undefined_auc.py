"""An undefined AUC is left out of the averages."""

import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn.metrics import roc_auc_score

import cutline as cl

AVERAGES = ["roc_auc_macro", "roc_auc_weighted"]


def test_a_class_that_is_predicted_but_never_actual_is_left_out():
    ev = cl.evaluate([0, 1, 0, 1], [[0.8, 0.1, 0.1], [0.1, 0.8, 0.1], [0.3, 0.3, 0.4], [0.2, 0.7, 0.1]])
    assert ev.metrics()[AVERAGES].tolist() == [1, 1]
    assert ev.baseline()[AVERAGES].tolist() == [0.5, 0.5]


@pytest.mark.parametrize("lazy", [False, True])
def test_groups_and_folds_average_over_their_own_classes(lazy):
    random = np.random.default_rng(0)
    actual = random.integers(4, size=200)
    scores = random.normal(np.eye(4)[actual])
    data = pd.DataFrame(scores, columns=list("abcd")).assign(y=np.array(list("abcd"))[actual], g=actual // 2)
    table = pl.from_dict(data.to_dict("list")).lazy() if lazy else data
    ev = cl.evaluate("y", list("abcd"), data=table, group="g", fold="g")
    expected = [np.mean([roc_auc_score(own.y == k, own[k]) for k in set(own.y)]) for _, own in data.groupby("g")]
    for parts in (ev.by_group(), ev.by_fold()):
        assert parts["roc_auc_macro"].tolist() == pytest.approx(expected)


def test_a_label_that_every_row_has_changes_no_average_interval_or_test():
    random = np.random.default_rng(0)
    actual = np.column_stack([random.random((80, 2)) < [0.3, 0.6], np.ones(80, bool)])
    scores = [1 / (1 + np.exp(-random.normal(actual * lead))) for lead in (1, 2)]
    three, two = ({str(i): cl.evaluate(actual[:, :k], s[:, :k]) for i, s in enumerate(scores)} for k in (3, 2))
    expected = [roc_auc_score(actual[:, :2], scores[0][:, :2], average=over) for over in ("macro", "weighted")]
    assert three["0"].metrics()[AVERAGES].tolist() == pytest.approx(expected)
    assert three["0"].baseline()[AVERAGES].tolist() == [0.5, 0.5]
    pd.testing.assert_frame_equal(*(models["0"].intervals().loc[AVERAGES] for models in (three, two)))
    pd.testing.assert_series_equal(*(cl.compare(models).test("0", "1").drop("mcnemar_p") for models in (three, two)))


def test_the_average_is_undefined_when_every_auc_is():
    ev = cl.evaluate([0, 0], [[0.8, 0.1, 0.1], [0.1, 0.8, 0.1]], labels=[0, 1, 2])
    assert ev.metrics()[AVERAGES].isna().all() and ev.baseline()[AVERAGES].isna().all()
