"""Thresholds by group pass between a widget and a real kernel, in both directions."""

from playwright.sync_api import expect

import cutline as cl

CODE = """
random = np.random.default_rng(0)
actual, site = random.random(8_000) < 0.3, random.choice(["north", "south"], 8_000)
ev = cl.evaluate(actual, random.normal(2 * actual - 1), logits=True, group=site, threshold={"north": 0.4, "south": 0.6})
"""


def test_a_groups_threshold_reaches_python_and_follows_it(lab):
    exec("import numpy as np\n" + CODE, names := {"cl": cl})
    shown = lab.show(CODE + "w = cl.explore(ev)\nw")
    box = shown.root.get_by_label("Threshold for south value", exact=True)

    typed = {"north": 0.4, "south": 0.712345}  # This is no stop, so the kernel has to count it.
    box.fill("0.712345")
    box.press("Enter")
    lab.wait_until("w.threshold", typed)
    shown.ready().agrees_with(names["ev"].at(typed))

    assigned = {"north": 0.234567, "south": 0.55}
    lab.python(after=f"w.threshold = {assigned}")
    expect(box).to_have_value("0.55")
    shown.ready().agrees_with(names["ev"].at(assigned))
