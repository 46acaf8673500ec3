"""Reading a job again, and what is then new, changed and gone for that job."""

import openpyxl

from scrape_yp.practice import faults
from tests.harness import FIRST_PAGE, PLUMBERS, page
from tests.jobs.conftest import age, ids, jobs

WACO = ("-c", "plumbers", "-l", "Waco, TX")


def test_a_rerun_counts_what_is_new_changed_and_gone(program, town, db):
    program.settings["db"] = db
    newcomer, changing, closing, *_ = town.results(FIRST_PAGE)
    town.closed = {newcomer}
    program.run(*PLUMBERS, "--job", "a")
    town.closed, town.edits = {closing}, {changing: {"phone": "+15125550000"}}
    assert program.run("rerun", "a").out.rstrip().endswith("1 new, 1 changed, 1 gone.")
    news = [ids(program, "--job", "a", flag) for flag in ("--new", "--changed", "--gone")]
    assert news == [{newcomer}, {changing}, {closing}]
    assert closing not in ids(program, "--job", "a")

    program.run("rerun", "a")
    assert [jobs(program)["a"][key] for key in ("leads", "new", "changed", "gone")] == [44, 0, 0, 0]


def test_a_business_is_new_to_each_job_whichever_saw_it_first(program, town):
    austin, waco = town.results(FIRST_PAGE), town.results("/waco-tx/plumbers")
    newcomers = {*list(set(austin) & set(waco))[:3], waco[20]}
    town.closed = set(newcomers)
    program.run(*PLUMBERS, "--job", "a")
    program.run(*WACO, "--job", "b")
    town.closed = set()
    program.run("rerun", "a")
    program.run("rerun", "b")
    assert ids(program, "--job", "a", "--new") == newcomers & set(austin)
    assert ids(program, "--job", "b", "--new") == newcomers


def test_what_another_job_read_of_a_shared_search_is_still_news(program, town):
    newcomer, changing, closing, *_ = town.results(FIRST_PAGE)
    town.closed = {newcomer}
    program.run(*PLUMBERS, "--job", "a")
    program.run(*PLUMBERS, "--job", "b")
    town.closed, town.edits = {closing}, {changing: {"phone": "+15125550000"}}
    program.run("rerun", "a")
    assert "1 new, 1 changed, 1 gone" in program.run("rerun", "b").text


def test_an_abandoned_job_keeps_no_closed_business_alive(program, town):
    closing = town.results("/waco-tx/plumbers")[0]
    program.run(*WACO, "--job", "abandoned")
    program.run(*PLUMBERS, "--job", "a")
    assert closing in ids(program, "--job", "a")
    town.closed = {closing}
    program.run("rerun", "a")
    assert ids(program, "--job", "a", "--gone") == {closing}


def test_a_killed_rerun_is_carried_on(program, request):
    program.run(*PLUMBERS, "--job", "a")
    program.site.requests.clear()
    stall = request.getfixturevalue("page_three")
    run = program.start("rerun", "a")
    stall.wait()
    run.kill_all()
    assert "goes on with those" in program.run("rerun", "a").text
    assert program.asked() == [page(n) for n in (1, 2, 3, 3, 4, 5)]


def test_a_refresh_with_a_goal_is_not_carried_on_a_month_later(program):
    program.run(*PLUMBERS)
    program.run(*PLUMBERS, "--refresh", "--limit", "10")
    age(program, 30)
    program.run("-c", "Bar & Grills", "-l", "Austin, TX", "--only")
    program.site.requests.clear()
    program.run(*PLUMBERS, "--refresh", "--limit", "10")
    assert program.asked() == [page(1)]


def test_a_blocked_refresh_starts_anew_a_week_later(program):
    program.run(*PLUMBERS)
    program.site.break_(faults.challenge(403), "page=3")
    program.run(*PLUMBERS, "--refresh", expect=3, give_up_after=0.5)
    program.site.mend()
    age(program, 7)
    program.run("-c", "Bar & Grills", "-l", "Austin, TX", "--only")
    program.site.requests.clear()
    program.run(*PLUMBERS, "--refresh")
    assert program.asked() == [page(n) for n in range(1, 6)]


def test_a_workbook_names_only_its_own_job_s_searches(program, town):
    program.run(*PLUMBERS, "--job", "a")
    program.run(*WACO, "--job", "b")
    program.run("export", "a.xlsx", "--job", "a")
    _, *searches = openpyxl.load_workbook(program.folder / "a.xlsx")["Searches"].values
    assert [search[1] for search in searches] == ["Austin, TX"]


def counts(program, name):
    return [jobs(program)[name][key] for key in ("state", "new", "gone")]


def test_a_rerun_tries_a_failed_search_again(program, town):
    program.site.break_(faults.status(500), "waco")
    program.run(*PLUMBERS, "-l", "Waco, TX", "--job", "a", expect=1)
    program.site.mend()
    program.run("rerun", "a")
    austin, waco = town.results(FIRST_PAGE), town.results("/waco-tx/plumbers")
    assert ids(program, "--job", "a", "--new") == set(waco) - set(austin)


def test_a_job_waits_again_after_reset_failed(program, town):
    program.site.break_(faults.status(404), "waco")
    program.run(*PLUMBERS, "-l", "Waco, TX", "--job", "a", expect=1)
    assert jobs(program)["a"]["state"] == "incomplete"
    program.run("reset-failed")
    assert jobs(program)["a"]["state"] == "waiting"


def test_a_stopped_rerun_keeps_its_news_when_another_job_finishes_the_search(program, town):
    newcomer, closing, *_ = town.results(FIRST_PAGE)
    town.closed = {newcomer}
    program.run(*PLUMBERS, "--job", "a")
    program.run(*PLUMBERS, "--job", "b")
    town.closed = {closing}
    program.site.break_(faults.status(429, retry_after="5"), "page=2", times=1)
    stopped = program.run("rerun", "a", expect=3, give_up_after=4.9)
    assert "So far, this reading has found 1 new" in stopped.out
    program.run("rerun", "b")
    age(program, 7)
    assert "1 new, 0 changed, 1 gone" in program.run("rerun", "a").out


def test_more_lookups_lose_no_news(program, town):
    town.closed = {town.results(FIRST_PAGE)[0]}
    program.run(*PLUMBERS, "--job", "a")
    town.closed = set()
    program.run(*PLUMBERS, "--refresh", "--job", "b")
    program.run(*PLUMBERS, "--details", "--job", "a")
    assert "1 new" in program.run("rerun", "a").out


def test_an_added_job_s_first_rerun_reads_all_its_searches_and_finds_all_new(program, town):
    program.run(*PLUMBERS, "--job", "a")
    program.run("add", *PLUMBERS, "-l", "Waco, TX", "--job", "b")
    program.site.requests.clear()
    assert "72 new" in program.run("rerun", "b").out
    assert FIRST_PAGE in program.asked()
    assert counts(program, "b") == ["finished", 72, 0]


def test_a_crawl_of_the_whole_queue_ends_an_added_job_s_reading(program, town):
    program.run("add", *PLUMBERS, "--job", "a")
    program.run()
    assert counts(program, "a") == ["finished", 45, 0]
    program.run("rerun", "a")
    assert counts(program, "a") == ["finished", 0, 0]


def test_a_new_job_says_how_old_the_stored_searches_are(program, town):
    assert "last read" not in program.run(*PLUMBERS, "--job", "a").out
    age(program, 90)
    assert "were last read 90 days ago" in program.run(*PLUMBERS, "--job", "b").out
    assert jobs(program)["b"]["last_read"] <= jobs(program)["a"]["last_read"]


def test_a_blocked_rerun_leaves_a_goal_job_its_list(program, town):
    program.run(*PLUMBERS, "--limit", "40", "--job", "a")
    program.site.break_(faults.challenge(403))
    program.run("rerun", "a", expect=3, give_up_after=2)
    assert program.site.requests[-1].faulted
    assert len(ids(program, "--job", "a")) == 40


def test_a_job_is_never_replaced_by_all_that_is_stored(program, town):
    program.run(*PLUMBERS, "--job", "a")
    program.run(*WACO, "--job", "b")
    for command in ("crawl", "add"):
        assert "a whole job" in program.run(command, "--job", "a", "--refresh", expect=2).err
    assert jobs(program)["a"]["leads"] == 45
