"""Seeded tables with a known weak slice, or with none."""

import numpy as np
import pandas as pd

import cutline as cl

# Each holds 4% of the rows. `echo` follows `x`, and `near_region` follows `region`.
PLANTED = {
    "value": "shop == 's3'",
    "pair": "region == 'north' and device == 'phone'",
    "tail": "x > 1.75",
    "value and cut": "region == 'north' and u > 0.8",
    "missing": "income.isna()",
    "range": "u > 0.5 and u <= 0.54",
}


def features(rows, seed):
    random = np.random.default_rng(seed)
    regions = ["north", "south", "east", "west", "centre"]
    x, region = random.normal(size=rows), random.choice(regions, rows)
    return pd.DataFrame(
        {
            "shop": random.choice([f"s{number}" for number in range(25)], rows),
            "region": region,
            "near_region": np.where(random.random(rows) < 0.8, region, random.choice(regions, rows)),
            "device": random.choice(["phone", "tablet", "laptop", "desktop", "watch"], rows),
            "x": x,
            "echo": 0.9 * x + 0.19**0.5 * random.normal(size=rows),
            "u": random.random(rows),
            "age": random.integers(18, 90, rows),
            "member": random.random(rows) < 0.3,
            "income": np.where(random.random(rows) < 0.04, np.nan, random.lognormal(10, 1, rows)),
        }
    )


def with_errors(data, rate, seed=0, **options):
    """A binary evaluation in which each row is wrong with this probability."""
    random = np.random.default_rng([seed, 1])
    actual = random.random(len(data)) < 0.4
    flagged = actual ^ (random.random(len(data)) < rate)
    score = (flagged + random.random(len(data))) / 2
    return cl.evaluate("y", "p", data=data.assign(y=actual, p=score), **options)


def selected(data, query):
    return data.eval(query, engine="python").to_numpy(bool)


def overlap(first, second):
    return (first & second).sum() / (first | second).sum()
