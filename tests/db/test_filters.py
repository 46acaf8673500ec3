import pytest

from scrape_yp.db.queue import targets
from scrape_yp.db.queue.claims import Queue
from scrape_yp.db.records import Search
from scrape_yp.leads.cleaning import clean
from scrape_yp.leads.company import Company, Listing
from scrape_yp.leads.filters import Filter
from tests.harness import save_page, stored_leads

FIRST_SEARCH = [
    Company("1", "Chain", "5125550100", website="http://chain.example/1"),
    Company("2", "Chain", "5125550100", website="http://chain.example/2", emails=("a@c.example",)),
    Company("3", "Page", website="https://facebook.com/a", emails=("A@c.example",)),
]
SECOND_SEARCH = [
    Company("4", "Page", "5125550100", website="https://facebook.com/b"),
    Company("5", "Bare"),
]


@pytest.mark.parametrize(
    ("searches", "filters", "ypids"),
    [
        (None, Filter(), "12345"),
        ([2], Filter(), "45"),
        (None, Filter(has_email=True), "23"),
        (None, Filter(has_website=True), "1234"),
        (None, Filter(has_website=False), "5"),
        (None, Filter(new_since=2000), "45"),
        (None, Filter(unique_by=("phone",)), "135"),
        (None, Filter(unique_by=("domain",)), "1345"),
        (None, Filter(unique_by=("email",)), "1245"),
        (None, Filter(has_email=True, unique_by=("phone",)), "23"),
        ([2], Filter(unique_by=("phone",)), "45"),
    ],
)
def test_filters_choose_first_and_merge_afterwards(database, monkeypatch, searches, filters, ypids):
    targets.add(database, [Search(f"/a/{name}", name, "a") for name in "xy"], 9)
    queue = Queue(database, "me", "host")
    for now, found in [(1000, FIRST_SEARCH), (2000, SECOND_SEARCH)]:
        monkeypatch.setattr(database, "now", lambda now=now: now)
        save_page(queue, queue.claim(), *(clean(Listing(company)).company for company in found))
    assert "".join(lead.company.ypid for lead in stored_leads(database, searches, filters)) == ypids
