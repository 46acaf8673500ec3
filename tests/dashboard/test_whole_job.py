"""Whole jobs in a real browser, with no command but `dashboard`."""

import json
import re
import signal

import psutil
import pytest
from playwright.sync_api import expect

from scrape_yp.practice import faults
from scrape_yp.practice.region import Region
from scrape_yp.practice.websites import Websites
from tests.dashboard.conftest import downloaded, health, is_plain, open_job, plan, press, visit
from tests.harness import ALL_FOUR, FIRST_PAGE, PLUMBERS, ROOT, until
from tests.misbehaviours import Stall


def supervisor(program):
    (process,) = program.sql("SELECT process FROM runs ORDER BY id DESC LIMIT 1")[0]
    return psutil.Process(json.loads(process)[1])


def go(tab, address):
    tab.evaluate("(hash) => (location.hash = hash)", address)


def test_from_an_empty_folder_to_a_workbook(program, web, enter, tab):
    program.site.directory = Region(
        ["Roofing Contractors"], "TX", websites=Websites(web.server, 30)
    )
    enter()
    visit(tab, "Make a job")
    tab.get_by_label("Kinds of business").fill("roofers")
    press(tab, "Roofing Contractors")
    tab.locator("#job-form").get_by_label("Near").fill("Waco, TX")
    tab.locator("#job-form").get_by_label("Miles").fill("8")
    tab.get_by_label("Look thoroughly").check()
    press(tab, "Show the plan")
    for words in ("Find Roofing Contractors within 8 miles of Waco, TX", "Woodway, TX", "may take"):
        expect(tab.locator("#plan")).to_contain_text(words)
    assert not program.database.exists()

    tab.get_by_role("button", name="Start").dblclick()
    expect(tab.locator("#health h3")).to_have_text("Finished", timeout=90_000)
    assert program.sql("SELECT exit_code, checkup LIKE '%let us in%' FROM runs") == [(0, 1)]
    area = ("--near", "Waco, TX", "--miles", 8)
    lists = [program.exported(*area, *more) for more in ((), ["--has-website"], ["--has-email"])]
    for number, rows in enumerate(lists):
        expect(tab.locator(".figure").nth(number)).to_have_text(
            re.compile(rf"^{len(rows)}(\d+%)?$")
        )
    in_waco = sum(row["city"] == "Waco" for row in lists[0])
    expect(tab.locator("#towns .bars > div").first).to_have_text(f"Waco, TX{in_waco}")

    visit(tab, "Get the list")
    tab.get_by_label("Has e-mail").check()
    expect(tab.locator("#lead-count h3")).to_have_text(f"{len(lists[2])} businesses")
    assert "looked into" not in tab.locator("#lead-count").text_content()
    is_plain(tab)
    _, (_, *rows) = downloaded(tab, program.folder, "Download for Excel")
    assert sorted(row[0] for row in rows) == sorted(row["name"] for row in lists[2]) != []


def test_a_job_is_stopped_killed_and_resumed_and_outlives_the_dashboard(program, enter, tab):
    program.settings |= {"heartbeat_interval": 0.5, "request_timeout": 99, "shutdown_grace": 0.5}
    stalls = [Stall() for _ in range(3)]
    for number, stall in enumerate(stalls, 2):
        program.site.break_(stall, f"page={number}")
    restart = enter()
    plan(tab, "A")
    press(tab, "Start")
    health(tab, "Waiting for the siteNothing has been saved for")
    press(tab, "Stop A")
    health(tab, "It was asked to stop")

    stalls[0].release()
    press(tab, "Resume A")
    expect(tab.locator(".figure").first).to_have_text("60")
    expect(tab.locator("#job-progress")).to_contain_text("40%")
    pool = [supervisor(program), *supervisor(program).children()]
    for process in pool:
        process.send_signal(signal.SIGSTOP)
    health(tab, "It seems to be suspended")
    press(tab, "Stop A")
    health(tab, "It was asked to stop")
    press(tab, "Resume A")
    until(lambda: program.asked().count(f"{FIRST_PAGE}?page=3") == 2)
    supervisor(program).kill()
    health(tab, "The last run was killed")

    stalls[1].release()
    press(tab, "Resume A")
    expect(tab.locator(".figure").first).to_have_text("90")
    restart()
    stalls[2].release()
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
    program, enter, tab, fault, says
):
    program.site.break_(fault, "plumbers")
    enter()
    plan(tab, "A")
    press(tab, "Start")
    expect(tab.locator("#technical")).to_contain_text("no usable answer")
    health(tab, says)
    for name in ("Resume A", "Add Overture"):
        expect(tab.get_by_role("button", name=name)).to_be_visible()


def test_trouble_is_a_warning_at_once(program, enter, tab):
    program.site.break_(faults.status(503), "page=2")
    program.start(
        *PLUMBERS, "--job", "A", retry_base_delay=600, retry_max_delay=600, give_up_after=9999
    )
    enter()
    open_job(tab, "A")
    health(tab, "The site is having trouble. Nothing has been saved for")
    expect(tab.locator("#health")).to_have_attribute("data-level", "attention")
    assert "The site is having trouble. Nothing" in program.run("progress").out


def test_mistakes_in_a_job_are_asked_about_explained_and_removed(program, enter, tab):
    enter()
    plan(tab, places="Springfield")
    expect(tab.locator("#plan")).to_contain_text('Which state is "Springfield" in')
    plan(tab, "", "plumbers, plumers", "austin tx\nOz, TX")
    press(tab, "Yes, split it")
    expect(tab.locator("#plan")).to_contain_text("4 searches in 2 towns")
    press(tab, "Start")
    health(tab, "Finished, but the list is incomplete")
    asked = len(program.asked())
    press(tab, "Retry all")
    until(lambda: len(program.asked()) > asked)

    visit(tab, "How each of its searches ended")
    expect(tab.locator("#search-list")).to_contain_text('Did you mean "Plumbers"')
    expect(tab.locator("#result")).to_be_empty()
    press(tab, "Remove plumers in Austin, TX")
    expect(tab.locator("#search-list tbody tr")).to_have_count(3)
    tab.get_by_label("Outcome").select_option("failed")
    expect(tab.locator("#search-list .state")).to_have_text(["Unknown place"] * 2)
    tab.go_back()
    visit(tab, "Leads of plumbers in Austin, TX")
    expect(tab.locator("#lead-count h3")).to_have_text("140 businesses")
    expect(tab.locator("#narrowed")).to_contain_text("plumbers in Austin, TX")
    tab.locator("#narrowed button").click()
    tab.get_by_label("No chains").check()
    expect(tab).to_have_url(re.compile(r"#leads\?no_chains=true$"))


def test_going_back_leaves_no_plan_of_another_form(program, enter, tab):
    enter()
    plan(tab, "First")
    expect(tab.locator("#plan h3")).to_have_text("First")
    plan(tab, "Second", "Bar & Grills")
    expect(tab.locator("#plan h3")).to_have_text("Second")
    tab.go_back()
    expect(tab.get_by_label("Kinds of business")).to_have_value("plumbers")
    expect(tab.locator("#plan")).to_be_empty()


def test_a_second_job_from_a_file_that_is_mended_with_a_goal(program, enter, tab):
    program.run("-c", "Bar & Grills", "-l", "Austin, TX")
    enter()
    go(tab, "#new?categories=plumbers&where=upload&emails=none&goal=40")
    (file := program.folder / "towns.csv").write_text("City\nSpringfield")
    tab.locator("#job-file").set_input_files(file)
    press(tab, "Show the plan")
    expect(tab.locator("#plan")).to_contain_text("Springfield")
    file.write_bytes((ROOT / "data/towns.example.csv").read_bytes())
    press(tab, "Show the plan")
    expect(tab.locator("#plan")).to_contain_text("Choose the file again")
    tab.locator("#job-file").set_input_files(file)
    press(tab, "Show the plan")
    expect(tab.locator("#plan")).to_contain_text("5 searches in 5 towns")
    press(tab, "Start")
    health(tab, "The goal of 40 leads is reached")
    visit(tab, "Get the list")
    expect(tab.locator("#lead-count h3")).to_have_text("40 businesses")


def test_filters_survive_reload_and_back_and_the_download_is_the_list(program, db, enter, tab):
    program.settings["db"] = db
    program.run(*PLUMBERS)
    flags = ("--min-years", 40, "--website-is", "none,own", "--merge")
    expected = sorted(program.exported(*flags), key=lambda row: -row["years_in_business"])
    enter()
    expect(tab.locator(".job-row dd").first).to_have_text("140")
    visit(tab, "All leads")
    count = tab.locator("#lead-count h3")
    tab.get_by_text("More filters").click()
    for label in ("Merge duplicates", "None", "Their own"):
        tab.get_by_label(label, exact=True).check()
    tab.get_by_label("Order").select_option("years")
    tab.get_by_role("spinbutton", name="Years in business").fill("40")
    expect(tab).to_have_url(re.compile("min_years=40"))
    tab.reload()
    expect(count).to_have_text(f"{len(expected)} businesses")
    expect(tab.get_by_role("spinbutton", name="Years in business")).to_have_value("40")

    visit(tab, expected[0]["name"])
    expect(tab.locator("#business")).to_contain_text("plumbers in Austin, TX")
    tab.go_back()
    expect(count).to_have_text(f"{len(expected)} businesses")
    program.run(*ALL_FOUR)
    expect(tab.locator("#lead-count")).to_contain_text("More businesses have been found since")
    tab.get_by_label("Columns", exact=True).select_option("salesforce")
    _, (headings, *rows) = downloaded(tab, program.folder, "Download CSV")
    assert (headings[0], [row[0] for row in rows]) == ("Company", [r["name"] for r in expected])

    tab.go_back()
    expect(tab.get_by_role("spinbutton", name="Years in business")).to_have_value("")
    expect(count).to_have_text("448 businesses")


def test_nothing_is_wider_than_a_phone_and_clicks_on_next_add_up(program, enter, tab):
    program.run(*ALL_FOUR, "--details")
    program.run("opt-out", "someone.with.a.long.name@a-long-domain-of-their-own.example")
    tab.set_viewport_size({"width": 320, "height": 800})
    enter()
    for view, last in [
        ("jobs", "dd"), ("job?job=1", ".bars"), ("new", "legend"), ("file", "input"),
        ("do-not-contact", "td"), ("operators", ".chart"), ("searches", "td"),
        ("leads?job=1", "td"),
    ]:  # fmt: skip
        go(tab, f"#{view}")
        expect(tab.locator(f"[data-view={view.split('?')[0]}] {last}").first).to_be_visible()
        assert tab.evaluate("document.documentElement.scrollWidth") == 320, view
    held = []
    tab.route("**/api/page*", lambda route: held.append(route))
    for _ in range(3):
        press(tab, "Next")
    for route in held:
        route.continue_()
    expect(tab.locator("#lead-pager")).to_contain_text("Page 4 of 9")
    expect(tab.locator("#lead-list tbody tr").first).to_be_in_viewport()
