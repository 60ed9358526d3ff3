"""A page that would be too large holds most of its groups, periods and folds only at the starting threshold."""

import json

import numpy as np
import pandas as pd
import pytest

import cutline as cl
from cutline.render import size_limit
from cutline.render.builder import MIME_TYPE

GROUPS = 150


def table(rows=3000, groups=GROUPS):
    random = np.random.default_rng(0)
    actual = random.random(rows) < 0.4
    score = 1 / (1 + np.exp(-random.normal(2 * actual - 1)))
    return pd.DataFrame({"y": actual, "s": score, "w": random.random(rows) + 0.1, "g": np.arange(rows) % groups})


def weighted(data, **options):
    return cl.evaluate("y", "s", data=data, weight="w", group="g", **options)


def subject_of(subject, **options):
    return json.loads(cl.show(subject, **options)._repr_mimebundle_()[MIME_TYPE])["subject"]


def following(subject, breakdown=0):
    return [
        index for index, part in enumerate(subject["tally"]["parts"]["breakdowns"][breakdown]) if "stops" not in part
    ]


@pytest.fixture
def no_room(monkeypatch):
    monkeypatch.setattr(size_limit, "MAX_BYTES", 0)


def test_a_report_of_5000_weighted_groups_takes_under_3_mb(tmp_path):
    data = table(100_000, 5_000)
    ev = cl.evaluate("s", predicted=data["s"] * data["w"], data=data, weight="w", group="g")
    assert cl.report(ev, tmp_path / "report.html").stat().st_size < 3_000_000


def test_a_page_that_fits_keeps_every_group():
    assert len(following(subject_of(weighted(table())))) == GROUPS


def test_as_many_groups_follow_the_slider_as_fit(monkeypatch):
    ev = weighted(table())
    monkeypatch.setattr(size_limit, "MAX_BYTES", int(0.9 * size_limit._compressed_size(subject_of(ev))))
    assert len(following(subject_of(ev))) == 100


@pytest.mark.parametrize("rows", [100, 0])
def test_those_with_the_most_mistakes_follow_and_the_rest_are_exact_at_the_start(no_room, rows):
    data = table()
    subject, flagged = subject_of(weighted(data, threshold=0.37), rows=rows), data["s"] >= 0.37
    mistakes = (data["w"] * (flagged != data["y"])).groupby(data["g"]).sum()
    assert following(subject) == sorted(mistakes.nlargest(10).index)
    false_alarms = (data["w"] * (flagged & ~data["y"])).groupby(data["g"]).sum()
    for index, part in enumerate(subject["tally"]["parts"]["breakdowns"][0]):
        if "stops" in part:
            assert part["stops"] == [subject["tally"]["thresholds"].index(0.37)]
            assert part["fields"]["fp"] == pytest.approx(false_alarms[index], rel=1e-12)


def test_a_group_that_is_clearly_worse_follows_and_can_be_focused_on_though_it_has_few_mistakes(no_room):
    data = table(15_000)
    is_worse = data["g"] == 7
    data = data.assign(s=data["s"].mask(is_worse, 1 - data["s"]), w=data["w"].mask(is_worse, 0.01))
    subject = subject_of(weighted(data))
    assert 7 in following(subject) and subject["focus"]["parts"][0]["place"] == "0,7"


def test_a_smaller_breakdown_stays_whole_if_cutting_the_largest_is_enough(monkeypatch):
    ev = weighted(table(6_000, 900).assign(fold=np.arange(6_000) // 50), fold="fold")
    monkeypatch.setattr(size_limit, "MAX_BYTES", int(0.9 * size_limit._compressed_size(subject_of(ev))))
    subject = subject_of(ev)
    assert len(following(subject)) == 100 and len(following(subject, 1)) == 120


def test_a_part_that_can_be_focused_on_follows_the_slider(no_room, monkeypatch):
    monkeypatch.setattr(size_limit, "LEAST_SAVING", 0)
    data = table().assign(fold=np.arange(3000) // 200)
    subject = subject_of(weighted(data, fold="fold"))
    assert len(following(subject)) == 10 and len(following(subject, 1)) == 15


@pytest.mark.parametrize(
    "options",
    [
        {"goal": cl.Goal(max_gap={"recall": 0.5})},
        {"goal": cl.Goal({"recall": 0.5}, each="group")},
        {"threshold": dict.fromkeys(range(GROUPS), 0.4)},
    ],
)
def test_no_group_is_left_out_if_the_goal_or_the_thresholds_need_all(no_room, options):
    assert len(following(subject_of(weighted(table(), **options)))) == GROUPS


def test_a_widget_keeps_every_group(no_room):
    assert len(following(json.loads(cl.explore(weighted(table()))._page)["subject"])) == GROUPS


def test_groups_stay_if_something_else_makes_the_page_large(no_room):
    data = table().assign(text=[np.random.default_rng(row).bytes(100).hex() for row in range(3000)])
    ev = cl.evaluate("y", data["s"].round(1), data=data, group="g")
    assert len(following(subject_of(ev, columns=["text"], rows=1000))) == GROUPS


def test_compared_models_share_the_limit(no_room):
    data = table()
    compared = cl.compare({"a": weighted(data), "b": weighted(data.assign(s=data["s"] ** 2))})
    assert [len(following(one["subject"])) for one in subject_of(compared)["nested"]] == [10, 10]
