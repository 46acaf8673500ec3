"""How listings are grouped into businesses: in any order, and in crowds."""

import random
from itertools import combinations

import pytest

from scrape_yp.leads import matching
from scrape_yp.leads.grouping import Businesses
from scrape_yp.leads.matching import Candidate, Index, are_alike, match


def candidate(id_, name, phone=None, domain=None, street=None, city="Austin"):
    return Candidate(id_, name, phone, domain, domain and f"//{domain}", street, city, "TX", None)


def groups_of(listings):
    businesses = Businesses()
    for contact in ("phone", "domain"):
        for value in sorted({getattr(each, contact) for each in listings} - {None}):
            businesses.compare([each for each in listings if getattr(each, contact) == value])
    return list(businesses.with_several_listings())


def drawn_listings(dice):
    choices = (
        ["A Plus", "A Plus Roofing", "A Plus Roofing Co", "A Plus Pipes", "Ann's", "Bo Ray MD"],
        [None, "+15125550101", "+15125550102", "+18005550100"],
        [None, "a.example", "b.example"],
        [None, "1 Elm St", "1 Elm", "1 N Elm St", "1 S Elm St", "2 Elm St"],
        [None, "Austin", "Austin", "Waco"],
    )
    return [tuple(map(dice.choice, choices)) for _ in range(dice.randrange(2, 14))]


def test_any_two_listings_of_a_row_share_a_name_or_a_phone_whatever_their_order():
    dice, joined = random.Random(1), 0
    for _ in range(400):
        drawn, results = drawn_listings(dice), []
        for _ in range(2):
            dice.shuffle(drawn)
            listings = [candidate(n, *values) for n, values in enumerate(drawn)]
            groups = groups_of(listings)
            results.append(sorted(sorted(repr(drawn[n]) for n in ids) for ids in groups))
        assert results[0] == results[1]
        assert len({n for ids in groups for n in ids}) == sum(map(len, groups))
        for group in ([listings[n] for n in ids] for ids in groups):
            joined += 1
            for one, other in combinations(group, 2):
                assert are_alike(one.words, other.words) or one.phone == other.phone is not None
            if len({each.name for each in group}) == 1:  # so it cannot have moved
                assert not any(a.place.differs_from(b.place) for a, b in combinations(group, 2))
    assert joined > 200


def test_the_index_finds_a_match_whenever_there_is_one():
    dice = random.Random(2)
    for _ in range(300):
        one, *others = (candidate(n, *values) for n, values in enumerate(drawn_listings(dice)))
        assert all(match(one, other) == match(other, one) for other in others)
        assert bool(Index(others).matches(one)) == any(match(one, other) for other in others)


LOCAL = "+15125550101"
CROWDS = {  # the Nth listing, and how many of 500 are merged into one row
    "names that begin alike": (lambda n: (f"Austin Home Care {n}", LOCAL), 0),
    "one domain": (lambda n: (f"Oak Mall {n}", None, "a.example", "1 Elm St"), 0),
    "one street": (lambda n: (f"Doctor{n}", LOCAL, "a.example", f"1 Elm St Ste {n}"), 500),
    "one street and many websites": (lambda n: (f"Shop{n}", LOCAL, f"{n}.example", "1 Elm St"), 0),
    "a call centre": (lambda n: ("A1 Locksmith", LOCAL, None, f"{n} Elm St"), 0),
    "many towns": (lambda n: ("A1 Locksmith", "+18005550100", None, None, f"Town{n}"), 0),
    "branches and listings with no street": (
        lambda n: ("A1 Locksmith", LOCAL, None, f"{n} Elm St" if n % 2 else None),
        250,
    ),
    "one listing many times": (lambda n: ("A1 Locksmith", LOCAL, None, "1 Elm St"), 500),
}


@pytest.mark.parametrize("case", CROWDS)
def test_the_comparisons_grow_no_faster_than_the_listings(case, monkeypatch):
    values, expected = CROWDS[case]
    compared, real = [], matching.match
    monkeypatch.setattr(matching, "match", lambda *pair: compared.append(pair) or real(*pair))
    groups = groups_of([candidate(n, *values(n)) for n in range(500)])
    assert [len(ids) for ids in groups] == ([expected] if expected else [])
    assert len(compared) < 500 * 40
