import json

import numpy as np
import pytest

import cutline as cl
from cutline.api.evaluation import unwrap
from cutline.thresholds.apply import binary_answers
from cutline.thresholds.kinds import (
    PerClass,
    PerGroup,
    PerLabel,
    Single,
    Zone,
    as_option,
    decode,
    encode,
    from_value,
    to_value,
)


@pytest.mark.parametrize(
    ("threshold", "value", "on_page", "option"),
    [
        (None, None, "null", ""),
        (Single(0.3), 0.3, "0.3", "0.3"),
        (Zone(0.2, 0.6), (0.2, 0.6), "[0.2, 0.6]", "0.2:0.6"),
        (PerLabel(("sea", "dog"), (0.4, 0.1)), {"sea": 0.4, "dog": 0.1}, '{"each": [0.4, 0.1]}', "sea=0.4 dog=0.1"),
    ],
)
def test_each_kind_has_a_form_for_python_the_page_and_the_command_line(threshold, value, on_page, option):
    assert to_value(threshold) == value and from_value(value) == threshold
    assert json.dumps(encode(threshold)) == on_page and decode(json.loads(on_page), ["sea", "dog"]) == threshold
    assert as_option(threshold) == option


def test_the_page_says_whether_several_thresholds_are_by_group_or_by_class():
    groups = cl.evaluate([0, 1], [0.2, 0.9], group=["west", "east"])
    by_group, by_class = PerGroup(("east", "west"), (0.4, 0.1)), PerClass(("sea", "dog"), (0.4, 0.1))
    assert encode(by_group) == {"each": [0.4, 0.1], "by": "group"} and as_option(by_group) == "east=0.4 west=0.1"
    for threshold in (by_group, by_class):
        assert decode(encode(threshold), ["sea", "dog"], unwrap(groups).rows.groups) == threshold


def test_a_score_at_the_threshold_counts_as_above_it():
    score = np.array([0.1, 0.2, 0.5, 0.6])
    assert binary_answers(Single(0.5), score).tolist() == [1, 1, 0, 0]
    assert binary_answers(Zone(0.2, 0.6), score).tolist() == [1, 2, 2, 0]


def test_an_evaluation_returns_its_threshold_as_a_plain_value():
    binary = cl.evaluate([0, 1], [0.2, 0.9])
    tags = cl.evaluate([[1, 0], [0, 1]], [[0.9, 0.2], [0.1, 0.8]], labels=["sea", "dog"])
    assert type(binary.at(np.float32(0.5)).threshold) is float and binary.at([0.2, 0.6]).threshold == (0.2, 0.6)
    assert list(tags.at({"dog": 0.1, "sea": 0.4}).threshold.items()) == [("sea", 0.4), ("dog", 0.1)]
    with pytest.raises(cl.InputError, match=r"threshold: got \(0.2, 0.6\)"):
        unwrap(tags).at(Zone(0.2, 0.6))
