"""Laws that hold for every metric in the tables, so that a new one is tested at once."""

from types import SimpleNamespace

import numpy as np
import pytest

import cutline as cl


@pytest.fixture(params=[(classes, seed) for classes in (2, 4) for seed in range(4)], ids=str)
def sample(request):
    classes, seed = request.param
    random = np.random.default_rng(seed)
    actual = random.integers(0, classes, 60)
    scores = (random.integers(0, 6, (60, classes)) + 2 * np.eye(classes)[actual]) / 7
    return SimpleNamespace(actual=actual, scores=scores, weight=random.lognormal(size=60), random=random)


def numbers(actual, scores, **options):
    ev = cl.evaluate(actual, scores, **options)
    return np.concatenate([ev.metrics(), ev.baseline()])


def same(expected):
    return pytest.approx(expected, rel=1e-12, abs=1e-12, nan_ok=True)


def test_row_order_changes_nothing(sample):
    order = sample.random.permutation(60)
    shuffled = numbers(sample.actual[order], sample.scores[order], weight=sample.weight[order])
    assert shuffled == same(numbers(sample.actual, sample.scores, weight=sample.weight))


def test_the_spelling_of_labels_changes_nothing(sample):
    names = np.array(["z", "猫", "007", "None"])[: sample.scores.shape[1]]
    assert numbers(names[sample.actual], sample.scores, labels=names) == same(numbers(sample.actual, sample.scores))


def test_a_weight_of_two_is_a_repeated_row_and_zero_an_absent_one(sample):
    times = sample.random.integers(0, 3, 60)
    repeated = numbers(sample.actual.repeat(times), sample.scores.repeat(times, axis=0))
    assert numbers(sample.actual, sample.scores, weight=times) == same(repeated)


def test_the_scale_of_weights_changes_nothing(sample):
    scaled = numbers(sample.actual, sample.scores, weight=sample.weight * 1e-9)
    assert scaled == same(numbers(sample.actual, sample.scores, weight=sample.weight))


def test_a_matrix_gives_the_metrics_of_its_rows(sample):
    ev = cl.evaluate(sample.actual, sample.scores, weight=sample.weight)
    again = cl.from_counts(ev.matrix().counts.T, rows="predicted").metrics()
    assert again.to_numpy() == same(ev.metrics()[again.index].to_numpy())


def test_a_row_of_weight_zero_adds_no_class_and_no_threshold():
    ev = cl.evaluate([0, 1, 2], [0.2, 0.8, 7], weight=[1, 1, 0])
    assert (ev.labels, ev.threshold, len(ev.curve()), ev.dropped) == ([1, 0], 0.5, 3, 0)
