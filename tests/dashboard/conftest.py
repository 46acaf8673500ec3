import csv
import json
import os
import re
import shutil
from contextlib import suppress

import openpyxl
import psutil
import pytest
import requests
from playwright.sync_api import expect, sync_playwright

from scrape_yp.system import liveness
from tests.harness import until
from tests.lists.conftest import server, town, web  # noqa: F401

expect.set_options(timeout=30_000)


NO_JARGON = re.compile(
    r"--[a-z]|dead letter|half-open|[a-z]_[a-z]|\btargets?\b|curl|scrape-yp [a-z]+ \"|undefined|NaN"
)


def link_in(run):
    return until(lambda: re.search(r"http://\S+", run.text))[0]


def admit(http, run):
    """Give a session the key. Returns the dashboard's address."""
    url, key = link_in(run).split("/#key=")
    http.headers["Authorization"] = f"Bearer {key}"
    return url


def press(tab, name):
    tab.get_by_role("button", name=name, exact=True).click()


def visit(tab, name):
    tab.get_by_role("link", name=name, exact=True).first.click()


def open_job(tab, name):
    visit(tab, "Jobs")
    visit(tab, name)
    expect(tab.locator("#job-name h2")).to_have_text(name)


def is_plain(tab):
    assert not NO_JARGON.findall(tab.locator("main").inner_text() + tab.inner_text(".messages"))


def health(tab, text):
    expect(tab.locator("#health")).to_contain_text(text)
    is_plain(tab)


def plan(tab, name="", categories="plumbers", places="Austin, TX"):
    visit(tab, "New job")
    expect(tab.locator("#job-form")).not_to_have_attribute("inert", "")
    tab.locator("#job-form [name=name]").fill(name)
    tab.get_by_label("Kinds of business").fill(categories)
    tab.get_by_label("Towns", exact=True).check()
    tab.get_by_label("Towns or ZIP codes").fill(places)
    tab.get_by_label("Do not look").check()
    press(tab, "Show the plan")


def downloaded(tab, folder, button):
    """The file's name, and its rows."""
    with tab.expect_download() as download:
        press(tab, button)
    download.value.save_as(path := folder / download.value.suggested_filename)
    if path.suffix == ".csv":
        return path.name, list(csv.reader(path.read_text("utf-8-sig").splitlines()))
    return path.name, list(openpyxl.load_workbook(path)["Leads"].values)


@pytest.fixture
def http():
    with requests.Session() as session:
        session.trust_env = False
        yield session


@pytest.fixture
def start_dashboard(program, http):
    def start(port=0):
        run = program.start("dashboard", "--port", port)
        return run, admit(http, run)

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
    page.on("dialog", lambda dialog: dialog.accept())
    yield page
    page.context.close()
    assert errors == []


@pytest.fixture
def enter(start_dashboard, tab):
    """Start a dashboard, and open its link. Returns a function that kills it and starts another."""

    def enter():
        run, url = start_dashboard()
        tab.goto(link_in(run))
        expect(tab.locator("#link")).to_have_text("Live")
        running = [run]

        def restart():
            running.pop().signal_group(9)
            expect(tab.locator("#link")).to_have_text("Reconnecting")
            running.append(start_dashboard(url.rpartition(":")[2])[0])
            expect(tab.locator("#link")).to_have_text("Live")

        return restart

    return enter
