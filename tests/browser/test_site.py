import subprocess
import sys
from pathlib import Path

from playwright.sync_api import expect

import cutline as cl

ROOT = Path(__file__).parents[2]


def test_the_site_builds_without_a_warning_and_asks_no_other_host(tmp_path, browser, explorer_in):
    subprocess.run([sys.executable, ROOT / "website" / "build.py", "--draft", tmp_path], check=True)
    for folder, sources in {"docs": "**/*.md", "notebooks": "*.ipynb"}.items():
        built = {path.relative_to(tmp_path) for path in (tmp_path / folder).rglob("*.html")}
        assert built == {path.relative_to(ROOT).with_suffix(".html") for path in (ROOT / folder).glob(sources)}

    with browser.new_context(offline=True) as context:
        page, failed = context.new_page(), []
        page.on("requestfailed", lambda request: failed.append(request.url))
        for path in [*tmp_path.glob("*.html"), *tmp_path.glob("docs/**/*.html")]:
            page.goto(path.as_uri())
        assert not failed
        page.get_by_role("link", name="API reference").first.click()
        for name in set(cl.__all__) - {"__version__", "examples"}:
            expect(page.locator(f"[id='cutline.{name}']")).to_be_visible()
        page.get_by_role("link", name="Lessons and notebooks").first.click()
        page.get_by_role("link", name="Lesson 1").click()
        page.get_by_role("link", name="Precision against recall").click()
        expect(page.get_by_role("heading", level=1)).to_contain_text("Lesson 2")
        assert "import cutline" not in page.locator("body").inner_text()
        page.goto((tmp_path / "index.html").as_uri())
        page.get_by_role("link", name="Gallery").first.click()
        page.locator("#playground").get_by_role("link", name="Open the report").click()
        expect(explorer_in(page).view("playground")).to_be_visible()
        page.go_back()
        page.locator("#news-topics").get_by_role("link", name="Open the report").click()
        explorer_in(page).agrees_with(cl.examples.news())
