"""What is left in the browser and in the kernel after a cell has been run again and again."""

from collections import Counter

import pytest

SMALL = "cl.evaluate([0, 1, 0, 1], [0.2, 0.6, 0.6, 0.9])"
# Each observer is kept by a weak reference, so that those which survive a collection can be counted.
WATCH = """() => {
    window.observers = [];
    for (const kind of ["ResizeObserver", "MutationObserver", "IntersectionObserver"]) {
        const {observe} = window[kind].prototype;
        window[kind].prototype.observe = function (...given) {
            observers.push(new WeakRef(this));
            return observe.apply(this, given);
        };
    }
}"""


def census(page):
    """What the browser holds after a collection. Every Vega view holds its chart's elements."""
    tools = page.context.new_cdp_session(page)
    page.wait_for_timeout(2_500)  # anywidget holds a new model for two seconds.
    for _ in range(2):
        tools.send("HeapProfiler.collectGarbage")
    found = Counter(tools.send("Memory.getDOMCounters"))
    for target in ("window", "document"):
        name = tools.send("Runtime.evaluate", {"expression": target})["result"]["objectId"]
        found[target] = len(tools.send("DOMDebugger.getEventListeners", {"objectId": name})["listeners"])
    found["observers"] = page.evaluate("new Set(observers.map(one => one.deref())).size")
    found["heap"] = tools.send("Runtime.getHeapUsage")["usedSize"]
    tools.detach()
    return found


@pytest.mark.parametrize(("call", "runs"), [("explore", 50), ("show", 10)])
def test_running_a_cell_again_and_again_leaves_nothing_behind(lab, call, runs):
    def counted_after(times):
        for _ in range(times):
            lab.show(f"display(cl.{call}({SMALL}))")  # IPython's `Out` would keep the value of a last line.
        alive = "sum(isinstance(one, (cl.Evaluation, ipywidgets.Widget)) for one in gc.get_objects())"
        return census(lab.page), lab.python(alive, after="import gc; gc.collect(); gc.collect()")

    lab.page.evaluate(WATCH)
    (before, in_kernel), (halfway, _), (after, still_in_kernel) = map(counted_after, (3, runs, runs))
    grown = {name: after[name] - before[name] for name in before}
    assert still_in_kernel <= in_kernel
    assert grown["window"] <= 0 and grown["document"] <= 0 and grown["observers"] <= 0
    # JupyterLab keeps the husk of each closed widget. A page has hundreds of nodes and takes over 200 kB.
    assert grown["nodes"] <= 3 * (2 * runs) and grown["jsEventListeners"] < 10, grown
    # A leak grows the heap in both halves. What happens once, such as the browser compiling code, grows it in one.
    heap_growth = halfway["heap"] - before["heap"], after["heap"] - halfway["heap"]
    assert min(heap_growth) < 1_000_000 + runs * 50_000, heap_growth


def test_show_unmounts_when_its_output_is_cleared(lab):
    lab.show(f"cl.show({SMALL})")  # The bundle itself listens for later outputs.
    lab.run("")
    lab.page.evaluate(WATCH)
    before = census(lab.page)
    tether = lab.show(f"cl.show({SMALL})").root.locator("..").element_handle()
    assert census(lab.page)["window"] > before["window"]
    lab.command("notebook:clear-all-cell-outputs")
    assert tether.evaluate("element => [element.isConnected, element.childElementCount]") == [False, 0]
    assert census(lab.page)["window"] == before["window"]


def test_an_explorer_that_was_let_go_comes_back_as_it_was(lab, fraud):
    lab.show("kept = cl.explore(fraud)\nkept").type(0.1234567)
    lab.wait_until("kept.threshold", 0.1234567)
    lab.run("kept.selection = ('ok', 'fraud')")
    assert lab.python("kept.comm") is None
    for again in ("kept", "ipywidgets.VBox([kept])"):
        shown = lab.show(again)
        assert shown.threshold == lab.python("kept.threshold")
        shown.slide(0.5, 0.3 if again == "kept" else 0.7).agrees_with(fraud)
        lab.wait_until("kept.threshold", shown.threshold)


def test_an_explorer_in_a_box_outlives_its_cell(lab, fraud):
    lab.show("inner = cl.explore(fraud)\nbox = ipywidgets.VBox([inner])\ninner")
    lab.show("box").type(0.1234567).agrees_with(fraud)
    lab.wait_until("inner.threshold", 0.1234567)


def test_explorers_share_one_bundle_and_get_another_once_it_is_closed(lab):
    lab.show(f"one, two = cl.explore({SMALL}), cl.explore({SMALL})\ntwo")
    assert lab.python("one._bundle is two._bundle and len(str(two.get_state())) < len(two._bundle.source) / 4")
    assert lab.show(f"ipywidgets.Widget.close_all()\ncl.explore({SMALL})").threshold == 0.5
