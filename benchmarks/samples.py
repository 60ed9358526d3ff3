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


def texts(rows: int) -> pd.DataFrame:
    names = np.array([f"topic {number:02}" for number in range(20)], object)
    actual, predicted = classes(rows, len(names))
    return pd.DataFrame({"actual": names[actual], "predicted": names[predicted]})


def noise(*shape: int) -> np.ndarray:
    return np.random.default_rng(1).random(shape)
