"""--merge: one row for each real business."""

import pytest

from scrape_yp.db.engine.statement import Statement
from scrape_yp.db.lists.choice import MERGED, choose
from scrape_yp.db.models import CompanyRow
from scrape_yp.leads.filters import Filter
from scrape_yp.targets.filter_flags import filter_of
from tests.harness import PLUMBERS, stored_leads

PHONE, FREE = {"phone": "(512) 555-0142"}, {"phone": "(800) 555-0100"}
OTHER_PHONE = {"phone": "(512) 555-0143"}
SITE = {"website": "https://joes.example"}
MAIN, OAK = {"street": "100 Main St"}, {"street": "7 Oak Ave"}


def named(name):
    return {"name": name}


SAME = {
    "a street spelt out": (PHONE | MAIN, PHONE | named("Other") | {"street": "100 Main Street"}),
    "suites": (SITE | {"street": "1 N Elm Dr Ste 4"}, SITE | {"street": "1 North Elm Dr. #9"}),
    "a clinic's doctors": (
        PHONE | named("Amy Lee") | {"street": "1 Elm Dr Ste 1", "website": "clinic.example/a"},
        PHONE | named("Bob Ray") | {"street": "1 Elm Dr Ste 2", "website": "clinic.example/b"},
    ),
    "a doctor with a website of her own": (
        PHONE | MAIN | named("Amy Lee, M.D.") | {"website": "amy.example"},
        PHONE | MAIN | named("Elm Clinic") | {"website": "clinic.example"},
    ),
    "a dentist at a chain": (
        PHONE | MAIN | named("Aspen Dental"), PHONE | MAIN | named("Amy Lee DDS"),
    ),
    "a brand's agent": (
        PHONE | MAIN | named("State Farm"), PHONE | MAIN | named("Bob Ray State Farm Agent"),
    ),
    "a new name and website": (
        PHONE | MAIN | SITE, PHONE | MAIN | named("Joe's Drains") | {"website": "drains.example"},
    ),
    "a second phone": (SITE | MAIN | PHONE, SITE | MAIN | OTHER_PHONE | named("Joes Plumbing Co")),
    "a surname first": (
        SITE | MAIN | PHONE | named("Smith, John DDS"),
        SITE | MAIN | OTHER_PHONE | named("Dr. John Smith"),
    ),
    "two names in one trade": (
        PHONE | MAIN | SITE | {"categories": ("Plumbers",)},
        PHONE | MAIN | named("Drain King") | {"website": "dk.example", "categories": ("Plumbers",)},
    ),
    "a free mailbox": (
        PHONE | MAIN | SITE, PHONE | MAIN | named("Other") | {"emails": ("a@gmail.com",)},
    ),
    "a numbered street": (
        PHONE | {"street": "30 W 26th St"}, PHONE | {"street": "30 West 26 Street"},
    ),
    "an ordinal": (PHONE | {"street": "9 Fifth Ave"}, PHONE | {"street": "9 5th Avenue"}),
    "no kind of street": (
        PHONE | {"street": "2041 Broadway"}, PHONE | {"street": "2041 Broadway St"},
    ),
    "a misspelt street": (
        PHONE | {"street": "9 Arapahoe Ave"}, PHONE | {"street": "9 Araphoe Rd"},
    ),
    "a highway's name": (PHONE | MAIN, PHONE | {"street": "100 State Highway 6"}),
    "a legal form": (PHONE | MAIN, PHONE | named("Joes Plumbing, L.L.C.")),
    "a longer name": (SITE, SITE | MAIN | named("Joe's Plumbing & Heating")),
    "a post box": (PHONE | MAIN, PHONE | {"street": "PO Box 5"}),
    "an old address": (PHONE | MAIN, PHONE | OAK | named("Joes Plumbing Inc")),
    "one that travels": (PHONE | MAIN, PHONE | {"city": None, "state": None}),
    "a state in the town's name": (PHONE | MAIN, PHONE | MAIN | {"city": "Austin, TX"}),
    "a suburb's name": (
        PHONE | MAIN | {"zip": "78746"}, PHONE | MAIN | {"zip": "78746", "city": "Rollingwood"},
    ),
}  # fmt: skip
APART = {
    "look-alikes": (PHONE | named("ABC Plumbing"), PHONE | named("ABD Plumbing")),
    "branches on one domain": (SITE | MAIN, SITE | OAK | named("Joes Plumbing Inc")),
    "branches with one phone": (PHONE | MAIN, PHONE | OAK),
    "branches with a free number": (FREE | MAIN, FREE | OAK | named("Joes Plumbing Inc")),
    "two towns' Main Streets": (PHONE | MAIN, PHONE | MAIN | {"city": "Waco"}),
    "neighbours": (PHONE | MAIN, MAIN | OTHER_PHONE),
    "two agencies on one domain in one building": (
        SITE | MAIN | PHONE | named("Alder Realty"),
        SITE | MAIN | OTHER_PHONE | named("Birch Homes"),
    ),
    "a shop that is named after its mall": (
        MAIN | PHONE | named("Oak Mall") | {"website": "oakmall.example"},
        MAIN | OTHER_PHONE | named("Oak Mall Barber") | {"website": "oakmall.example/barber"},
    ),
    "a longer name with its own phone, on one page": (
        SITE | MAIN | PHONE | named("Gem Salon"),
        SITE | MAIN | OTHER_PHONE | named("Gem Salon Nails by Kim"),
    ),
    "two dentists of one family": (
        SITE | MAIN | PHONE | named("Smith, John DDS"),
        SITE | MAIN | OTHER_PHONE | named("Dr. Jane Smith"),
    ),
    "two firms with one receptionist": (
        PHONE | MAIN | named("Baker Law Firm") | {"emails": ("a@bakerlaw.example",)},
        PHONE | MAIN | named("Pixel Marketing") | {"website": "pixel.example"},
    ),
    "a shop and its parcel counter": (
        PHONE | MAIN | named("Alder Hardware") | {"website": "alder.example"},
        PHONE | MAIN | named("Parcel Point") | {"website": "parcels.example/alder"},
    ),
    "a shop with no website and a brand's counter": (
        PHONE | MAIN | named("Alder Hardware"), PHONE | MAIN | named("Western Union"),
    ),
    "two numbered streets": (PHONE | {"street": "9 5th St"}, PHONE | {"street": "9 5th Ave"}),
    "one number in two streets": (PHONE | MAIN, PHONE | {"street": "100 Oak Ave"}),
    "one platform": (
        MAIN | {"website": "https://facebook.com/a"}, MAIN | {"website": "https://facebook.com/b"},
    ),
    "a branch's own name": (PHONE | MAIN, PHONE | OAK | named("Joe's Plumbing South")),
    "a street and an avenue": (SITE | OAK, SITE | {"street": "7 Oak St"}),
    "two highways": (SITE | {"street": "12 Fl 50"}, SITE | {"street": "12 Fl 436"}),
    "two sides of town": (PHONE | {"street": "1 N Elm St"}, PHONE | {"street": "1 S Elm St"}),
}  # fmt: skip


def rows(database, **flags):
    leads = stored_leads(database, None, Filter(merge=True, **flags))
    return ["".join(lead.merged_ypids) or lead.company.ypid for lead in leads]


@pytest.fixture
def db(tmp_path):
    return str(tmp_path / "test.db")


@pytest.mark.parametrize("case", SAME)
def test_listings_of_one_business_merge(database, store, case):
    store(*SAME[case])
    assert rows(database) == ["12"]


@pytest.mark.parametrize("case", APART)
def test_others_stay_apart(database, store, case):
    store(*APART[case])
    assert rows(database) == ["1", "2"]


def test_a_listing_with_no_street_never_joins_two_branches(database, store):
    store(PHONE | MAIN, SITE | OAK, PHONE | SITE)
    assert rows(database) == ["13", "2"]


def test_four_shops_in_a_mall_are_four_rows(database, store):
    store(*(
        named(name) | {"phone": f"(512) 555-010{n}", "street": f"100 Main St Ste {n}"}
        | {"website": f"https://oakmall.example/shops/{n}"}
        for n, name in enumerate(("Alder Shoes", "Birch Books", "Cedar Toys", "Dogwood Deli"))
    ))  # fmt: skip
    assert rows(database) == ["1", "2", "3", "4"]


CHAINS = {
    "through a second phone": (
        [
            PHONE | MAIN | named("Alder Realty"),
            PHONE | MAIN | SITE | named("Amy Lee"),
            OTHER_PHONE | MAIN | SITE | named("Amy Lee"),
            OTHER_PHONE | MAIN | named("Birch Homes"),
        ],
        ["12", "34"],
    ),
    "through a listing with no website": (
        [
            PHONE | MAIN | named("Alder Hardware") | {"website": "alder.example"},
            PHONE | MAIN | named("Alder Hardware"),
            PHONE | MAIN | named("Parcel Point") | {"website": "parcels.example"},
        ],
        ["12", "3"],
    ),
    "through a listing with no phone": (
        [SITE | PHONE, SITE, SITE | OTHER_PHONE | named("Joe's Plumbing Supply")], ["12", "3"],
    ),
    "through a street with no side": (
        [PHONE | {"street": f"1 {side} Elm St"} for side in ("N", "", "S")], ["12", "3"],
    ),
    "through a listing that fits either branch": (
        [PHONE | MAIN, PHONE | OAK, PHONE], ["1", "2", "3"],
    ),
    "through three spellings at three street addresses": (
        [
            PHONE | MAIN,
            PHONE | OAK | named("Joes Plumbing Inc"),
            PHONE | named("Joes Plumbing LLC") | {"street": "5 Elm St"},
        ],
        ["1", "2", "3"],
    ),
}  # fmt: skip


@pytest.mark.parametrize("case", CHAINS)
def test_likeness_does_not_chain(database, store, case):
    listings, expected = CHAINS[case]
    store(*listings)
    assert rows(database) == expected


@pytest.mark.parametrize(
    ("live", "is_the_same"),
    [
        (MAIN | named("Seoul Kitchen"), False),
        (MAIN | named("Joe's Tacos"), False),
        (OAK | {"city": "Waco"}, False),
        (MAIN | named("Joe's Plumbing & Heating"), True),
        (OAK, True),
    ],
)
def test_a_gone_listing_matches_only_by_name(database, store, tmp_path, live, is_the_same):
    store(PHONE | MAIN | {"emails": ("joe@gmail.com",)}, PHONE | live)
    with database.write():
        database.change(Statement(CompanyRow.update(gone_at=1).where(CompanyRow.ypid == "1")))
    assert rows(database) == ["21" if is_the_same else "2"]
    (path := tmp_path / "crm.csv").write_text("joe@gmail.com")
    filters = filter_of({"exclude": str(path)})
    assert rows(database, exclude=filters.exclude) == ([] if is_the_same else ["2"])


def test_a_short_name_never_joins_two_longer_ones(database, store):
    store(*(PHONE | named(f"A Plus {trade}") for trade in ("", "Roofing", "Plumbing")))
    assert rows(database) == ["12", "3"]


def test_the_row_keeps_every_contact_and_the_stored_rows_are_unchanged(database, store):
    store(
        SITE | {"phone": "(512) 555-0101", "emails": ("a@joes.example",), "years_in_business": 3},
        SITE | PHONE | MAIN | {"emails": ("b@gmail.com",), "fax": "(512) 555-0109"},
        PHONE | MAIN | {"website": "https://facebook.com/joes", "years_in_business": 9},
    )
    before = stored_leads(database)
    (row,) = (lead.company for lead in stored_leads(database, None, Filter(merge=True)))
    assert (row.phone, row.extra_phones) == ("+15125550101", ("+15125550142",))
    assert (row.emails, row.fax) == (("a@joes.example", "b@gmail.com"), "+15125550109")
    assert (row.domain, row.social_links) == ("joes.example", ("https://facebook.com/joes",))
    assert (row.street, row.years_in_business) == ("100 Main St", 9)
    assert stored_leads(database) == before


@pytest.mark.parametrize(
    ("flags", "kept"),
    [
        ({"has_email": True}, ["12"]),
        ({"has_email": True, "min_years": 5}, ["12"]),
        ({"has_website": False}, []),
        ({"website_is": ("none",)}, []),
        ({"website_is": ("own",)}, ["12"]),
    ],
)
def test_filters_judge_the_merged_business(database, store, flags, kept):
    store(PHONE | {"years_in_business": 9}, PHONE | SITE | {"emails": ("a@joes.example",)})
    assert rows(database, **flags) == kept
    (left_out,) = choose(database, None, Filter(merge=True, **flags)).left_out
    assert (len(left_out.ids), left_out.reason == MERGED) == (1, bool(kept))


def test_a_twin_of_an_excluded_listing_is_left_out_wherever_that_was_found(program, town):
    austin, waco = (town.results(f"/{place}/plumbers") for place in ("austin-tx", "waco-tx"))
    ours = [ypid for ypid in austin if ypid not in waco][:3]
    theirs = [ypid for ypid in waco if ypid not in austin][:2]
    at_main = {"street": "100 Main St", "city": "Austin", "state": "TX", "service_area": None}

    def listed(name, phone, website):
        return at_main | {"name": name, "phone": f"+1512777{phone}", "website": website}

    town.edits = {
        theirs[0]: listed("Alder Drains", "0001", "https://alder.example"),
        ours[0]: listed("Alder Drains LLC", "0002", "https://alder.example"),
        ours[1]: listed("Birch Books", "0003", "https://alder.example/birch"),
        theirs[1]: listed("Cedar Pipes", "0004", "https://cedar.example"),
        ours[2]: listed("Cedar Pipes", "0004", None),
    }
    (program.folder / "a.csv").write_text("phone\n(512) 777-0001\n")
    (program.folder / "b.csv").write_text("website\ncedar.example\n")
    program.run("crawl", "-c", "plumbers", "-l", "Waco, TX")
    program.run(*PLUMBERS)
    flags = ("-c", "plumbers", "-l", "Austin, TX", "--exclude", "a.csv", "--exclude", "b.csv")
    kept = {row["ypid"] for row in program.exported(*flags, "--merge", "--no-chains")}
    assert kept == set(austin) - {ours[0], ours[2]}
    said = program.run("export", "list.csv", *flags, "--merge").out
    assert "1 is in a.csv, 1 is in b.csv" in said
