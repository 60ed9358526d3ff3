"""On the live page, a value beside its limit reads on its own side of it."""

from playwright.sync_api import expect

import cutline as cl

GOAL = cl.Goal({"recall": 0.8})


def catching(caught, **options):
    predicted = [1] * caught + [0] * (2600 - caught)
    return cl.evaluate([1] * 2500 + [0] * 100, predicted=predicted, positive=1, goal=GOAL, **options)


def test_a_near_miss_reads_as_one_in_the_metrics_the_matrix_and_the_groups(open_report):
    shown = open_report(catching(1999, group=["north"] * 2550 + ["south"] * 50))
    expect(shown.view("metrics").locator("[data-metric=recall]")).to_have_text("79.96%")
    expect(shown.view("matrix")).to_contain_text("79.96% of")
    expect(shown.break_down(metric="recall").view("breakdown").locator("[data-part=recall]").first).to_have_text(
        "79.96%"
    )


def test_models_on_either_side_of_the_limit_read_so(open_report):
    shown = open_report(cl.compare({"under": catching(1999), "over": catching(2001)}, goal=GOAL))
    assert [row["Recall"] for row in shown.table("models")] == ["79.96%", "80.04%"]
