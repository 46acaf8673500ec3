import os
import re
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.harness import until

expect.set_options(timeout=30_000)


@pytest.fixture
def start_dashboard(program):
    def start(port=0):
        run = program.start("dashboard", "--port", port)
        return run, until(lambda: re.search(r"http://\S+", run.text))[0]

    return start


@pytest.fixture
def dashboard(start_dashboard):
    return start_dashboard()[1]


@pytest.fixture
def tab():
    """A page in headless Chromium. A script error or a blocked resource on it fails the test."""
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if chromium is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Chromium is not installed")
    with sync_playwright() as playwright:
        loopback_only = (
            "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost"
        )
        browser = playwright.chromium.launch(executable_path=chromium, args=[loopback_only])
        page, errors = browser.new_page(), []
        page.on("pageerror", lambda error: errors.append(str(error)))
        page.on("console", lambda log: "Security Policy" in log.text and errors.append(log.text))
        yield page
        browser.close()
    assert errors == []
