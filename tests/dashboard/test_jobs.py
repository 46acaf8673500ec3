"""Several jobs, their deliveries and the opt-outs, in a real browser."""

import json
import re

import psutil
from playwright.sync_api import expect

from scrape_yp.practice import faults
from scrape_yp.practice.overture import Places, PracticeStore
from tests.dashboard.conftest import downloaded, health, is_plain, open_job, plan, press, visit
from tests.deliveries.conftest import sheet, with_street
from tests.harness import ALL_FOUR, FIRST_PAGE, PLUMBERS, until
from tests.misbehaviours import Stall
from tests.websites.conftest import html, mailto

BARS = "/austin-tx/bar-grills"


def supervisor_of(program, name):
    query = "SELECT process FROM runs r JOIN jobs j ON j.id = job_id WHERE name = ? ORDER BY r.id"
    return psutil.Process(json.loads(program.sql(query, name)[-1][0])[1])


def row(tab, name):
    return tab.locator(".job-row", has=tab.get_by_role("link", name=name, exact=True))


def test_two_overlapping_jobs_through_a_stop_a_kill_and_a_restart(program, enter, tab):
    program.settings |= {"heartbeat_interval": 0.5, "request_timeout": 99, "shutdown_grace": 0.5}
    stalls = {path: Stall() for path in (BARS, "/round-rock-tx/plumbers")}
    for path, stall in stalls.items():
        program.site.break_(stall, rf"^{path}\?page=3")
    restart = enter()
    plan(tab, "Acme", "plumbers\nBar & Grills")
    press(tab, "Start")
    stalls[BARS].wait()
    plan(tab, "Zenith", places="Austin, TX\nRound Rock, TX")
    expect(tab.locator("#plan")).to_contain_text("Another job is running")
    press(tab, "Start")
    expect(tab.locator("#job-name h2")).to_have_text("Zenith")
    stalls["/round-rock-tx/plumbers"].wait()

    visit(tab, "Jobs")
    press(tab, "Stop Acme")
    expect(row(tab, "Acme").locator(".state")).to_have_text("Stopped")
    assert supervisor_of(program, "Zenith").is_running()
    supervisor_of(program, "Zenith").kill()
    restart()
    expect(row(tab, "Zenith").locator(".state")).to_have_text("Interrupted")
    for name in ("Acme", "Zenith"):
        expect(row(tab, name)).to_contain_text("70%")
    is_plain(tab)

    for stall in stalls.values():
        stall.release()
    press(tab, "Resume Acme")
    expect(row(tab, "Acme").locator(".state")).to_have_text("Finished")
    expect(row(tab, "Zenith").locator(".state")).to_have_text("Interrupted")
    press(tab, "Resume Zenith")
    expect(row(tab, "Zenith").locator(".state")).to_have_text("Finished")
    for name in ("Acme", "Zenith"):
        expected = sorted(each["name"] for each in program.exported("--job", name))
        open_job(tab, name)
        expect(tab.locator(".figure").first).to_have_text(str(len(expected)))
        visit(tab, "Get the list")
        file, (_, *rows) = downloaded(tab, program.folder, "Download CSV")
        assert (file.split("-")[0], sorted(r[0] for r in rows)) == (name.lower(), expected)
    program.assert_has_truth(FIRST_PAGE, BARS, "/round-rock-tx/plumbers")


def test_a_long_block_in_a_used_folder_is_explained_and_one_click_adds_overture(
    program, enter, tab
):
    directory = program.site.directory
    with PracticeStore() as store:
        store.publish(Places(directory).table(directory.searches()))
        program.settings |= {"overture_url": store.catalogue, "give_up_after": 7200}
        program.run("-c", "Bar & Grills", "-l", "Austin, TX")
        program.site.break_(faults.status(403))
        program.settings |= {"breaker_reset_timeout": 600, "shutdown_grace": 0.5}
        enter()
        plan(tab, "Acme")
        press(tab, "Start")
        health(tab, "The site is refusing our requests")
        health(tab, re.compile(r"it gives up in (2 h|1\d\d min).*does not get round a block"))
        expect(tab.locator("#job-progress")).to_have_text("0%")
        press(tab, "Add Overture")
        expect(tab.locator("#job-name")).to_contain_text("in Yellow Pages and Overture")
        expect(tab.locator(".figure").first).to_have_text(re.compile(r"^[1-9]\d+$"))
        expect(tab.get_by_role("button", name="Add Overture")).to_be_hidden()
    assert {tuple(each["sources"]) for each in program.exported("--job", "Acme")} == {("overture",)}


def test_retry_tries_only_that_search_after_a_goal_and_after_a_stop(program, enter, tab):
    program.site.break_(faults.status(404), f"^{BARS}$")
    program.site.break_(faults.status(404), "^/round-rock-tx/plumbers$")
    bars = ("-c", "Bar & Grills", "-l", "Austin, TX", "-l", "Round Rock, TX")
    program.run(*bars, "--job", "Goal", "--limit", 10)
    program.site.break_(stall := Stall(), rf"^{FIRST_PAGE}\?page=2", times=1)
    plumbers = ("-c", "plumbers", "-l", "Round Rock, TX", "-l", "Austin, TX", "--job", "Stopped")
    run = program.start(*plumbers, request_timeout=99)
    stall.wait()
    run.kill_all()
    stall.release()
    program.run("crawl", "--only", *plumbers[:4], expect=1)
    program.run("crawl", "--only", *bars[:4], expect=1)
    program.site.mend()
    enter()
    for name, path, search, state in [
        ("Goal", BARS, "Bar & Grills in Austin, TX", "The goal of 10 leads is reached"),
        ("Stopped", "/round-rock-tx/plumbers", "plumbers in Round Rock, TX", "Stopped"),
    ]:
        before = len(program.asked())
        open_job(tab, name)
        press(tab, f"Retry {search}")
        until(lambda: f"{path}?page=5" in program.asked())  # noqa: B023
        until(lambda: program.sql("SELECT exit_code FROM runs ORDER BY id")[-1] == (0,))
        assert {each.partition("?")[0] for each in program.asked()[before:]} == {path}
        health(tab, state)
        expect(tab.locator("#failed")).to_be_hidden()
    expect(tab.get_by_role("button", name="Resume Stopped")).to_be_visible()


def test_opt_outs_and_deliveries_last_across_a_restart(program, town, enter, tab):
    program.run(*PLUMBERS, "--job", "Acme")
    first, second, *_ = with_street(town)
    (crm := program.folder / "my crm.csv").write_text(f"Phone\n{second.phone}\n555-0100")
    restart = enter()
    visit(tab, "Do not contact")
    tab.get_by_label("Paste phones").fill(f"Call no more: {first.phone[2:]}, pat@nowhere.example")
    press(tab, "Add these")
    expect(tab.locator("#opt-out-result")).to_contain_text("pat@nowhere.example")
    tab.locator("#opt-out-file").set_input_files(crm)
    expect(tab.locator("#opt-out-result")).to_contain_text("my crm.csv has 1 phone")
    expect(tab.locator("#opt-out-result")).to_contain_text("no area code")
    is_plain(tab)

    open_job(tab, "Acme")
    tab.get_by_label("How many leads to deliver").fill("30")
    name, (_, *delivered) = downloaded(tab, program.folder, "Deliver the next")
    assert len(delivered) == 30
    restart()
    expect(tab.locator("#waiting")).to_contain_text("13 leads have not been delivered")
    assert downloaded(tab, program.folder, "Download delivery 1") == (name, [_, *delivered])
    later, (_, *rest) = downloaded(tab, program.folder, "Deliver the next")
    names = [each[0] for each in (*delivered, *rest)]
    assert later != name
    assert len(set(names) - {first.name, second.name}) == len(names) == 43

    visit(tab, "Get the list")
    tab.get_by_text("Who was left out, and why").click()
    visit(tab, "2 have opted out")
    expect(tab.locator("#lead-list tbody tr")).to_have_text([first.name, second.name])

    visit(tab, "Do not contact")
    tab.get_by_label("Find a contact").fill(first.phone[-7:-4] + "-" + first.phone[-4:])
    expect(tab.locator("#opt-out-contacts tbody tr")).to_have_count(1)
    tab.locator("#opt-out-contacts button").click()
    expect(tab.locator("#opt-out-result")).to_contain_text("Removed")
    press(tab, "Remove my crm.csv")
    expect(tab.locator("#opt-out-lists tbody tr")).to_have_count(1)
    open_job(tab, "Acme")
    expect(tab.locator("#waiting")).to_contain_text("2 leads have not been delivered")


def test_a_job_is_run_again_and_its_news_has_tabs(program, town, enter, tab):
    newcomer, closing, moving, *_ = town.results(FIRST_PAGE)
    town.closed = {newcomer}
    program.run(*PLUMBERS, "--job", "Acme")
    town.closed, town.edits[moving] = {closing}, {"phone": "+15125550199"}
    enter()
    open_job(tab, "Acme")
    press(tab, "Run again")
    expect(tab.locator("#job-leads a")).to_have_text(["44in all", "1new", "1changed", "1gone"])
    visit(tab, "Get the list")
    for name, ypid in [("New", newcomer), ("Changed", moving), ("Gone", closing)]:
        visit(tab, f"{name} 1")
        expect(tab.locator("#lead-list tbody td:first-child a")).to_have_text(
            [town.business(ypid).name]
        )
    is_plain(tab)


def test_an_edit_keeps_what_the_form_does_not_show(program, enter, tab):
    program.run(*PLUMBERS, "--job", "Acme", "--min-years", 40)
    program.run("add", *ALL_FOUR, "--job", "Other")
    enter()
    open_job(tab, "Acme")
    visit(tab, "Edit")
    expect(tab.get_by_label("As it is: in Austin, TX")).to_be_checked()
    tab.locator("#job-form [name=name]").fill("other")
    tab.get_by_label("Kinds of business").fill("plumbers\nBar & Grills")
    press(tab, "Show the plan")
    expect(tab.locator("#plan")).to_contain_text('There is a job called "Other" already')
    tab.locator("#job-form [name=name]").fill("Acme Two")
    press(tab, "Show the plan")
    expect(tab.locator("#plan")).to_contain_text("not known to have 40 years in business")
    press(tab, "Save and start")
    expect(tab.locator("#job-name")).to_contain_text(
        "Acme TwoFind plumbers and Bar & Grills in Austin"
    )
    expect(tab.locator("#health h3")).to_have_text("Finished")
    assert program.exported("--job", "Acme Two") == program.exported("--min-years", 40)
    assert not any("round-rock" in path for path in program.asked())
    press(tab, "Delete")
    expect(tab.locator(".job-row h3")).to_have_text(["Other"])


def test_a_file_of_ones_own_is_uploaded_and_comes_back_with_addresses(program, web, enter, tab):
    sites = web.site({"/": mailto()}), web.site({"/": html("No address")})
    (file := program.folder / "my list.csv").write_text(
        "Firm,Old,New\n" + "".join(f"Joe's Plumbing,{url},{url}\n" for url in sites)
    )
    restart = enter()
    visit(tab, "My own file")
    tab.locator("#own-file").set_input_files(file)
    press(tab, "Start")
    expect(tab.locator("#file-result")).to_contain_text("Heading of the websites")
    is_plain(tab)
    assert not list((program.data / "own-lists").iterdir())
    tab.get_by_label("Heading of the websites").fill("New")
    press(tab, "Start")
    expect(tab.locator("#health h3")).to_have_text("Finished")
    health(tab, "2 of 2 websites done")
    restart()
    name, (headings, *rows) = downloaded(tab, program.folder, "Download my file")
    assert (name, headings[:5]) == (
        "my list with e-mails.csv",
        ["Firm", "Old", "New", "result", "email"],
    )
    assert [each[4] for each in rows] == ["joe@joes.example", ""]
    assert not program.site.requests
    press(tab, "Delete")
    expect(tab.locator("#welcome")).to_be_visible()
    assert not list((program.data / "own-lists").iterdir())


def test_a_job_with_a_goal_finds_more_is_read_again_and_is_edited(program, enter, tab):
    program.run(*PLUMBERS, "--limit", 25)
    program.run("add", *ALL_FOUR, "--job", "Other")
    enter()
    open_job(tab, "plumbers in Austin, TX")
    _, (_, *rows) = downloaded(tab, program.folder, "Deliver the next")
    assert len(rows) == 25
    press(tab, "Find more leads")
    expect(tab.locator("#waiting")).to_contain_text("35 leads have not been delivered")
    press(tab, "Run again")
    until(lambda: program.asked().count(FIRST_PAGE) == 2)
    expect(tab.locator("#health h3")).to_have_text("Finished")

    visit(tab, "Edit")
    expect(tab.get_by_label("Towns or ZIP codes")).to_have_value("Austin, TX")
    tab.get_by_label("Kinds of business").fill("Bar & Grills")
    press(tab, "Show the plan")
    press(tab, "Save and start")
    expect(tab.locator("#job-name h2")).to_have_text("Bar & Grills in Austin, TX")
    name, _ = downloaded(tab, program.folder, "Download delivery 1")
    assert (
        sheet(program.folder / name, "Summary")[0][0].lower() == "plumbers in and around austin, tx"
    )
