"""The search for weak slices against sliceline, and how its time and memory grow with the rows."""

import tracemalloc
from collections.abc import Iterator

import numpy as np
import pandas as pd
from samples import MILLION
from sliceline.slicefinder import Slicefinder
from timing import Line, spell, timed

import cutline as cl

FEATURES = [f"{kind}{number}" for kind in ("category", "number") for number in range(10)]
PLANTED = "category0 == 'a' and category1 == 'b'"


def table(rows: int) -> pd.DataFrame:
    """Ten columns of five categories and ten of numbers. 4% of the rows have 2.5 times the error rate of 10%."""
    random = np.random.default_rng(0)
    data = pd.DataFrame(
        {name: random.choice(list("abcde"), rows) for name in FEATURES[:10]}
        | {name: random.normal(size=rows) for name in FEATURES[10:]}
    )
    actual = random.random(rows) < 0.3
    return data.assign(
        actual=actual, predicted=actual ^ (random.random(rows) < np.where(data.eval(PLANTED), 0.25, 0.1))
    )


def by_cutline(data: pd.DataFrame) -> str:
    return cl.evaluate("actual", predicted="predicted", data=data).slices()["query"][0]


def by_sliceline(coded: np.ndarray, errors: np.ndarray) -> Slicefinder:
    return Slicefinder(alpha=0.95, k=10, max_l=2, min_sup=10, verbose=False).fit(coded, errors)


def peak_memory(data: pd.DataFrame) -> float:
    tracemalloc.start()
    by_cutline(data)
    peak = tracemalloc.get_traced_memory()[1] / 1e6
    tracemalloc.stop()
    return peak


def slices() -> Iterator[Line]:
    small, large = table(100_000), table(MILLION)
    # sliceline takes only categories, so it is given each number's decile. That step is not timed.
    columns = [small[name].factorize(sort=True)[0] for name in FEATURES[:10]]
    coded = np.column_stack([*columns, *(pd.qcut(small[name], 10, labels=False) for name in FEATURES[10:])])
    errors = (small["actual"] != small["predicted"]).to_numpy(float)
    (ours, query), (theirs, finder) = timed(lambda: by_cutline(small)), timed(lambda: by_sliceline(coded, errors))
    assert query == PLANTED, "cutline missed the planted slice"
    assert list(finder.top_slices_[0][:2]) == [0, 1], "sliceline missed the planted slice"
    measured = f"{spell(ours)}; sliceline {spell(theirs)}"
    yield Line("weak slices, 100,000 rows, 20 columns", measured, theirs / ours, "× as fast", 20, 50, True)

    longer = timed(lambda: by_cutline(large))[0]
    yield Line("the same, to 1M rows: time", f"{spell(ours)} to {spell(longer)}", longer / ours, "× as long", 13, 10)
    before, after = peak_memory(small), peak_memory(large)
    yield Line("the same: extra peak memory", f"{before:.0f} MB to {after:.0f} MB", after / before, "× as much", 11, 10)
