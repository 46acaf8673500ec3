"""Which addresses are in an area, on both databases."""

import pytest

from scrape_yp.db.lists.choice import choose
from scrape_yp.db.queue import targets
from scrape_yp.db.queue.claims import Queue
from scrape_yp.leads.company import Company
from scrape_yp.places.place_names import place_of
from scrape_yp.targets.filter_flags import filter_of
from scrape_yp.targets.searches import search_for
from tests.harness import save_page, stored_leads

ADDRESSES = {
    "plano": ("Plano", "TX", "75023"),
    "no zip": ("PLANO", "TX", None),
    "plus four": ("Plano", "TX", "75023-1234"),
    "new zip": ("Plano", "TX", "75000"),
    "murphy": ("Murphy", "TX", "75094"),
    "murphy, no zip": ("Murphy", "TX", None),
    "north dallas": ("Dallas", "TX", "75252"),
    "downtown": ("Dallas", "TX", "75201"),
    "illinois": ("Plano", "IL", None),
    "st louis": ("St. Louis", "MO", None),
}


@pytest.mark.parametrize(
    ("flags", "names"),
    [
        (
            {"county": "Collin, TX"},
            "plano|no zip|plus four|new zip|murphy|murphy, no zip|north dallas|travels in Plano",
        ),
        ({"near": "75201", "miles": 1}, "downtown"),
        ({"located_in": "Plano, TX"}, "plano|no zip|plus four|new zip"),
        ({"located_in": ["75252", "IL"]}, "north dallas|illinois"),
        ({"located_in": ["Saint Louis, MO", "Canon City, CO"]}, "st louis"),
        ({"county": "Collin, TX", "located_in": "Dallas, TX"}, "north dallas"),
    ],
)  # fmt: skip
def test_a_business_is_where_its_address_says_or_else_where_it_was_found(database, flags, names):
    queue = Queue(database, "me", "host")
    for place in map(place_of, ("Plano, TX", "Cañon City, CO")):
        targets.add(database, [search_for("roofers", place)], 100)
        listed = [Company(n, n, city=c, state=s, zip=z) for n, (c, s, z) in ADDRESSES.items()]
        save_page(queue, queue.claim(), *listed, Company(place.city, f"travels in {place.city}"))
    filters = filter_of(flags)
    found = [lead.company.name for lead in stored_leads(database, None, filters)]
    assert sorted(found) == sorted(names.split("|"))
    if len(flags.keys() - {"miles"}) == 1:
        left_out = choose(database, None, filters).left_out
        assert len(found) + sum(len(each.ids) for each in left_out) == 12


# What it says that it serves, the search that found it, and whether it is in Collin County.
TRAVELLERS = [
    ("Lancaster Area", "Plano, TX", False),
    ("Lancaster area.", "Plano, TX", False),
    ("Lancaster, TX Area", "Plano, TX", False),
    ("Greater Ft. Worth Metro Area", "Plano, TX", False),
    ("Farmers Branch Area", "Plano, TX", False),  # whose ZIPs go by the name of Dallas
    ("Tarrant County Area", "Plano, TX", False),
    ("Durant Area", "Plano, TX", False),  # in Oklahoma, across the border
    ("Chicago Area", "Plano, TX", False),
    ("Plano Area", "Chicago, IL", False),  # Illinois has a Plano too
    ("Waco & Surrounding Areas", "Plano, TX", False),
    ("Waco and Surrounding Area", "Plano, TX", False),
    ("77002 Area", "Plano, TX", False),
    ("75024 Area", "Waco, TX", True),
    ("Allen & Surrounding Areas", "Waco, TX", True),
    ("DFW Area", "Waco, TX", False),
    (None, "Waco, TX", False),
    ("Plano Area", "Plano, TX", True),
    ("McKinney Area", "Waco, TX", True),
    ("MURPHY AREA", "Waco, TX", True),
    ("Plano, TX Area", "Waco, TX", True),
    ("Collin County Area", "Waco, TX", True),
    ("DFW Area", "Plano, TX", True),
    ("Bay Area", "Plano, TX", True),
    (None, "Plano, TX", True),
]


def store(database, by_search):
    queue = Queue(database, "me", "host")
    for place, found in by_search.items():
        targets.add(database, [search_for("roofers", place_of(place))], 100)
        save_page(queue, queue.claim(), *found)


def kept(database, **flags):
    return sorted(lead.company.name for lead in stored_leads(database, None, filter_of(flags)))


def test_a_business_with_no_town_is_placed_by_the_area_that_it_serves(database):
    by_search = {}
    for n, (serves, place, _) in enumerate(TRAVELLERS):
        business = Company(str(n), f"{serves} in {place}", service_area=serves)
        by_search.setdefault(place, []).append(business)
    store(database, by_search)
    inside = sorted(f"{serves} in {place}" for serves, place, is_in in TRAVELLERS if is_in)
    assert kept(database, county="Collin, TX") == inside
    assert "Lancaster Area in Plano, TX" not in kept(database, near="Plano, TX", miles=12)
    assert "Lancaster Area in Plano, TX" in kept(database, near="Dallas, TX", miles=30)
    for place in ("Collin County, TX", "Plano, TX", "75023", "TX"):
        assert kept(database, located_in=place) == []


def test_its_own_town_or_zip_counts_for_more_than_the_area_that_it_serves(database):
    found = [
        Company("1", "in", city="Plano", state="TX", service_area="Waco Area"),
        Company("2", "out", city="Waco", state="TX", service_area="Plano Area"),
        Company("3", "only a ZIP", state="TX", zip="75023", service_area="Waco Area"),
        Company("4", "accent", city="Cañon City", state="CO"),
        Company("5", "short", city="Ste. Genevieve", state="MO"),
    ]
    store(database, {"Plano, TX": found})
    assert kept(database, county="Collin, TX") == ["in", "only a ZIP"]
    assert kept(database, located_in="Plano, TX") == ["in", "only a ZIP"]
    others = ["Fremont County, CO", "Ste. Genevieve County, MO"]
    assert kept(database, located_in=others) == ["accent", "short"]
