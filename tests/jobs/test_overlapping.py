"""One job never harms another."""

import collections
import os
import random
import re

import pytest

from scrape_yp.practice import faults
from scrape_yp.practice.directory import Directory
from scrape_yp.practice.region import Region
from scrape_yp.practice.websites import Style, Websites
from tests.harness import PLUMBERS, until
from tests.jobs.conftest import jobs, rows_in
from tests.misbehaviours import Stall

TRADES, TOWNS = ("plumbers", "roofers"), ("Austin, TX", "Waco, TX")
QUICK_SITES = {Style.LINK_AT_HOME: 3, Style.TEXT_ON_CONTACT_PAGE: 1, Style.ONLY_A_FORM: 2}
SEEDS = range(int(os.environ.get("JOB_SEEDS", "2")))


def emails(program, name):
    return {row["ypid"]: row["email"] for row in program.exported("--job", name)}


def alone(program, name, flags):
    usual = program.settings
    program.settings = {**usual, "data_dir": f"alone-{name}", "db": f"alone-{name}/a.db"}
    program.run(*flags, "--job", name)
    found, program.settings = emails(program, name), usual
    program.site.requests.clear()
    return found


def test_a_job_waits_for_a_search_that_a_later_job_shares(program, page_three):
    first = program.start(*PLUMBERS, "--only", "-o", "a.csv")
    page_three.wait()
    second = program.start(*PLUMBERS, "-c", "Bar & Grills", "--only", "-o", "b.csv")
    until(lambda: len(program.sql("SELECT 1 FROM runs")) == 2)
    page_three.release()
    assert (first.wait().code, second.wait().code) == (0, 0)
    assert [len(rows_in(program.folder / name)) for name in ("a.csv", "b.csv")] == [140, 280]


class SameBusinesses(Directory):
    def results(self, path):
        return super().results("/austin-tx/plumbers")


def test_two_trades_that_list_the_same_businesses_both_get_their_addresses(web):
    program = web.program
    websites = Websites(web.server, 10, QUICK_SITES)
    program.site.directory = SameBusinesses(TRADES, TOWNS[:1], 30, websites)
    program.site.break_(stall := Stall(), "/mip/", times=1)
    flags = [("-c", trade, "-l", TOWNS[0], "--emails", "--only") for trade in TRADES]
    first = program.start(*flags[0], "-o", "a.csv")
    stall.wait()
    second = program.start(*flags[1], "-o", "b.csv")
    until(lambda: "/austin-tx/roofers" in program.asked())
    stall.release()
    assert (first.wait().code, second.wait().code) == (0, 0)
    truth = program.site.directory.truth(None, ("emails", "websites"))
    expected = {ypid: company.email or "" for ypid, company in truth.items()}
    for name in ("a.csv", "b.csv"):
        assert {row["ypid"]: row["email"] for row in rows_in(program.folder / name)} == expected


@pytest.mark.parametrize("order", [1, -1])
def test_a_radius_and_a_county_each_get_their_own_addresses(web, order):
    program = web.program
    region = Region(["roofers"], "TX", websites=Websites(web.server, 30, QUICK_SITES))
    program.site.directory = region
    areas = {"a": ("--near", "Rowlett, TX", "--miles", "6"), "b": ("--county", "Rockwall, TX")}
    for name, area in list(areas.items())[::order]:
        program.run("add", "-c", "roofers", *area, "--websites", "--job", name)
    for name in areas:
        said = program.run("resume", name).out
        done, statuses = re.search(r"(\d+) websites done.\s+Websites: (.*?);", said).groups()
        assert sum(map(int, re.findall(r"\d+", statuses))) == int(done)
        found = emails(program, name)
        assert len(found) > 10
        assert found == {ypid: region.crawled(ypid, ["websites"]).email for ypid in found}


@pytest.mark.parametrize("narrow", [("--limit", "5"), ("--max-pages", "1")])
def test_a_goal_or_a_page_limit_cuts_no_other_job_short(program, narrow):
    program.run("add", *PLUMBERS, "--job", "whole")
    program.run(*PLUMBERS, *narrow, "--job", "part")
    program.run("resume", "whole")
    assert jobs(program)["whole"]["leads"] == 140
    assert len(program.asked()) == 5


def test_a_blocked_directory_does_not_hold_up_the_websites(web):
    program = web.program
    town = Directory(TRADES, TOWNS[:1], 60, Websites(web.server, 10, QUICK_SITES, delay=0.3))
    program.site.directory = town
    program.site.break_(faults.status(429, retry_after="3600"), "page=2")
    flags = (*PLUMBERS, "--websites", "-o", "a.csv")
    program.run(*flags, expect=3, give_up_after=60, website_concurrency=2)
    rows = rows_in(program.folder / "a.csv")
    assert len(rows) == 30
    assert {row["website_status"] for row in rows if row["website"]} == {"live"}


def a_job(dice):
    """Its flags. All have the first trade in the first town."""
    flags = ["-c", TRADES[0], "-l", TOWNS[0]]
    flags += dice.choice([(), ("-c", TRADES[1]), ("-l", TOWNS[1])])
    flags += dice.choice([(), ("--websites",), ("--emails",), ("--emails",), ("--details",)])
    flags += dice.choice([(), ("--has-website",), ("--min-years", "15"), ("--no-website",)][
        : 3 if "--websites" in flags else 4
    ])  # fmt: skip
    flags += ["--has-email"] * (dice.random() < 0.4 and "--emails" in flags)
    flags += dice.choice([(), (), ("--max-pages", "1"), ("--limit", str(dice.randint(3, 40)))])
    return flags


@pytest.mark.parametrize("seed", SEEDS)
def test_each_job_holds_at_least_what_it_holds_alone(web, db, seed):
    program, dice = web.program, random.Random(f"{seed} {db.startswith('postgres')}")
    program.site.directory = Directory(TRADES, TOWNS, 40, Websites(web.server, 10, QUICK_SITES))
    program.settings["db"] = db
    asked = {name: a_job(dice) for name in "abc"[: dice.randint(2, 3)]}
    expected = {name: alone(program, name, flags) for name, flags in asked.items()}

    def end(name, run):
        assert run.wait().code == 0, run.text
        found = emails(program, name)
        if "--limit" in asked[name]:
            assert len(found) >= len(expected[name]), asked
        else:
            assert found.keys() >= expected[name].keys(), asked
            assert all(found[ypid] for ypid, email in expected[name].items() if email), asked

    unfinished, running, kills = [], {}, 0
    for name, flags in asked.items():
        how = dice.choice(["add", "kill", "kill", "meanwhile", "whole"])
        before = len(program.site.requests) + dice.randint(1, 6)
        run = program.start("add" if how == "add" else "crawl", *flags, "--job", name)
        if how == "whole":
            end(name, run)
        elif how == "meanwhile":
            running[name] = run
        else:
            until(lambda r=run, n=before: r.process.poll() is not None or (
                len(program.site.requests) >= n and r.process.args[1] != "add"
                and "Crawling" in r.text
            ))  # fmt: skip
            kills += run.process.poll() is None
            run.stop()
            unfinished.append(name)
    dice.shuffle(unfinished)
    for name in unfinished:
        end(name, program.start("resume", name))
    for name, run in running.items():
        end(name, run)

    times = collections.Counter(program.asked())
    assert times.total() - len(times) <= kills, (asked, times.most_common(3))
    assert {job["state"] for job in jobs(program).values()} == {"finished"}
    program.assert_is_sound()


def test_a_goal_costs_at_most_half_as_much_again_as_the_fewest_requests(web):
    program = web.program
    town = Directory(TRADES, TOWNS[:1], 300, Websites(web.server, 30))
    program.site.directory = town
    program.run(*PLUMBERS, "--emails", "--has-email", "--limit", "20", "-o", "a.csv")
    assert len(rows_in(program.folder / "a.csv")) == 20

    listed = list(map(town.business, town.results("/austin-tx/plumbers")))
    costs = []
    for pages in range(1, 11):
        seen = listed[: 30 * pages]
        free = sum(map(town.websites.gives_address, seen))
        if sum(bool(each.emails) or town.websites.gives_address(each) for each in seen) >= 20:
            costs.append(pages + max(20 - free, 0))
    assert len(program.asked()) <= 1.5 * min(costs)
