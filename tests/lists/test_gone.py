"""When a business is marked gone, and which readings of a list prove nothing."""

import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scrape_yp.db import page_writes
from scrape_yp.db.businesses import companies, gone
from scrape_yp.db.engine.schema import open_file
from scrape_yp.db.jobs import readings
from scrape_yp.db.queue import targets
from scrape_yp.db.queue.claims import Queue
from scrape_yp.db.records import Search
from scrape_yp.leads.company import Company, Listing
from scrape_yp.places import zips
from scrape_yp.practice import faults
from scrape_yp.practice.region import Region
from scrape_yp.report import summary
from scrape_yp.sources.yellowpages.page import Page, PageKind
from scrape_yp.sources.yellowpages.paging import next_step
from tests.harness import FIRST_PAGE, PLUMBERS
from tests.lists.conftest import edited
from tests.lists.test_changes import BOTH, NEW_PHONE, rewritten

WESTON = "Weston, CT"


def exported_as_gone(program):
    return {row["ypid"] for row in program.exported("--gone")}


def page_of(ids, number, place=WESTON, total=None):
    total, start = len(ids) if total is None else total, 30 * number - 30
    if not (shown := ids[start : start + 30]):
        return Page(PageKind.NO_RESULTS)
    listings = tuple(Listing(Company(str(n), "Name"), r) for r, n in enumerate(shown, start + 1))
    showing = range(start + 1, start + len(shown) + 1)
    more = showing[-1] < len(ids)
    return Page(
        PageKind.RESULTS, listings, total=total, showing=showing, has_next=more, place=place
    )


def read(database, answer, **options):
    """One reading of one search, as a worker makes it. Returns the businesses that are gone.

    `answer` is the list, or a function that gives each page.
    """
    targets.add(database, [Search("/weston-ct/b", "b", WESTON)], 100)
    readings.rewind(database, targets.all_search_ids(database), database.now())
    queue = Queue(database, "me", "host")
    claim, outcome = queue.claim(), None
    while not outcome:
        number = claim.page_current + 1
        page = answer(number) if callable(answer) else page_of(list(answer), number, **options)
        step = next_step(claim, page, companies.unseen(database, claim, page.listings))
        with queue.checkpoint(claim, step.cursor) as claim:
            page_writes.save(database, "host", claim, "url", step.listings, {})
            if outcome := step.cursor.outcome:
                gone.after_end(database, claim, outcome)
    rows = database.engine.execute_sql("SELECT ypid FROM companies WHERE gone_at > 0")
    return {int(ypid) for (ypid,) in rows}


def warning(database):
    return "\n".join(summary.findings(database, None, None)).partition("not marked gone.")[2]


def test_gone_takes_every_search_that_listed_it_and_it_can_come_back(program, town, db):
    program.settings["db"] = db
    program.run(*BOTH)
    waco = set(town.results("/waco-tx/plumbers"))
    alone, changed = [ypid for ypid in town.results(FIRST_PAGE) if ypid not in waco][:2]
    town.closed = {alone, shared := min(waco & set(town.results(FIRST_PAGE)))}
    town.edits[changed] = {"phone": NEW_PHONE}
    # For this job both are gone. In the whole database, Waco's search still lists one.
    assert "0 new, 1 changed, 2 gone." in program.run(*PLUMBERS, "--refresh").out
    assert exported_as_gone(program) == {alone}
    (first_missed,) = program.sql("SELECT gone_at FROM companies WHERE gone_at > 0")
    assert "0 new, 0 changed, 1 gone." in program.run("--refresh").out
    assert exported_as_gone(program) == {alone, shared}
    assert first_missed in program.sql("SELECT gone_at FROM companies")
    town.closed = set()
    program.run(*PLUMBERS, "--refresh")
    assert exported_as_gone(program) == set()
    town.closed_in = {"/waco-tx/plumbers": {shared}}
    program.run("-c", "plumbers", "-l", "Waco, TX", "--refresh")
    assert exported_as_gone(program) == set()


@pytest.mark.parametrize("trouble", ["capped", "failed", "short"])
def test_a_search_that_was_not_read_through_proves_nothing(program, town, trouble):
    program.run(*PLUMBERS)
    town.closed = {town.results(FIRST_PAGE)[0]}
    if trouble == "failed":
        program.site.break_(faults.status(404), "page=2")
    if trouble == "short":
        program.site.break_(rewritten(b" of 44", b" of 60"), "plumbers")
    flags = ("--max-pages", 1) if trouble == "capped" else ()
    program.run(*PLUMBERS, "--refresh", *flags, expect=int(trouble in ("failed", "short")))
    assert exported_as_gone(program) == set()


ALL = list(range(90))


@pytest.mark.parametrize(
    ("answer", "says"),
    [
        (lambda n: page_of(ALL[:30] + ALL[15:30] + ALL[45:], n), "15 missing, but the site reord"),
        (lambda n: page_of(ALL[:60] + ALL[:1] + ALL[61:], n), "1 missing, but the site reordered"),
        (lambda n: page_of(ALL[:86], n, total=90), "4 missing, but the site counted more"),
        (lambda n: page_of(ALL if n == 1 else ALL[1:], n), "1 missing, but the site counted more"),
        (lambda n: page_of(range(100, 190), n, "Weston, FL"), "90 missing, but the site answered"),
        (
            lambda n: page_of(range(100, 190), n, "Weston, FL") if n == 3 else page_of(ALL, n),
            "missing, but the site answered for another place",
        ),
    ],
    ids=["repeats", "one repeat", "ends early", "shrinks meanwhile", "elsewhere", "last elsewhere"],
)
def test_an_unsound_reading_proves_nothing_however_often_it_comes(database, answer, says):
    read(database, ALL)
    for _ in range(2):
        assert read(database, answer) == set()
        assert says in warning(database)
    assert read(database, ALL[:-1]) == {89}
    assert warning(database) == ""


@pytest.mark.parametrize("left", [[0], [], ALL[:44], range(100, 190)])
def test_when_over_half_of_a_list_vanishes_the_next_reading_must_agree(database, left):
    read(database, ALL)
    assert read(database, left) == set()
    assert "over half of the list" in warning(database)
    assert read(database, [*ALL, *(set(left) - set(ALL))]) == set()
    assert read(database, left) == (set(ALL) if len(left) == 90 else set())
    assert read(database, left) == set(ALL) - set(left)


def test_two_bad_readings_that_differ_do_not_confirm_each_other(database):
    read(database, ALL)
    assert read(database, ALL[:5]) == read(database, ALL[-5:]) == set()
    assert read(database, ALL[-5:]) == set(ALL[:-5])


def test_a_search_that_is_always_placed_in_one_other_town_can_show_a_business_gone(database):
    read(database, ALL, place="Wilton, CT")
    assert read(database, ALL[45:], place="Wilton, CT") == set(ALL[:45])


@settings(max_examples=30)
@given(st.integers(0, 10**6))
def test_no_listed_business_is_gone_whenever_the_site_reorders(tmp_path_factory, seed):
    dice, listed = random.Random(seed), list(range(70))

    def answer(number):
        if dice.random() < 0.4:
            listed.insert(dice.randrange(len(listed)), listed.pop(dice.randrange(len(listed))))
        return page_of(listed, number)

    with open_file(tmp_path_factory.mktemp("gone") / "a.db", 5) as database:
        for _ in range(4):
            assert read(database, answer).isdisjoint(listed)
            listed.remove(dice.choice(listed))
        read(database, listed)
        assert read(database, listed).isdisjoint(listed)


def test_an_areas_refresh_finds_each_closure_in_its_own_towns(program):
    def town_of(ypid):
        return zips.letters(f"{zips.of_code(ypid[-6:-1]).town}, TX")

    region = program.site.directory = edited(Region)(["roofers"], "TX")
    area = ("-c", "roofers", "--county", "Collin, TX")
    program.run(*area)
    towns = {row["ypid"]: row["city"] for row in program.exported()}
    searched = {zips.letters(place) for (place,) in program.targets("place")}
    own = [ypid for ypid in towns if town_of(ypid) in searched]
    closed = {*own[::4], *[ypid for ypid in own if town_of(ypid) == "planotx"][-12:]}
    assert {None, "Plano"} <= {towns[ypid] for ypid in closed}
    region.closed = closed | set([ypid for ypid in towns if ypid not in own][::5])
    assert "not marked gone" not in program.run(*area, "--refresh").out
    found = exported_as_gone(program)
    assert closed <= found <= region.closed

    # A neighbour's business may only have slipped past the point where a search stops.
    stopped = "SELECT id FROM yp_targets WHERE outcome = 'town_complete'"
    by_chance = program.sql(f"SELECT ypid FROM sightings WHERE target_id IN ({stopped})")
    by_whole_lists = program.sql(f"SELECT ypid FROM sightings WHERE target_id NOT IN ({stopped})")
    unproven = {ypid for (ypid,) in {*by_chance} & {*by_whole_lists}} & region.closed - closed
    assert unproven
    assert found.isdisjoint(unproven)


def test_one_bare_404_in_a_list_is_asked_again_and_a_lasting_one_says_how_far_it_got(program):
    program.site.break_(faults.status(404), "page=3", times=1)
    program.run(*PLUMBERS)
    program.assert_has_truth(FIRST_PAGE)
    program.site.break_(faults.status(404), "page=3")
    said = program.run(*PLUMBERS, "--refresh", expect=1).out
    assert "60 of 140 found in 2 pages. The site has given this list before. Try again" in said
    assert ("reset-failed" in said, "remove" in said) == (True, False)
    program.site.mend()
    program.run(*PLUMBERS, "--refresh")
