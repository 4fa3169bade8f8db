"""The command in docs/teaching.md gives slides that work with no network."""

import re
import shlex
import subprocess
import sys

import pytest
from playwright.sync_api import sync_playwright

from toolcourse.paths import bundled_course, notebooks
from toolcourse.webtest.browser import require_browser

STATE = """() => ({
    shown: [...document.querySelectorAll("section section")].filter(s => s.offsetHeight).length,
    label: place.textContent,
})"""


@pytest.mark.browser
@pytest.mark.slow
def test_every_slide_can_be_reached_offline(tmp_path):
    course = bundled_course()
    guide = (course / "docs" / "teaching.md").read_text(encoding="utf-8")
    (options,) = re.findall(r"jupyter nbconvert \S+ (.*) --output-dir slides", guide)
    (lesson,) = notebooks(course / "lessons", "02")
    command = [sys.executable, "-m", "nbconvert", lesson, *shlex.split(options)]
    subprocess.run([*command, "--output-dir", tmp_path], cwd=course, check=True)

    (slides,) = tmp_path.iterdir()
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=require_browser()).new_page(offline=True)
        loaded = []
        page.on("request", lambda request: loaded.append(request.url))
        page.goto(slides.as_uri())
        total = page.locator("section section").count()
        for _ in range(4 * total):
            page.keyboard.press("ArrowRight")
            page.evaluate("new Promise(requestAnimationFrame)")
        assert total > 10
        assert page.evaluate(STATE) == {"shown": 1, "label": f"{total} / {total}"}
        assert page.locator(".fragment:not(.shown)").count() == 0
        widths = page.evaluate("[...document.images].map(image => image.naturalWidth)")
    assert widths and all(widths)
    assert loaded == [slides.as_uri()]
