"""The seeded predictions that the benchmarks run on."""

import numpy as np
import pandas as pd

MILLION = 1_000_000


def binary(rows: int) -> tuple[np.ndarray, np.ndarray]:
    """Labels of 0 and 1 in int64, 10% positive, and distinct probabilities in float64."""
    random = np.random.default_rng(0)
    actual = (random.random(rows) < 0.1).astype(np.int64)
    return actual, 1 / (1 + np.exp(-random.normal(1.5 * actual - 2)))


def classes(rows: int, count: int) -> tuple[np.ndarray, np.ndarray]:
    """Actual and predicted classes, about 80% right."""
    random = np.random.default_rng(0)
    actual, guess = random.integers(count, size=(2, rows))
    return actual, np.where(random.random(rows) < 0.8, actual, guess)


def class_scores(rows: int, count: int) -> tuple[np.ndarray, np.ndarray]:
    """Actual classes, and a probability in float32 for each class."""
    random = np.random.default_rng(0)
    actual, logits = random.integers(count, size=rows), random.standard_normal((rows, count), np.float32)
    logits[np.arange(rows), actual] += 4
    powers = np.exp(logits)
    return actual, powers / powers.sum(axis=1, keepdims=True)


def texts(rows: int) -> pd.DataFrame:
    names = np.array([f"topic {number:02}" for number in range(20)], object)
    actual, predicted = classes(rows, len(names))
    return pd.DataFrame({"actual": names[actual], "predicted": names[predicted]})


def labels(rows: int, count: int, dtype: type = np.float64) -> tuple[np.ndarray, np.ndarray]:
    """Labels of 0 and 1 in int8, each on 5% of the rows, and their probabilities."""
    random = np.random.default_rng(0)
    tags = (random.random((rows, count)) < 0.05).astype(np.int8)
    return tags, (1 / (1 + np.exp(-random.normal(3 * tags - 3)))).astype(dtype, copy=False)


def groups(rows: int, count: int) -> np.ndarray:
    return np.random.default_rng(2).integers(count, size=rows)


def models(rows: int, count: int) -> tuple[np.ndarray, list[np.ndarray]]:
    """The labels of `binary`, and the probabilities of models that are partly alike."""
    random = np.random.default_rng(3)
    actual, score = binary(rows)
    logit = np.log(score / (1 - score))
    return actual, [1 / (1 + np.exp(-random.normal(logit, 0.3 + i / 50))) for i in range(count)]


def noise(*shape: int) -> np.ndarray:
    return np.random.default_rng(1).random(shape)
