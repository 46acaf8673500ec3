import json
import os
import re
import shutil
from contextlib import suppress

import psutil
import pytest
from playwright.sync_api import expect, sync_playwright

from scrape_yp.system import liveness
from tests.harness import until

expect.set_options(timeout=30_000)


@pytest.fixture
def start_dashboard(program):
    def start(port=0):
        run = program.start("dashboard", "--port", port)
        return run, until(lambda: re.search(r"http://\S+", run.text))[0]

    yield start
    # A crawl that the page has started is no child of the test's.
    unended = "SELECT process FROM runs WHERE ended_at IS NULL"
    for (process,) in program.sql(unended) if program.is_made() else ():
        if process and liveness.is_running(*json.loads(process)):
            with suppress(psutil.Error):
                psutil.Process(json.loads(process)[1]).kill()


@pytest.fixture
def dashboard(start_dashboard):
    return start_dashboard()[1]


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if chromium is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Chromium is not installed")
    with sync_playwright() as playwright:
        loopback_only = (
            "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost"
        )
        launched = playwright.chromium.launch(executable_path=chromium, args=[loopback_only])
        yield launched
        launched.close()


@pytest.fixture
def tab(browser):
    """A page in headless Chromium. A script error or a blocked resource on it fails the test."""
    page, errors = browser.new_page(), []
    page.on("pageerror", lambda error: errors.append(str(error)))
    page.on("console", lambda log: "Security Policy" in log.text and errors.append(log.text))
    yield page
    page.context.close()
    assert errors == []
