"""Reports in WebKitGTK, which has Safari's engine. It has no headless mode, so it runs on a virtual screen."""

import math
import os
import shutil
import subprocess

import pytest
from selenium.webdriver import ActionChains, WebKitGTK, WebKitGTKOptions, WebKitGTKService
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

import cutline as cl

SUBJECTS = {
    "binary": lambda: cl.examples.fraud(2000).at(goal=cl.Goal(at_least={"recall": 0.8}, costs={"fp": 15, "fn": 99})),
    "multiclass": lambda: cl.examples.tickets(600).at(0.5),
    "multilabel": lambda: cl.examples.photo_tags(600),
    "regression": lambda: cl.examples.house_prices(600),
}
NUMBERS = """return [...document.querySelectorAll("[data-metric]:not([data-view=one_vs_rest] *)")]
    .map(e => [e.dataset.metric, e.dataset.value])"""


@pytest.fixture(scope="module")
def webkit(tmp_path_factory):
    path, folder = shutil.which("WebKitWebDriver"), str(tmp_path_factory.mktemp("webkit"))
    assert path, "WebKit is not installed. Run `make webkit`."
    with subprocess.Popen(
        ["Xvfb", "-displayfd", "1", "-screen", "0", "1280x1024x24"], stdout=subprocess.PIPE
    ) as screen:
        try:
            display = f":{int(screen.stdout.readline())}"
            environment = os.environ | {"DISPLAY": display, "XDG_CACHE_HOME": folder, "XDG_DATA_HOME": folder}
            with WebKitGTK(WebKitGTKOptions(), WebKitGTKService(path, env=environment)) as driver:
                yield driver
        finally:
            screen.terminate()


def find(driver, selector):
    """Waits until the explorer is up to date, and fails if it could not draw a view."""
    WebDriverWait(driver, 60, 0.1).until(lambda _: driver.find_elements(By.CSS_SELECTOR, "[data-cutline=ready]"))
    assert "cutline could not draw" not in driver.execute_script("return document.body.innerText")
    return driver.find_elements(By.CSS_SELECTOR, selector)


@pytest.mark.parametrize("task", SUBJECTS)
def test_the_slider_counts_as_python_does_and_every_tab_draws(webkit, write_report, task):
    ev = SUBJECTS[task]()
    webkit.get(write_report(ev).as_uri())
    slider = find(webkit, "input[aria-label=Threshold]")[0]
    webkit.execute_script("arguments[0].scrollIntoView({block: 'center'})", slider)
    ActionChains(webkit).click_and_hold(slider).move_by_offset(int(slider.rect["width"] / 4), 0).release().perform()
    tabs = find(webkit, "[role=tab]")
    numbers = {name: math.nan if text == "null" else float(text) for name, text in webkit.execute_script(NUMBERS)}
    moved = ev.at(numbers.pop("threshold"))
    assert moved.threshold != ev.threshold
    assert numbers and numbers == pytest.approx(moved.metrics()[list(numbers)].to_dict(), rel=1e-9, nan_ok=True)
    for tab in tabs:
        tab.click()
        assert find(webkit, "[role=tabpanel] [data-view]") and tab.get_dom_attribute("aria-selected") == "true"
    assert webkit.execute_script("return document.documentElement.scrollWidth <= innerWidth")


def test_a_cell_lists_its_rows(webkit, fraud, fraud_report):
    webkit.get(fraud_report.as_uri())
    find(webkit, "[aria-label^='actual ok, predicted fraud']")[0].click()
    listed = find(webkit, "[data-view=rows] tbody tr > :first-child")
    assert [int(row.text) for row in listed] == fraud.rows("ok", "fraud").index[:10].tolist()
