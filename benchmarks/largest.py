"""The subjects that make the largest reports: those at the stated limits, and those that have every option at once."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
import samples

import cutline as cl

ROWS = 100_000
EVERYTHING = {"weight": "weight", "cluster": "patient", "group": "region", "time": "day", "fold": "fold"}
SLICES = {"slices": ["region", "amount"]}


def _table(rows: int) -> pd.DataFrame:
    shop, number, weight = samples.groups(rows, 5_000), np.arange(rows), samples.noise(rows) + 0.1
    day = np.datetime64("2020-01-01") + shop[::-1] % 1_000
    columns = {"shop": shop, "region": shop % 20, "day": day, "patient": number // 4, "fold": number % 5}
    return pd.DataFrame(columns | {"weight": weight, "amount": 100 * weight[::-1]})


def _binary(rows: int, **options: Any) -> cl.Evaluation:
    (actual, score), data = samples.binary(rows), _table(rows)
    return cl.evaluate(actual, np.where(data["region"] == 3, 1 - score, score), data=data, **options)


def _classes(rows: int, count: int, **options: Any) -> cl.Evaluation:
    actual, likely = samples.classes(rows, count)
    score = np.exp(np.random.default_rng(0).normal(7 * (likely[:, None] == np.arange(count))))
    return cl.evaluate(actual, score / score.sum(axis=1, keepdims=True), data=_table(rows), **options)


def _models(rows: int, count: int, **options: Any) -> cl.Comparison:
    (actual, scores), data = samples.models(rows, count), _table(rows)
    return cl.compare({f"model {i}": cl.evaluate(actual, one, data=data, **options) for i, one in enumerate(scores)})


def subjects() -> Iterator[tuple[str, Any, dict[str, Any]]]:
    """Each one's description, the subject, and the options of its report."""
    yield "5,000 groups", _binary(10 * ROWS, group="shop"), {}
    yield "5,000 groups, with weights", _binary(10 * ROWS, group="shop", weight="weight"), {}
    yield "weights, clusters, 20 groups, time, folds and slices", _binary(ROWS, **EVERYTHING), SLICES
    yield "the same with 5,000 groups", _binary(ROWS, **EVERYTHING | {"group": "shop"}), SLICES
    actual, noise = samples.binary(ROWS)[1], samples.noise(ROWS)
    regression = cl.evaluate(actual, predicted=actual * noise, data=_table(ROWS), group="shop", weight="weight")
    yield "a regression in 5,000 groups, with weights", regression, {}
    yield "10 classes in 5,000 groups, with weights", _classes(ROWS, 10, group="shop", weight="weight"), {}
    yield "1,000 classes, with weights", _classes(ROWS // 5, 1_000, weight="weight"), {}
    yield "1,000 labels, with weights", cl.evaluate(*samples.labels(10_000, 1_000), weight=noise[:10_000]), {}
    yield "50 models", _models(ROWS, 50), {}
    yield "20 models in 20 groups, with weights", _models(ROWS // 5, 20, group="region", weight="weight"), {}
