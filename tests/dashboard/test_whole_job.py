"""Whole jobs in a real browser, with no command but `dashboard`."""

import csv
import json
import re
import signal

import openpyxl
import psutil
import pytest
from playwright.sync_api import expect

from scrape_yp.practice import faults
from scrape_yp.practice.region import Region
from scrape_yp.practice.websites import Websites
from tests.harness import ALL_FOUR, FIRST_PAGE, PLUMBERS, ROOT, until
from tests.misbehaviours import Stall
from tests.websites.conftest import server, web  # noqa: F401

NO_JARGON = re.compile(r"--[a-z]|dead letter|half-open|[a-z]_[a-z]|\btargets?\b", re.IGNORECASE)


def press(tab, name):
    tab.get_by_role("button", name=name, exact=True).click()


def visit(tab, name):
    tab.get_by_role("link", name=name, exact=True).first.click()


def plan(tab, categories="plumbers", places="Austin, TX"):
    visit(tab, "New job")
    tab.get_by_label("Kinds of business").fill(categories)
    tab.get_by_label("Towns", exact=True).check()
    tab.get_by_label("Towns or ZIP codes").fill(places)
    tab.get_by_label("Do not look").check()
    press(tab, "Show the plan")


def health(tab, text):
    expect(tab.locator("#health")).to_contain_text(text)
    assert not NO_JARGON.search(tab.locator("main").inner_text())


def downloaded(tab, folder, kind="XLSX"):
    with tab.expect_download() as download:
        press(tab, f"Download {kind}")
    download.value.save_as(path := folder / download.value.suggested_filename)
    if kind == "CSV":
        return list(csv.reader(path.read_text("utf-8-sig").splitlines()))
    return list(openpyxl.load_workbook(path)["Leads"].values)


def supervisor(program):
    (process,) = program.sql("SELECT process FROM runs ORDER BY id DESC LIMIT 1")[0]
    return psutil.Process(json.loads(process)[1])


def test_from_an_empty_folder_to_a_workbook(web, start_dashboard, tab):  # noqa: F811
    program = web.program
    program.site.directory = Region(
        ["Roofing Contractors"], "TX", websites=Websites(web.server, 30)
    )
    tab.goto(start_dashboard()[1])
    visit(tab, "Make a job")
    tab.get_by_label("Kinds of business").fill("roofers")
    press(tab, "Roofing Contractors")
    tab.locator("#job-form").get_by_label("Near").fill("Waco, TX")
    tab.locator("#job-form").get_by_label("Miles").fill("8")
    press(tab, "Show the plan")
    expect(tab.locator("#plan")).to_contain_text("Waco, TX; Woodway, TX; Hewitt, TX")
    expect(tab.locator("#plan")).to_contain_text("may take")
    assert not program.data.exists()

    tab.get_by_role("button", name="Start").dblclick()
    health(tab, "Finished")
    assert program.sql("SELECT exit_code, checkup LIKE '%let us in%' FROM runs") == [(0, 1)]
    visit(tab, "Get the list")
    tab.get_by_label("Has e-mail").check()
    expected = program.exported("--near", "Waco, TX", "--miles", 8, "--has-email")
    expect(tab.locator("#lead-count h2")).to_have_text(f"{len(expected)} businesses")
    headings, *rows = downloaded(tab, program.folder)
    ypids = [row[headings.index("ypid")] for row in reversed(rows)]
    assert ypids == [row["ypid"] for row in expected] != []


def test_a_job_is_stopped_killed_and_resumed_and_outlives_the_dashboard(
    program, start_dashboard, tab
):
    program.settings |= {"heartbeat_interval": 0.5, "request_timeout": 99, "shutdown_grace": 0.5}
    stalls = [Stall() for _ in range(3)]
    for number, stall in enumerate(stalls, 2):
        program.site.break_(stall, f"page={number}")
    dashboard, url = start_dashboard()
    tab.goto(url)
    plan(tab)
    press(tab, "Start")
    health(tab, "Waiting for the siteNothing has been saved for")
    press(tab, "Stop")
    health(tab, "It was asked to stop")

    stalls[0].release()
    press(tab, "Resume")
    expect(tab.locator(".figure").first).to_have_text("60")
    expect(tab.locator(".figure").nth(2)).to_have_text("40%")
    pool = [supervisor(program), *supervisor(program).children()]
    for process in pool:
        process.send_signal(signal.SIGSTOP)
    health(tab, "It seems to be suspended")
    press(tab, "Stop")
    health(tab, "It was asked to stop")
    press(tab, "Resume")
    until(lambda: program.asked().count(f"{FIRST_PAGE}?page=3") == 2)
    supervisor(program).kill()
    health(tab, "The last run was killed")

    stalls[1].release()
    press(tab, "Resume")
    expect(tab.locator(".figure").first).to_have_text("90")
    dashboard.signal_group(signal.SIGKILL)
    stalls[2].release()
    until(lambda: program.targets("status") == [("DONE",)])
    start_dashboard(url.rpartition(":")[2])
    health(tab, "Finished")
    program.assert_has_truth(FIRST_PAGE)


@pytest.mark.parametrize(
    ("fault", "says"),
    [
        (faults.status(403), "The site is refusing our requests. scrape-yp does not get round"),
        (faults.status(429, "86400"), "has 24 h to go. Come back on"),
    ],
)
def test_a_refusal_is_shown_by_the_first_try_and_then_as_the_reason(
    program, dashboard, tab, fault, says
):
    program.site.break_(fault, "plumbers")
    tab.goto(dashboard)
    plan(tab)
    press(tab, "Start")
    expect(tab.locator("#checkup")).to_contain_text("no usable answer")
    health(tab, says)
    expect(tab.get_by_role("button", name="Resume")).to_be_visible()


def test_trouble_is_a_warning_at_once(program, dashboard, tab):
    program.site.break_(faults.status(503), "page=2")
    program.start(*PLUMBERS, retry_base_delay=600, retry_max_delay=600, give_up_after=9999)
    tab.goto(dashboard)
    health(tab, "The site is having trouble. Nothing has been saved for")
    expect(tab.locator("#health")).to_have_attribute("data-level", "attention")
    assert "The site is having trouble. Nothing" in program.run("progress").out


def test_mistakes_in_a_job_are_asked_about_explained_and_removed(program, dashboard, tab):
    tab.goto(dashboard)
    plan(tab, places="Springfield")
    expect(tab.locator("#plan")).to_contain_text('Which state is "Springfield" in')
    plan(tab, "plumbers, plumers", "austin tx\nOz, TX")
    press(tab, "Yes, split it")
    expect(tab.locator("#plan")).to_contain_text("4 searches in 2 towns")
    press(tab, "Start")
    health(tab, "Finished, but the list is incomplete")

    visit(tab, "Searches")
    expect(tab.locator("#search-list")).to_contain_text('Did you mean "Plumbers"')
    press(tab, "Remove plumers in Austin, TX")
    expect(tab.locator("#search-list tbody tr")).to_have_count(3)
    tab.get_by_label("Outcome").select_option("failed")
    expect(tab.locator("#search-list .state")).to_have_text(["Unknown place"] * 2)
    asked = len(program.asked())
    press(tab, "Retry all that failed")
    until(lambda: len(program.asked()) > asked)
    tab.go_back()
    visit(tab, "Leads of plumbers in Austin, TX")
    expect(tab.locator("#lead-count h2")).to_have_text("140 businesses")
    expect(tab.locator("#narrowed")).to_contain_text("plumbers in Austin, TX")
    tab.locator("#narrowed button").click()
    tab.get_by_label("No chains").check()
    expect(tab).to_have_url(re.compile(r"#leads\?no_chains=true$"))


def test_a_second_job_from_a_file_with_a_goal(program, dashboard, tab):
    program.run("-c", "Bar & Grills", "-l", "Austin, TX")
    tab.goto(f"{dashboard}/#new?categories=plumbers&where=upload&emails=none&goal=40")
    tab.locator("#job-file").set_input_files(ROOT / "data/towns.example.csv")
    press(tab, "Show the plan")
    expect(tab.locator("#plan")).to_contain_text("5 searches in 5 towns")
    press(tab, "Start")
    health(tab, "The goal of 40 leads is reached")
    visit(tab, "Get the list")
    expect(tab.locator("#lead-count h2")).to_have_text("40 businesses")
    expect(tab.get_by_role("button", name="Do the rest too")).to_be_visible()


def test_filters_survive_reload_and_back_and_the_download_is_the_list(
    program, db, start_dashboard, tab
):
    program.settings["db"] = db
    program.run(*PLUMBERS)
    (crm := program.folder / "my crm.csv").write_text(
        program.exported("--min-years", 40)[0]["phone"]
    )
    flags = ("--min-years", 40, "--website-is", "none,own", "--merge", "--exclude", crm)
    expected = sorted(program.exported(*flags), key=lambda row: -row["years_in_business"])
    tab.goto(f"{start_dashboard()[1]}/#leads")
    count = tab.locator("#lead-count h2")
    tab.get_by_text("More filters").click()
    for label in ("Merge duplicates", "None", "Their own"):
        tab.get_by_label(label, exact=True).check()
    tab.get_by_label("Order").select_option("years")
    tab.get_by_label("Years in business").fill("40")
    expect(tab).to_have_url(re.compile("min_years=40"))
    tab.locator("#exclude-file").set_input_files(crm)
    expect(tab.locator("#lead-count")).to_contain_text("1 is in my crm.csv")
    tab.reload()
    expect(count).to_have_text(f"{len(expected)} businesses")
    expect(tab.get_by_label("Years in business")).to_have_value("40")

    visit(tab, expected[0]["name"])
    expect(tab.locator("#business")).to_contain_text("plumbers in Austin, TX")
    tab.go_back()
    expect(count).to_have_text(f"{len(expected)} businesses")
    program.run(*ALL_FOUR)
    expect(tab.locator("#lead-count")).to_contain_text("The crawl has found 308 more since")
    tab.get_by_label("Columns", exact=True).select_option("salesforce")
    headings, *rows = downloaded(tab, program.folder, "CSV")
    assert (headings[0], [row[0] for row in rows]) == ("Company", [r["name"] for r in expected])

    tab.go_back()
    tab.go_back()
    expect(tab.get_by_label("Years in business")).to_have_value("")
    expect(count).to_have_text("448 businesses")


def test_nothing_is_wider_than_a_phone_and_clicks_on_next_add_up(program, dashboard, tab):
    program.run(*ALL_FOUR, "--details")
    tab.set_viewport_size({"width": 390, "height": 800})
    for view, last in [
        ("overview", ".chart"),
        ("new", "legend"),
        ("searches", "td"),
        ("leads", "td"),
    ]:
        tab.goto(f"{dashboard}/#{view}")
        expect(tab.locator(f"[data-view={view}] {last}").first).to_be_visible()
        assert tab.evaluate("document.documentElement.scrollWidth") == 390
    held = []
    tab.route("**/api/page*", lambda route: held.append(route))
    for _ in range(3):
        press(tab, "Next")
    for route in held:
        route.continue_()
    expect(tab.locator("#lead-pager")).to_contain_text("Page 4 of 9")
    expect(tab.locator("#lead-list tbody tr").first).to_be_in_viewport()
