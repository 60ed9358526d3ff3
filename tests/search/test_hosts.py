"""Several thresholds on the command line, in the widget and in a page without rows."""

import json

import numpy as np
import pandas as pd
import pytest

import cutline as cl
from cutline.api.evaluation import unwrap
from cutline.cli import main
from cutline.page.options import Options
from cutline.render.builder import describe

RANDOM = np.random.default_rng(0)
Y = np.arange(120) % 2
ROWS = pd.DataFrame({"y": Y, "p": RANDOM.normal(0.35 + 0.3 * Y, 0.15).clip(0, 1), "site": np.arange(120) % 3})


@pytest.fixture
def printed(tmp_path, capsys):
    def run(*options):
        ROWS.to_csv(path := tmp_path / "rows.csv", index=False)
        main(["metrics", str(path), "--actual", "y", "--score", "p", "--json", *options])
        return json.loads(capsys.readouterr().out)

    return run


def test_the_command_line_finds_and_takes_thresholds_by_group(printed):
    ev = cl.evaluate("y", "p", group="site", data=ROWS)
    found = printed("--group", "site", "--threshold", "best", "--best-each", "group")
    assert found["threshold"] == {str(site): value for site, value in ev.best(each="group").threshold.items()}
    stated = printed("--group", "site", "--threshold", "0=0.4", "--threshold", "1=0.5", "--threshold", "2=0.6")
    assert stated["recall"] == pytest.approx((ROWS.p >= ROWS.site.map({0: 0.4, 1: 0.5, 2: 0.6}))[Y == 1].mean())


def test_the_command_line_finds_a_zone(printed):
    point = cl.evaluate("y", "p", data=ROWS).best(goal=cl.Goal({"answer_precision": 0.95}), zone=True)
    found = printed("--threshold", "best", "--zone", "--at-least", "answer_precision=0.95")
    assert tuple(found["threshold"]) == point.threshold


def test_a_widget_gains_its_sliders_and_follows_them():
    widget = cl.explore("y", "p", group="site", data=ROWS)
    widget.threshold = {2: 0.6, 1: 0.5, 0: 0.4}
    assert json.loads(widget.get_state()["_page"])["subject"]["each"]["names"] == ["0", "1", "2"]
    assert widget.get_state()["threshold"] == {"each": [0.4, 0.5, 0.6], "by": "group"}
    widget.set_state({"threshold": {"each": [0.4, 0.123, 0.6], "by": "group"}})
    assert widget.threshold == {0: 0.4, 1: 0.123, 2: 0.6}
    flagged = ROWS.p >= ROWS.site.map(widget.threshold)
    assert widget.get_state()["_extra"]["fields"]["fp"] == flagged[Y == 0].sum() == widget.evaluation.matrix().fp


def test_without_rows_no_stop_is_one_amount_away_from_the_starting_thresholds():
    second_caught = ROWS.query("y == 1 and site == 2 and p >= 0.5").p.nsmallest(2).max()
    rows, start = ROWS.assign(amount=np.arange(1, 121)), {0: 0.5, 1: 0.5, 2: second_caught}
    ev = cl.evaluate("y", "p", group="site", data=rows, threshold=start, goal=cl.Goal(costs={"fn": "amount"}))
    stops = describe(unwrap(ev), Options(private=True))["tally"]["thresholds"]
    positives = rows[Y == 1]
    caught = positives.p >= positives.site.map(start)
    assert (caught != (positives.p >= 0.5)).sum() == 1
    assert stops and not {(caught != (positives.p >= stop)).sum() for stop in stops} & {1, 2}
