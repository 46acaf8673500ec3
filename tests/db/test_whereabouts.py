"""Which addresses are in an area, on both databases."""

import pytest

from scrape_yp.db import targets
from scrape_yp.db.choice import choose
from scrape_yp.db.queue import Queue
from scrape_yp.leads.company import Company
from scrape_yp.targets.filter_flags import filter_of
from scrape_yp.targets.searches import place_of, search_for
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
    only = filter_of(flags)
    found = [lead.company.name for lead in stored_leads(database, None, only)]
    assert sorted(found) == sorted(names.split("|"))
    if len(flags.keys() - {"miles"}) == 1:
        assert choose(database, None, only).total == 12
