"""Small evaluations to try things on. None needs a network."""

from typing import Any

import numpy as np
import pandas as pd

from cutline.tasks.entry import evaluate, from_counts
from cutline.tasks.evaluation import Evaluation

__all__ = ["breast_cancer", "contracts", "digits", "fraud", "news"]


def contracts() -> Evaluation:
    """100 contracts, 5 of them high-risk. The model is 95% accurate, and so is always answering "low-risk".

    >>> float(contracts().metrics()["accuracy"])
    0.95
    """
    labels = ["high-risk", "low-risk"]
    return from_counts([[1, 4], [1, 94]], rows="actual", labels=labels, positive="high-risk", name="Contracts")


def news() -> Evaluation:
    """98 articles in five topics.

    >>> news().labels
    ['Business', 'Politics', 'Sports', 'Technology', 'Health']
    """
    counts = [[17, 3, 2, 3, 2], [1, 12, 0, 1, 2], [0, 1, 16, 0, 1], [3, 3, 1, 13, 1], [0, 0, 0, 0, 16]]
    labels = ["Business", "Politics", "Sports", "Technology", "Health"]
    return from_counts(counts, rows="predicted", labels=labels, name="News topics")


def breast_cancer() -> Evaluation:
    """569 tumours (Wolberg, Street and Mangasarian), scored out of fold. Needs scikit-learn.

    The logistic regression sees three of the thirty measurements, so that there is a trade-off to explore.

    >>> breast_cancer().labels
    ['malignant', 'benign']
    """
    bunch = _bundled("breast_cancer")
    features = bunch.data[["mean radius", "mean texture", "mean smoothness"]]
    diagnosis = bunch.target_names[bunch.target]
    data = features.assign(diagnosis=diagnosis, score=_out_of_fold(features, diagnosis == "malignant")[:, 1])
    return evaluate("diagnosis", "score", data=data, positive="malignant", name="Breast cancer")


def digits() -> Evaluation:
    """1,797 handwritten digits (Alpaydin and Kaynak), scored out of fold. Needs scikit-learn.

    >>> len(digits().labels)
    10
    """
    bunch = _bundled("digits")
    return evaluate(bunch.target, _out_of_fold(bunch.data, bunch.target), name="Handwritten digits")


def fraud(rows: int = 50_000, seed: int = 0) -> Evaluation:
    """Made-up card payments with an `amount` and a `region`, which is their group. The model is weaker in the West.

    >>> list(fraud().rows(actual="fraud", predicted="ok").columns)
    ['status', 'score', 'amount', 'region']
    """
    random = np.random.default_rng(seed)
    region = random.choice(["North", "South", "East", "West", "Islands"], rows, p=[0.35, 0.3, 0.2, 0.147, 0.003])
    is_fraud = random.random(rows) < 0.063
    logit = random.normal(-2, 1.1, rows) + is_fraud * np.where(region == "West", 1.7, 2.7)
    data = pd.DataFrame(
        {
            "status": np.where(is_fraud, "fraud", "ok"),
            "score": 1 / (1 + np.exp(-logit)),
            "amount": random.lognormal(3.4 + 0.8 * is_fraud, 1).round(2),
            "region": region,
        }
    )
    return evaluate("status", "score", data=data, positive="fraud", group="region", name="Card fraud")


def _bundled(name: str) -> Any:
    try:
        from sklearn import datasets
    except ImportError:
        raise ImportError(f"examples.{name}() needs scikit-learn: pip install scikit-learn") from None
    return getattr(datasets, f"load_{name}")(as_frame=True)


def _out_of_fold(features: pd.DataFrame, labels: Any) -> Any:
    from sklearn.linear_model import LogisticRegression
    from sklearn.model_selection import cross_val_predict
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler

    model = make_pipeline(StandardScaler(), LogisticRegression(max_iter=1000))
    return cross_val_predict(model, features, labels, cv=5, method="predict_proba")
