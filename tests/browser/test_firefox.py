"""Reports and the widget in a stock Firefox. Playwright cannot drive one, so this uses Mozilla's own Marionette."""

import math
import shutil
import socket

import pytest
from marionette_driver import By, Wait
from marionette_driver.keys import Keys
from marionette_driver.marionette import Marionette

import cutline as cl

from .kernels.conftest import served, write_notebook

# Marionette's profile turns off updates and telemetry. With no names resolved, nothing else can call out.
PREFERENCES = {
    "network.dns.disabled": True,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "network.proxy.type": 0,
    "devtools.console.stdout.content": True,  # A page's errors go to the log.
    "layout.css.prefers-color-scheme.content-override": 0,  # Dark.
}
SLIDING = {
    "binary": lambda: cl.examples.fraud(2000).at(goal=cl.Goal(at_least={"recall": 0.8}, costs={"fp": 15, "fn": 99})),
    "zone": lambda: cl.examples.fraud(2000).at((0.3, 0.7)),
    "multiclass": lambda: cl.examples.tickets(600).at(0.5),
    "multilabel": lambda: cl.examples.photo_tags(600),
    "regression": lambda: cl.examples.house_prices(600),
}
OTHERS = {
    "counts": cl.examples.news,
    "hierarchy": lambda: cl.examples.animals(600),
    "comparison": lambda: cl.compare({"a": cl.examples.fraud(600), "b": cl.examples.fraud(600).at(0.3)}),
    "playground": cl.playground,
}

WIDGET = """\
import pathlib
import cutline as cl

w = cl.explore(cl.examples.fraud(2000))

def heard(change):
    pathlib.Path(change.name).write_text(str(change.new))
    if change.name == "selection":
        w.threshold = 0.1234567

w.observe(heard, ["threshold", "selection"])
w"""


class Firefox:
    def __init__(self, driver, log):
        self.driver, self.log = driver, log

    def open(self, path):
        self.log.read()
        self.driver.navigate(path.as_uri())
        return self.ready()

    def find(self, selector):
        return self.driver.find_elements(By.CSS_SELECTOR, selector)

    def ready(self):
        Wait(self.driver, timeout=30).until(lambda _: self.find("[data-cutline=ready]"))
        assert not [alert.text for alert in self.find("[role=alert]") if "could not draw" in alert.text]
        return self

    def complaints(self):
        """Leaves out what Firefox says about its own parts."""
        lines = self.log.read().splitlines()
        return [line for line in lines if "file://" in line or "cutline" in line or line.startswith('console.warn: "')]

    def drag(self, selector, start, end, kind="mouse"):
        """Along the middle of an element, between two shares of its width."""
        target = self.find(selector)[0]
        self.driver.execute_script("arguments[0].scrollIntoView({block: 'center'})", [target])
        first, last = (round((share - 0.5) * target.rect["width"]) for share in (start, end))
        pointer = self.driver.actions.sequence("pointer", kind, {"pointerType": kind})
        pointer.pointer_move(first, 0, origin=target).pointer_down().pointer_move(last, 0, 100, target)
        pointer.pointer_up().perform()
        return self.ready()

    def numbers(self):
        pairs = self.driver.execute_script(
            """return [...document.querySelectorAll("[data-metric]")]
                .filter(e => !e.closest("[data-view=one_vs_rest]")).map(e => [e.dataset.metric, e.dataset.value])"""
        )
        return {name: math.nan if text == "null" else float(text) for name, text in pairs}

    def agrees_with(self, ev):
        """Asserts that every metric on show is Python's at the threshold on show, and returns that."""
        numbers = self.numbers()
        high, low = numbers.pop("threshold"), numbers.pop("threshold_low", None)
        ev = ev.at(high if low is None else (low, high))
        assert numbers and numbers == pytest.approx(ev.metrics()[list(numbers)].to_dict(), rel=1e-9, nan_ok=True)
        return ev.threshold


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    path, folder = shutil.which("firefox-esr") or shutil.which("firefox"), tmp_path_factory.mktemp("firefox")
    assert path, "Firefox is not installed. Run `make firefox`."
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    log = folder / "log.txt"
    driver = Marionette(
        bin=path, port=port, headless=True, prefs=PREFERENCES, gecko_log=str(log), workspace=str(folder)
    )
    try:
        driver.start_session()
        driver.set_window_rect(width=1200, height=1000)
        with log.open() as lines:
            yield Firefox(driver, lines)
    finally:
        driver.cleanup()


@pytest.fixture
def firefox(running):
    yield running
    assert not running.complaints()


def test_an_error_in_a_page_would_be_noticed(firefox, tmp_path):
    (path := tmp_path / "broken.html").write_text("<!DOCTYPE html><script>missing()</script><p data-cutline=ready>")
    firefox.open(path)
    assert Wait(firefox.driver, timeout=30).until(lambda _: any("missing" in line for line in firefox.complaints()))


@pytest.mark.parametrize("task", SLIDING | OTHERS)
def test_every_tab_of_a_report_draws_and_its_slider_counts_as_python_does(firefox, write_report, task):
    subject = (SLIDING | OTHERS)[task]()
    (root,) = firefox.open(write_report(subject)).find("[data-cutline]")
    assert root.value_of_css_property("color-scheme") == "dark"
    if task in SLIDING:
        start = firefox.agrees_with(subject)
        assert firefox.drag("input[aria-label=Threshold]", 0.7, 0.8).agrees_with(subject) != start
    for tab in firefox.find("[role=tab]"):
        tab.click()
        assert firefox.ready().find("[role=tabpanel] [data-view]") and tab.get_attribute("aria-selected") == "true"
    assert firefox.driver.execute_script("return document.documentElement.scrollWidth <= innerWidth")


def test_a_cell_lists_its_rows_and_the_keys_and_a_curve_move_the_threshold(firefox, write_report):
    fraud = cl.examples.fraud(2000)
    firefox.open(write_report(fraud)).find("[aria-label^='actual ok, predicted fraud']")[0].click()
    listed = firefox.ready().find("[data-view=rows] tbody tr > :first-child")
    assert [int(row.text) for row in listed] == fraud.rows("ok", "fraud").index[:10].tolist()
    firefox.find("input[aria-label=Threshold]")[0].send_keys(Keys.ARROW_RIGHT)
    assert 0.5 < firefox.ready().agrees_with(fraud) < 0.6
    assert firefox.drag("[data-view=thresholds] [role=img]", 0.5, 0.85).agrees_with(fraud) > 0.7


def test_a_finger_drags_the_slider_and_a_curve(firefox, write_report):
    fraud = cl.examples.fraud(2000)
    firefox.open(write_report(fraud))
    slid = firefox.drag("input[aria-label=Threshold]", 0.5, 0.2, "touch").agrees_with(fraud)
    assert slid == pytest.approx(0.2, abs=0.03)
    assert firefox.drag("[data-view=thresholds] [role=img]", 0.3, 0.85, "touch").agrees_with(fraud) > 0.7


def test_in_jupyterlab_a_drag_and_a_click_reach_python_and_python_moves_the_page(running, tmp_path):
    driver, fraud = running.driver, cl.examples.fraud(2000)
    wait = Wait(driver, timeout=120, ignored_exceptions=FileNotFoundError).until
    write_notebook(tmp_path, [WIDGET])
    with served("JupyterLab", tmp_path) as address:
        try:
            driver.navigate(address)
            status = "return window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel?.status"
            wait(lambda _: driver.execute_script(status, sandbox=None) == "idle")
            driver.execute_script("window.jupyterapp.commands.execute('notebook:run-all-cells')", sandbox=None)
            wait(lambda _: running.find("[data-cutline=ready]"))
            dragged = running.drag("input[aria-label=Threshold]", 0.5, 0.8).agrees_with(fraud)
            assert dragged == pytest.approx(0.8, abs=0.03)
            wait(lambda _: (tmp_path / "threshold").read_text() == str(dragged))
            running.find("[aria-label^='actual ok, predicted fraud']")[0].click()
            wait(lambda _: (tmp_path / "selection").read_text() == "('ok', 'fraud')")
            wait(lambda _: running.numbers()["threshold"] == 0.1234567)
            running.ready().agrees_with(fraud)
        finally:
            driver.navigate("about:blank")
