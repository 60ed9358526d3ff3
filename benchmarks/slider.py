"""How long one move of the slider takes in Chromium, with every view of a report on screen and a cell's rows open."""

import tempfile
from pathlib import Path

import numpy as np
from browser import chromium

import cutline as cl

MOVES, RUNS = 200, 5
# A move starts at the top of a frame and ends with the first task after it: scripts, style, layout and paint.
DRAG = """async (moves) => {
  const slider = document.querySelector("input[type=range]");
  const shown = () => document.querySelector("[data-metric=threshold]")?.dataset.value;
  const times = [];
  for (let i = 0; i < moves; i++) {
    const before = shown();
    await new Promise(requestAnimationFrame);
    const start = performance.now();
    slider.value = +slider.min + (slider.max - slider.min) * (0.1 + 0.8 * (i * 0.013 % 1));
    slider.dispatchEvent(new Event("input", { bubbles: true }));
    await scheduler.postTask(() => {}, { priority: "user-blocking" });
    times.push(performance.now() - start);
    if (shown() === before) throw new Error("The page did not follow the slider.");
    await new Promise(requestAnimationFrame);
  }
  return times;
}"""


def binary(rows: int) -> cl.Evaluation:
    random = np.random.default_rng(0)
    actual = random.random(rows) < 0.1
    return cl.evaluate(actual, random.normal(2 * actual - 1.5), logits=True)


def many_classes(classes: int = 1_000, rows: int = 50_000) -> cl.Evaluation:
    """Like ImageNet: 73% right, and some 10,000 cells that are not zero."""
    random = np.random.default_rng(0)
    actual, right = np.arange(rows) % classes, random.random(rows) < 0.73
    predicted = np.where(right, actual, (actual + random.integers(1, 20, rows) ** 2) % classes)
    return cl.evaluate(actual, random.beta(2 + 3 * right, 2), predicted=predicted)


def measure() -> dict[str, list[float]]:
    """The 95th percentile of a move in each run, in milliseconds."""
    subjects = {"1k rows": lambda: binary(1_000), "10M rows": lambda: binary(10_000_000), "1,000 classes": many_classes}
    results = {}
    with tempfile.TemporaryDirectory() as folder, chromium() as browser:
        for name, make in subjects.items():
            page = browser.new_page(viewport={"width": 1200, "height": 1900})
            page.goto(cl.report(make(), Path(folder) / "report.html").as_uri())
            page.wait_for_selector("[data-cutline=ready]")
            if name.endswith("rows"):  # The false positives' rows change with every move.
                page.get_by_label("actual False, predicted True:").first.click()
                page.wait_for_selector("[data-cutline=ready] [data-view=rows] tbody tr")
            results[name] = [float(np.percentile(page.evaluate(DRAG, MOVES), 95)) for _ in range(RUNS)]
            page.close()
    return results


if __name__ == "__main__":
    for name, runs in measure().items():
        print(f"{name}: {np.round(runs, 1)} ms")
