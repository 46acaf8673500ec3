"""--no-chains: a name that many unrelated businesses have does not make one a chain."""

import pytest

from scrape_yp.leads.chains import is_chain
from scrape_yp.leads.filters import Filter
from tests.harness import stored_leads


@pytest.mark.parametrize(
    "name",
    [
        "China Wok", "China Wok #2", "China Wok of Stamford", "Smith's", "Smiths Inc", "Jack's",
        "Sunset Grill", "Mini Mart", "City Market", "First National Bank", "Gentle Dental",
        "Liberty", "Sal's Pizza",
    ],
)  # fmt: skip
def test_a_common_name_is_not_enough(name):
    assert not any(is_chain(name, state, None, ()) for state in ("CT", "MA", "TX"))


def test_nor_is_a_website_that_is_named_after_it():
    assert not is_chain("China Wok", "CT", "chinawokstamford.example", ())


@pytest.mark.parametrize(
    "name", ["Subway", "Wendy's", "Shell", "Golden Corral", "Smith's Food and Drug", "Jiffy Lube"]
)
def test_a_name_that_is_only_a_brands_is_enough(name):
    assert is_chain(name, "CT", None, ())


def test_a_common_name_with_the_brands_domain_is_a_chain(database, store):
    smiths = {"name": "Smith's", "city": "Stamford", "state": "CT"}
    store(smiths, smiths | {"website": "https://www.smithsfoodanddrug.com/stores/1"})
    kept = stored_leads(database, None, Filter(no_chains=True))
    assert [lead.company.ypid for lead in kept] == ["1"]
