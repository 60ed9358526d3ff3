"""A report with rows=0 still slides."""

import pytest

import cutline as cl


def test_a_report_with_no_rows_has_exact_costs_at_its_stops_and_none_by_group(open_report, fraud):
    goal = cl.Goal({"recall": 0.6}, costs={"fp": 15, "fn": "amount"})
    ev = cl.evaluate("status", "score", data=fraud.rows(), positive="fraud", group="region", goal=goal)
    shown = open_report(ev, rows=0).tab("All metrics")
    for share in (0.2, 0.75):
        assert "cost" in shown.slide(0.5, share).agrees_with(ev)
        assert shown.threshold == pytest.approx(share, abs=0.05)
    cheapest = ev.best(goal=cl.Goal(costs=goal.costs)).metrics["cost"]
    assert shown.press("Lowest cost").agrees_with(ev)["cost"] == pytest.approx(cheapest)
    headings = shown.break_down().view("breakdown").get_by_role("option").all_inner_texts()
    assert "Recall" in headings and not any("cost" in heading.lower() for heading in headings)
