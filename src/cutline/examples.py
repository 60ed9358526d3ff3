"""Small example evaluations. None of them needs a network.

>>> import cutline as cl
>>> cl.examples.contracts().task
'binary'
"""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from cutline.api.evaluate import evaluate, from_counts
from cutline.api.evaluation import Evaluation, unwrap

__all__ = [
    "animals",
    "breast_cancer",
    "contracts",
    "digits",
    "fraud",
    "house_prices",
    "loans",
    "news",
    "photo_tags",
    "tickets",
]


def __dir__() -> list[str]:
    return __all__


def contracts() -> Evaluation:
    """100 contracts, 5 of them high-risk. The model is 95% accurate, and so is always predicting "low-risk".

    >>> import cutline as cl
    >>> float(cl.examples.contracts().metrics()["accuracy"])
    0.95
    """
    labels = ["high-risk", "low-risk"]
    return from_counts([[1, 4], [1, 94]], rows="actual", labels=labels, positive="high-risk", name="Contracts")


def news() -> Evaluation:
    """98 articles in five topics.

    >>> import cutline as cl
    >>> cl.examples.news().labels
    ['Business', 'Politics', 'Sports', 'Technology', 'Health']
    """
    counts = [[17, 3, 2, 3, 2], [1, 12, 0, 1, 2], [0, 1, 16, 0, 1], [3, 3, 1, 13, 1], [0, 0, 0, 0, 16]]
    labels = ["Business", "Politics", "Sports", "Technology", "Health"]
    return from_counts(counts, rows="predicted", labels=labels, name="News topics")


def breast_cancer() -> Evaluation:
    """569 tumours (Wolberg, Street and Mangasarian), scored out of fold. Needs scikit-learn.

    The logistic regression sees three of the thirty measurements, so that there is a trade-off to explore.

    >>> import cutline as cl
    >>> cl.examples.breast_cancer().labels
    ['malignant', 'benign']
    """
    bunch = _bundled("breast_cancer")
    features = bunch.data[["mean radius", "mean texture", "mean smoothness"]]
    diagnosis = bunch.target_names[bunch.target]
    data = features.assign(diagnosis=diagnosis, score=_out_of_fold(features, diagnosis == "malignant")[:, 1])
    return evaluate("diagnosis", "score", data=data, positive="malignant", name="Breast cancer")


def digits() -> Evaluation:
    """1,797 handwritten digits (Alpaydin and Kaynak), scored out of fold. Needs scikit-learn.

    If Pillow is installed, the explorer and reports show each row's picture.

    >>> import cutline as cl
    >>> len(cl.examples.digits().labels)
    10
    """
    bunch = _bundled("digits")
    task = unwrap(evaluate(bunch.target, _out_of_fold(bunch.data, bunch.target), name="Handwritten digits"))
    assert task.rows.source is not None
    dark_on_white = (255 - bunch.images * 255 / 16).round().astype(np.uint8)
    source = replace(task.rows.source, images=dark_on_white)
    return Evaluation(replace(task, rows=replace(task.rows, source=source)))


def fraud(rows: int = 50_000, seed: int = 0) -> Evaluation:
    """Synthetic card payments with an `amount` and a `region`, which is their group. The model is weaker in the West.

    >>> import cutline as cl
    >>> list(cl.examples.fraud().rows(actual="fraud", predicted="ok").columns)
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


def loans(rows: int = 20_000, seed: int = 0) -> Evaluation:
    """Synthetic loans from two years. The model is 87% right, but has blind spots and gets worse at the end.

    It is weak on self-employed applicants who came through a broker, and where the income is missing. It flags young
    applicants too readily, and in the last three months it misses more defaults.

    >>> import cutline as cl
    >>> cl.examples.loans().slices()["slice"][0]
    'employment = self-employed and channel = broker'
    """
    random = np.random.default_rng(seed)
    age = (19 + random.gamma(3, 7.5, rows)).clip(max=85).astype(int)
    income = random.lognormal(10.7, 0.45, rows).round(-2)
    data = pd.DataFrame(
        {
            "loan_id": np.arange(rows) + 100_000,
            "date": pd.Timestamp("2024-01-01") + pd.to_timedelta(np.sort(random.integers(731, size=rows)), "D"),
            "age": age,
            "age_band": np.select([age <= 30, age <= 50], ["30 or under", "31 to 50"], "over 50"),
            "sex": random.choice(["female", "male"], rows),
            "employment": random.choice(["employed", "self-employed", "other"], rows, p=[0.65, 0.2, 0.15]),
            "channel": random.choice(["branch", "web", "broker"], rows, p=[0.35, 0.4, 0.25]),
            "income": np.where(random.random(rows) < 0.05, np.nan, income),
            "amount": random.lognormal(9, 0.7, rows).round(-2),
        }
    )
    defaults = random.random(rows) < 0.3
    is_blind_spot = (data["employment"] == "self-employed") & (data["channel"] == "broker")
    signal = np.select([is_blind_spot, data["income"].isna(), data["date"] >= "2025-10-01"], [0.9, 2.2, 2.9], 3.9)
    logit = random.normal(-2.55 + np.where(defaults, signal, 1.0 * (age <= 30)), 1.55)
    data = data.assign(outcome=np.where(defaults, "default", "repaid"), score=1 / (1 + np.exp(-logit)))
    return evaluate("outcome", "score", data=data, positive="default", name="Loan defaults")


def tickets(rows: int = 5_000, seed: int = 0) -> Evaluation:
    """Synthetic support tickets, routed to one of five teams at a confidence of 60% or more, or else to a person.

    >>> import cutline as cl
    >>> cl.examples.tickets().matrix().counts.shape
    (5, 6)
    """
    random = np.random.default_rng(seed)
    teams = ["billing", "refunds", "delivery", "account", "bugs"]
    actual = random.choice(len(teams), rows, p=[0.3, 0.15, 0.3, 0.15, 0.1])
    signal = np.eye(len(teams)) * 4
    signal[0, 1] = signal[1, 0] = 2
    logits = random.normal(signal[actual], 1.6)
    return evaluate(actual, logits, labels=dict(enumerate(teams)), logits=True, threshold=0.6, name="Support tickets")


def animals(rows: int = 3_000, seed: int = 0) -> Evaluation:
    """Synthetic photos of animals in a hierarchy of uneven depth. Close relatives are confused most often.

    >>> import cutline as cl
    >>> cl.examples.animals().at_level(1).labels
    ['bird', 'fish', 'mammal']
    """
    random = np.random.default_rng(seed)
    kinds = {"bird": "crow gull owl", "mammal/cat": "lion lynx tiger", "mammal/dog": "fox wolf", "mammal": "deer"}
    labels = sorted(["fish", *(f"{branch}/{name}" for branch, names in kinds.items() for name in names.split())])
    nodes = [set(label.split("/")) for label in labels]
    signal = np.array([[1.3 * len(a & b) / len(a) ** 0.5 + 2 * (a == b) for b in nodes] for a in nodes])
    actual = random.integers(len(labels), size=rows)
    logits = random.normal(signal[actual], 1.3)
    return evaluate(actual, logits, labels=dict(enumerate(labels)), logits=True, hierarchy="/", name="Animals")


def photo_tags(rows: int = 5_000, seed: int = 0) -> Evaluation:
    """Synthetic photos with any number of tags. Lakes are often tagged as sea, and 1 in 1,000 has a rainbow.

    >>> import cutline as cl
    >>> cl.examples.photo_tags().confusions().iloc[0, :2].tolist()
    ['lake', 'sea']
    """
    random = np.random.default_rng(seed)
    shares = {"people": 0.45, "sea": 0.2, "lake": 0.12, "sunset": 0.1, "dog": 0.05, "rainbow": 0.001}
    actual = random.random((rows, len(shares))) < list(shares.values())
    signal = np.diag([4.5, 4.2, 2.8, 4, 3.6, 3])
    signal[2, 1] = 2.4
    logits = random.normal(actual @ signal - [2.2, 2.6, 2.8, 3, 3.2, 5], 1.1)
    return evaluate(actual, logits, labels=list(shares), logits=True, name="Photo tags")


def house_prices(rows: int = 2_000, seed: int = 0) -> Evaluation:
    """Synthetic prices in thousands, with the `district` as their group. The model underestimates expensive houses.

    >>> import cutline as cl
    >>> list(cl.examples.house_prices().rows().columns)
    ['price', 'estimate', 'district']
    """
    random = np.random.default_rng(seed)
    district = random.choice(["Centre", "Harbour", "Suburbs"], rows, p=[0.25, 0.15, 0.6])
    worth = random.normal(np.where(district == "Suburbs", -0.15, 0.3), 0.33)
    estimate = random.normal(0.85 * worth, np.where(district == "Harbour", 0.17, 0.09))
    data = pd.DataFrame({"price": 320 * np.exp(worth), "estimate": 320 * np.exp(estimate), "district": district})
    return evaluate("price", predicted="estimate", data=data.round(1), group="district", name="House prices")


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
