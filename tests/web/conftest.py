import shutil

import pytest
from peers import needed
from playwright.sync_api import expect, sync_playwright

COUNT_TONES = "OscillatorNode.prototype.start = OscillatorNode.prototype.stop = () => (window.rang = true)"


@pytest.fixture
def phone():
    chromium = needed(shutil.which("chromium"), "chromium")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium)
        context = browser.new_context(viewport={"width": 375, "height": 720}, is_mobile=True, has_touch=True)
        context.add_init_script(COUNT_TONES)
        expect.set_options(timeout=20_000)
        yield context
        browser.close()
