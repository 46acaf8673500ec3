"""--merge: one row for each real business."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from scrape_yp.db.choice import choose
from scrape_yp.leads.filters import Filter
from scrape_yp.leads.likeness import Businesses, Candidate
from tests.harness import stored_leads

PHONE, FREE = {"phone": "(512) 555-0142"}, {"phone": "(800) 555-0100"}
SITE = {"website": "https://joes.example"}
MAIN, OAK = {"street": "100 Main St"}, {"street": "7 Oak Ave"}


def named(name):
    return {"name": name}


SAME = {
    "a street spelt out": (PHONE | MAIN, PHONE | named("Other") | {"street": "100 Main Street"}),
    "suites": (SITE | {"street": "1 N Elm Dr Ste 4"}, SITE | {"street": "1 North Elm Dr. #9"}),
    "a clinic's doctors": (
        named("Amy Lee") | {"street": "1 Elm Dr Ste 1", "website": "clinic.example/a"},
        named("Bob Ray") | {"street": "1 Elm Dr Ste 2", "website": "clinic.example/b"},
    ),
    "a legal form": (PHONE | MAIN, PHONE | named("Joes Plumbing, L.L.C.")),
    "a longer name": (SITE, SITE | MAIN | named("Joe's Plumbing & Heating")),
    "a post box": (PHONE | MAIN, PHONE | {"street": "PO Box 5"}),
    "an old address": (PHONE | MAIN, PHONE | OAK | named("Joes Plumbing Inc")),
    "one that travels": (PHONE | MAIN, PHONE | {"city": None, "state": None}),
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
    "neighbours": (PHONE | MAIN, MAIN | {"phone": "(512) 555-0143"}),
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
    assert choose(database, None, Filter(merge=True, **flags)).total == 2


@given(
    st.lists(
        st.tuples(
            st.sampled_from(["Joe's Plumbing", "Joe's Plumbing Co", "Ann's"]),
            st.sampled_from([None, "1 Elm St", "2 Elm St", "3 Elm St"]),
            st.sampled_from([None, "Austin", "Waco"]),
            st.sampled_from("ab"),
            st.sampled_from("cd"),
        ),
        max_size=8,
    )
)
def test_no_business_gets_two_streets_or_a_listing_twice(drawn):
    listings = [Candidate(n, *each[:3], "TX", None) for n, each in enumerate(drawn)]
    businesses = Businesses()
    for key in "abcd":
        businesses.compare([x for x in listings if key in drawn[x.id][3:]], phone=None)
    groups = list(businesses.with_several_listings())
    assert all(len({listings[n].street for n in ids} - {None}) < 2 for ids in groups)
    assert len({n for ids in groups for n in ids}) == sum(map(len, groups))
